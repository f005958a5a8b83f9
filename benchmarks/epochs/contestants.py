"""Each library, written as its own manual would have it for speed.

A contestant takes a workload and examples, and gives two functions: one trains an epoch, and the
other predicts classes.
"""

import itertools

import numpy as np


def glassnet(workload, x, y, threads):
    import glassnet as g
    from glassnet.data.dataset import Dataset
    from glassnet.data.targets.decoders import ClassDecoder
    from glassnet.kinds.pictures.encoder import PixelsEncoder
    from glassnet.nn import Examples

    front = (g.Conv(16, 5), g.MaxPool(), g.Conv(32, 3), g.MaxPool())
    recipe = g.Recipe(
        layers=front * workload.convolutional
        + tuple(g.Dense(size, workload.activation) for size in workload.hidden),
        optimizer=workload.optimizer,
        learning_rate=workload.rate,
        schedule="constant",
        batch_size=workload.batch_size,
        weight_decay=workload.decay,
        epochs=1000,
    )
    encoder, decoder = PixelsEncoder(height=28, width=28), ClassDecoder(names=tuple(range(10)))
    trainer = g.Trainer(Dataset(encoder, decoder, Examples(x.reshape(-1, 28, 28, 1), y)), recipe)
    epochs = (progress for progress in trainer.run() if progress.finished)
    return (
        lambda: next(epochs),
        lambda rows: trainer.network().predict(rows.reshape(-1, 28, 28, 1)).argmax(axis=1),
    )


def quick(workload, x, y, threads):
    """The preset, from new weights and with the next seed each time. It scores their median."""
    from dataclasses import replace

    import glassnet as g
    from glassnet.kinds.pictures.presets import QUICK

    digits, networks = replace(g.mnist(), test=None), []

    def epoch():
        trainer = g.Trainer(digits, replace(QUICK, seed=max(len(networks) - 1, 0)))
        list(trainer.learn())
        networks.append(trainer.network())

    def predict(rows):
        return [g.engine.predict(n, rows.reshape(-1, 28, 28, 1)).argmax(1) for n in networks[1:]]

    return epoch, predict


def jax(workload, x, y, threads):
    """The whole epoch is one jitted scan, except with convolutions, which are slow inside one."""
    import jax
    import jax.numpy as jnp
    import optax

    rng, filters = (
        np.random.default_rng(0),
        [(5, 5, 1, 16), (3, 3, 16, 32)] * workload.convolutional,
    )
    shapes = [*filters, *itertools.pairwise((800 if filters else 784, *workload.hidden, 10))]
    parameters = [
        (jnp.asarray(rng.normal(0, np.prod(s[:-1]) ** -0.5, s), "float32"), jnp.zeros(s[-1]))
        for s in shapes
    ]
    activation = getattr(jax.nn, workload.activation)
    optimizer = getattr(optax, workload.optimizer)(workload.rate)
    if workload.decay:
        optimizer = optax.adamw(workload.rate, weight_decay=workload.decay)

    def sums(parameters, a):
        a = a.reshape(-1, 28, 28, 1) if filters else a
        for w, b in parameters[: len(filters)]:
            layout, tile = ("NHWC", "HWIO", "NHWC"), (1, 2, 2, 1)
            z = jax.lax.conv_general_dilated(a, w, (1, 1), "VALID", dimension_numbers=layout)
            a = activation(jax.lax.reduce_window(z, -jnp.inf, jax.lax.max, tile, tile, "VALID") + b)
        a = a.reshape(len(a), -1)
        for w, b in parameters[len(filters) : -1]:
            a = activation(a @ w + b)
        return a @ parameters[-1][0] + parameters[-1][1]

    def cost(parameters, rows, labels):
        logits = sums(parameters, rows)
        return optax.softmax_cross_entropy_with_integer_labels(logits, labels).mean()

    @jax.jit
    def step(carry, x, y, rows):
        parameters, state = carry
        gradient = jax.grad(cost)(parameters, x[rows], y[rows])
        updates, state = optimizer.update(gradient, state, parameters)
        return optax.apply_updates(parameters, updates), state

    @jax.jit
    def scan(carry, x, y, batches):
        return jax.lax.scan(lambda carry, rows: (step(carry, x, y, rows), None), carry, batches)[0]

    def loop(carry, x, y, batches):
        for rows in batches:
            carry = step(carry, x, y, rows)
        return carry

    carry, x, y = (parameters, optimizer.init(parameters)), jnp.asarray(x), jnp.asarray(y)
    whole = len(x) - len(x) % workload.batch_size  # a scan cannot take a short last batch

    def epoch():
        nonlocal carry
        batches = rng.permutation(len(x))[:whole].reshape(-1, workload.batch_size)
        carry = jax.block_until_ready((loop if filters else scan)(carry, x, y, batches))

    return epoch, lambda rows: np.asarray(sums(carry[0], rows).argmax(axis=1))


def pytorch(workload, x, y, threads):
    """With fused Adam, and pictures in channels-last order."""
    import torch
    from torch import nn

    torch.manual_seed(0)
    torch.set_num_threads(threads)
    torch.set_flush_denormal(True)
    layers, inputs, shape = [], 784, (-1, 784)
    if workload.convolutional:  # pooling before ReLU gives the same for a quarter of the work
        layers += [nn.Conv2d(1, 16, 5), nn.MaxPool2d(2), nn.ReLU()]
        layers += [nn.Conv2d(16, 32, 3), nn.MaxPool2d(2), nn.ReLU(), nn.Flatten()]
        inputs, shape = 800, (-1, 1, 28, 28)
    activation = {"sigmoid": nn.Sigmoid, "relu": nn.ReLU}[workload.activation]
    for m, n in itertools.pairwise((inputs, *workload.hidden)):
        layers += [nn.Linear(m, n), activation()]
    network = nn.Sequential(*layers, nn.Linear(workload.hidden[-1], 10))
    network = network.to(memory_format=torch.channels_last)
    kind = torch.optim.SGD if workload.optimizer == "sgd" else torch.optim.AdamW
    optimizer = kind(network.parameters(), workload.rate, weight_decay=workload.decay, fused=True)
    x, y = torch.from_numpy(x).reshape(shape), torch.from_numpy(y)

    def epoch():
        for rows in torch.randperm(len(x)).split(workload.batch_size):
            optimizer.zero_grad()
            nn.functional.cross_entropy(network(x[rows]), y[rows]).backward()
            optimizer.step()

    @torch.no_grad()
    def predict(rows):
        return network(torch.from_numpy(rows).reshape(shape)).argmax(dim=1).numpy()

    return epoch, predict


def scikit_learn(workload, x, y, threads):
    from sklearn.neural_network import MLPClassifier

    network = MLPClassifier(
        workload.hidden,
        activation={"sigmoid": "logistic", "relu": "relu"}[workload.activation],
        solver=workload.optimizer,
        learning_rate_init=workload.rate,
        batch_size=workload.batch_size,
        alpha=0,
        momentum=0,
        random_state=np.random.RandomState(0),
    )
    return lambda: network.partial_fit(x, y, classes=np.arange(10)), network.predict
