"""Text: glassnet against nanoGPT's recipe for a laptop, and one step against PyTorch and JAX.

python -m benchmarks.words --recipes TEXT   each preset's loss, and its share of nanoGPT's time
python -m benchmarks.words --texts FILE...  the default on each, against counting
python -m benchmarks.words --steps          a step of the same network in all three
python -m benchmarks.words --store          PyTorch's gradients, for tests/nn/test_transformer.py
"""

import argparse
import math
from pathlib import Path
from time import perf_counter

import numpy as np
import torch
from torch import nn
from torch.nn import functional

import glassnet
from glassnet.engine import new_learner
from glassnet.nn import Conv, Embedding, Examples, Network, RMSNorm
from glassnet.nn.hyperparameters import Hyperparameters
from glassnet.nn.layers.attention import turns
from glassnet.nn.layers.transformer import block

LETTERS, HEADS = 65, 4
SIZES = [(2, 64, 64, 16), (3, 96, 128, 16), (4, 128, 64, 12)]  # blocks, width, context, batch


class NanoGPT(nn.Module):
    """4 blocks of width 128, with no biases, learned positions, and a tied output layer."""

    def __init__(self, letters):
        super().__init__()
        self.letters, self.places = nn.Embedding(letters, 128), nn.Embedding(64, 128)
        self.norms = nn.ModuleList(nn.LayerNorm(128, bias=False) for _ in range(9))
        shapes = [(128, 384), (128, 128), (128, 512), (512, 128)] * 4
        self.products = nn.ModuleList(nn.Linear(*shape, bias=False) for shape in shapes)
        for part in (self.letters, self.places, *self.products[::2]):
            nn.init.normal_(part.weight, std=0.02)
        for part in self.products[1::2]:
            nn.init.normal_(part.weight, std=0.02 / 8**0.5)

    def forward(self, text):
        x = self.letters(text[:, :-1]) + self.places.weight
        for i in range(8):
            a = self.products[2 * i](self.norms[i](x))
            if i % 2:
                a = functional.gelu(a)
            else:
                q, k, v = a.unflatten(2, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
                a = functional.scaled_dot_product_attention(q, k, v, is_causal=True)
                a = a.transpose(1, 2).flatten(2)
            x = x + self.products[2 * i + 1](a)
        z = self.norms[-1](x) @ self.letters.weight.T
        return functional.cross_entropy(z.flatten(0, 1), text[:, 1:].flatten())


def nanogpt(corpus, steps):
    """Its loss on the last tenth, and its seconds of learning."""
    torch.manual_seed(0)
    train, test = (
        torch.from_numpy(part.astype(np.int64)) for part in (corpus.learned, corpus.unseen)
    )
    model = NanoGPT(len(corpus.encoder.alphabet))
    groups = [
        {"params": [p for p in model.parameters() if p.dim() == rank], "weight_decay": decay}
        for rank, decay in ((2, 0.1), (1, 0))
    ]
    optimizer, started = torch.optim.AdamW(groups, betas=(0.9, 0.99)), perf_counter()
    for step in range(steps):
        fall = (1 + math.cos(math.pi * (step - 100) / (steps - 100))) / 2
        for group in optimizer.param_groups:
            group["lr"] = 1e-3 * (step + 1) / 101 if step < 100 else 1e-4 + 9e-4 * fall
        model(train[torch.randint(len(train) - 64, (12, 1)) + torch.arange(65)]).backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimizer.step()
        optimizer.zero_grad()
    seconds = perf_counter() - started
    with torch.no_grad():
        return float(np.mean([model(rows) for rows in test.unfold(0, 65, 64).split(32)])), seconds


def recipes(path, presets, steps):
    data = glassnet.read_data(path)
    loss, peer = nanogpt(data, steps)
    peer *= 2000 / steps
    print(f"counting: {data.baseline:.3f}\nnanoGPT: {loss:.3f}, {peer:.1f} s", flush=True)
    for preset in presets:
        model = glassnet.train(data, preset=None if preset == "default" else preset, progress=False)
        seconds = sum(epoch.seconds for epoch in model.history)
        share = f"{seconds:.2f} s, which is 1/{peer / seconds:.1f}"
        print(f"{preset}: {model.evaluation.score:.3f} in {share}", flush=True)


def texts(paths):
    for path in paths:
        model = glassnet.train(glassnet.read_data(path), progress=False)
        result, seconds = model.evaluation, sum(epoch.seconds for epoch in model.history)
        gap = f"{result.score - result.baseline:+.3f} from counting"
        print(f"{Path(path).name}: {result.score:.3f}, {gap}, in {seconds:.1f} s", flush=True)


def transformer(letters, blocks, width, context, heads=HEADS):
    layers = [Embedding(letters, width, 2), *block(width, heads) * blocks, RMSNorm()]
    return Network.random((1, context, 1), [*layers, Conv(letters, 1, "softmax")])


def parameters_of(network, convert):
    return [[convert(network.weights[i]), convert(network.biases[i])] for i in network.weighted]


def sums(xp, attend, normalise, parameters, tokens, heads):
    """glassnet's network, in the array library `xp`."""
    (w, b), *rest = parameters
    count, places = tokens.shape
    before = xp.concatenate([0 * w[1][tokens[:, :1]], w[1][tokens[:, :-1]]], axis=1)
    x, size = (w[0][tokens] + before) * len(b) ** 0.5 + b, len(b) // heads
    cos, sin = (xp.asarray(table[:, None]) for table in turns(0, places, size))

    def dense(x, w, b):
        return functional.linear(x, w[0, 0].T, b) if xp is torch else x @ w[0, 0] + b

    def rotated(x):
        across, up = x[..., : size // 2], x[..., size // 2 :]
        return xp.concatenate([across * cos - up * sin, across * sin + up * cos], axis=-1)

    for i in range(0, len(rest) - 2, 3):
        a = dense(normalise(x, rest[i][0]) + rest[i][1], *rest[i + 1])
        if i % 2:
            a = a.relu() if xp is torch else xp.maximum(a, 0)
        else:
            q, k, v = xp.moveaxis(a.reshape(count, places, 3, heads, size), 2, 0)
            a = attend(rotated(q), rotated(k), v).reshape(x.shape)
        x = x + dense(a, *rest[i + 2])
    return dense(normalise(x, rest[-2][0]) + rest[-2][1], *rest[-1])


def torch_loss(parameters, text, heads=HEADS):
    def attend(*parts):
        parts = (part.transpose(1, 2) for part in parts)
        return functional.scaled_dot_product_attention(*parts, is_causal=True).transpose(1, 2)

    def normalise(x, w):
        return functional.rms_norm(x, w.shape, w, 1e-5)

    z = sums(torch, attend, normalise, parameters, text[:, :-1], heads)
    return functional.cross_entropy(z.flatten(0, 1), text[:, 1:].flatten())


def torch_step(network, text):
    parameters = parameters_of(network, lambda a: torch.tensor(a, requires_grad=True))
    optimizer = torch.optim.Adam([p for pair in parameters for p in pair], 1e-3, fused=True)

    def step():
        loss = torch_loss(parameters, torch.from_numpy(text))
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        return loss.item()

    return step


def jax_step(network, text):
    import jax
    from jax import numpy as jnp

    def loss(parameters, text):
        def attend(q, k, v):
            return jax.nn.dot_product_attention(q, k, v, is_causal=True)

        def normalise(x, w):
            return x * jax.lax.rsqrt((x * x).mean(-1, keepdims=True) + 1e-5) * w

        z = jax.nn.log_softmax(sums(jnp, attend, normalise, parameters, text[:, :-1], HEADS))
        return -jnp.take_along_axis(z, text[:, 1:, None], 2).mean()

    @jax.jit
    def update(parameters, means, squares, count, text):
        cost, gradients = jax.value_and_grad(loss)(parameters, text)
        means = jax.tree.map(lambda m, g: 0.9 * m + 0.1 * g, means, gradients)
        squares = jax.tree.map(lambda s, g: 0.999 * s + 0.001 * g * g, squares, gradients)

        def moved(p, m, s):
            return p - 1e-3 * m / (1 - 0.9**count) / (jnp.sqrt(s / (1 - 0.999**count)) + 1e-8)

        return cost, jax.tree.map(moved, parameters, means, squares), means, squares, count + 1

    state = [parameters_of(network, each) for each in (jnp.array, jnp.zeros_like, jnp.zeros_like)]
    state.append(jnp.ones(()))

    def step():
        cost, *state[:] = update(*state, text)
        return float(cost)

    return step


def glassnet_step(network, text):
    settings, rows = Hyperparameters(batch_size=len(text)), np.arange(len(text))
    learner = new_learner(network, "cross-entropy", settings, "compiled").learner
    examples = Examples(text[:, None, :-1, None].astype(np.float32), text[:, None, 1:])
    return lambda: learner.learn(examples, rows, np.full(1, 1e-3)) / len(text)


def steps(rounds=3):
    """With Adam. They take turns, and the best median of each counts."""
    for *size, batch in SIZES:
        network = transformer(LETTERS, *size)
        text = np.random.default_rng(0).integers(0, LETTERS, (batch, size[-1] + 1))
        runs = [make(network, text) for make in (glassnet_step, torch_step, jax_step)]
        losses = [[step() for _ in range(3)] for step in runs]
        np.testing.assert_allclose(losses[1:], [losses[0]] * 2, rtol=1e-3)
        times = np.zeros((rounds, len(runs), 7))
        for place in np.ndindex(times.shape):
            started = perf_counter()
            runs[place[1]]()
            times[place] = 1000 * (perf_counter() - started)
        ours, *peers = np.median(times, axis=2).min(axis=0)
        shown = "PyTorch {:.1f}, JAX {:.1f}".format(*peers)
        print(
            f"{size}, batch {batch}: {ours:.1f} ms; {shown}: {min(peers) / ours:.2f} times",
            flush=True,
        )


def store():
    rng, network = np.random.default_rng(0), transformer(7, 2, 8, 9, heads=2)
    parameters = parameters_of(
        network, lambda a: torch.tensor(a + rng.normal(0, 0.1, a.shape).astype("f4"))
    )
    text = rng.integers(0, 7, (3, 10))
    tracked = [[p.requires_grad_() for p in pair] for pair in parameters]
    (loss := torch_loss(tracked, torch.from_numpy(text), heads=2)).backward()
    arrays = {"text": text, "loss": loss.item()}
    for i, (w, b) in zip(network.weighted, parameters, strict=True):
        arrays |= {f"w{i}": w.detach(), f"b{i}": b.detach(), f"dw{i}": w.grad, f"db{i}": b.grad}
    np.savez_compressed(Path(__file__).parents[1] / "tests/nn/pytorch-transformer.npz", **arrays)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--recipes", metavar="TEXT")
    parser.add_argument("--presets", nargs="*", default=["quick", "default", "best"])
    parser.add_argument("--peer-steps", type=int, default=2000, help="fewer are scaled to 2,000")
    parser.add_argument("--texts", nargs="*", default=[])
    parser.add_argument("--steps", action="store_true")
    parser.add_argument("--store", action="store_true")
    given = parser.parse_args()
    if given.recipes:
        recipes(given.recipes, given.presets, given.peer_steps)
    texts(given.texts)
    if given.steps:
        steps()
    if given.store:
        store()
