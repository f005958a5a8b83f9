"""Seconds per epoch, beside JAX, PyTorch and scikit-learn: python benchmarks/epochs [WORKLOAD ...]

Every peer runs on one thread and on all, and its better time counts. glassnet runs as it comes.
Each has a process of its own, and they take turns, so that a slow spell hits all alike.
"""

import argparse
import os
import statistics
import subprocess
import sys
from time import perf_counter, sleep

import contestants
import numpy as np
from workloads import WORKLOADS, examples

PEERS = ("jax", "pytorch", "scikit_learn")


def serve(name, contestant, threads):
    """Train an epoch for each line of input, and answer with its seconds and the accuracy."""
    if threads == 1 and hasattr(os, "sched_setaffinity"):  # JAX has no other way to limit them
        os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    workload = WORKLOADS[name]
    epoch, predict = getattr(contestants, contestant)(
        workload, *examples(workload, "train"), threads
    )
    x, y = examples(workload, "test")
    for line in sys.stdin:
        started = perf_counter()
        answer = (
            np.median(np.mean(predict(x) == y, axis=-1)) if line.strip() == "score" else epoch()
        )
        print(answer if line.strip() == "score" else perf_counter() - started, flush=True)


def start(name, contestant, threads):
    limits = {} if contestant not in PEERS else {"OMP_NUM_THREADS": str(threads)}
    return subprocess.Popen(
        [sys.executable, __file__, name, "--serve", contestant, str(threads)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env={**os.environ, **limits},
    )


def ask(process, request):
    sleep(0.1)  # the last one's threads spin for a moment before they rest
    print(request, file=process.stdin, flush=True)
    return float(process.stdout.readline())


def race(name, peers, epochs):
    cores = os.cpu_count()
    ours = ["glassnet"]
    if WORKLOADS[name].convolutional:
        ours, peers = ["glassnet", "quick"], [peer for peer in peers if peer != "scikit_learn"]
    entries = [
        *((own, cores) for own in ours),
        *((peer, n) for peer in peers for n in sorted({1, cores})),
    ]
    processes = {entry: start(name, *entry) for entry in entries}
    rounds = [{e: ask(p, "epoch") for e, p in processes.items()} for _ in range(1 + epochs)]
    seconds = {entry: statistics.median(r[entry] for r in rounds[1:]) for entry in entries}
    for contestant in (*ours, *peers):
        best = min((entry for entry in entries if entry[0] == contestant), key=seconds.get)
        print(
            f"{name:6}{contestant:13}{seconds[best]:8.4f} s{best[1]:3} threads"
            f"{seconds[best] / seconds[entries[0]]:7.2f} x glassnet"
            f"{ask(processes[best], 'score'):8.2%} right after {1 + epochs} epochs",
            flush=True,
        )
    for process in processes.values():
        process.communicate()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", default=list(WORKLOADS))
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=PEERS)
    parser.add_argument("--epochs", type=int, default=5, help="timed, after one to warm up")
    parser.add_argument("--serve", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    for name in arguments.workloads:
        if arguments.serve:
            serve(name, arguments.serve[0], int(arguments.serve[1]))
        else:
            race(name, arguments.peers, arguments.epochs)
