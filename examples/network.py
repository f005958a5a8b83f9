"""A whole neural network and its training, in plain NumPy. Run it to learn MNIST's digits.

glassnet does the same arithmetic, and a test holds the two equal. Each line is derived in
docs/guide/backpropagation.md. A batch has one example a row, and w[j, k] joins input j to neuron k.
"""

from itertools import pairwise

import numpy as np


def sigmoid(z):
    """Squash any number into 0..1. Its slope is a * (1 - a), where a is its output."""
    return 1 / (1 + np.exp(-z))


def softmax(z):
    """Turn each row of sums into probabilities."""
    raised = np.exp(z - z.max(axis=1, keepdims=True))
    return raised / raised.sum(axis=1, keepdims=True)


def random_layers(sizes, rng):
    """Weights and biases for each layer, small enough that no neuron starts out saturated."""
    return [
        (rng.normal(0, 1 / np.sqrt(inputs), (inputs, neurons)), np.zeros(neurons))
        for inputs, neurons in pairwise(sizes)
    ]


def forward(layers, x):
    """The input, and then each layer's activations. The last are the answer."""
    activations = [x]
    for number, (w, b) in enumerate(layers, start=1):
        z = activations[-1] @ w + b
        activations.append(softmax(z) if number == len(layers) else sigmoid(z))
    return activations


def backward(layers, activations, y):
    """How the batch's mean cost changes with each weight and bias. `y` is the wanted answer."""
    gradients = []
    # Delta is how the cost changes with a layer's sums. For softmax and cross-entropy, it is a - y.
    delta = (activations[-1] - y) / len(y)
    for (w, _), x in zip(reversed(layers), reversed(activations[:-1]), strict=True):
        # A weight matters as much as its input was active.
        gradients.insert(0, (x.T @ delta, delta.sum(axis=0)))
        # Blame flows back along the weights, and through the slope of the layer before.
        delta = (delta @ w.T) * x * (1 - x)
    return gradients


def learn_epoch(layers, x, y, order, rate, batch_size):
    """Take the examples in that order, a batch at a time, and step downhill after each batch."""
    for start in range(0, len(order), batch_size):
        rows = order[start : start + batch_size]
        gradients = backward(layers, forward(layers, x[rows]), y[rows])
        for (w, b), (gradient_w, gradient_b) in zip(layers, gradients, strict=True):
            w -= rate * gradient_w
            b -= rate * gradient_b


def main():
    import glassnet  # only for the digits

    digits, rng = glassnet.mnist(), np.random.default_rng(0)
    x, y = digits.train.inputs.reshape(-1, 784) / 255, np.eye(10)[digits.train.targets]
    unseen = digits.test.inputs.reshape(-1, 784) / 255

    layers = random_layers([784, 16, 16, 10], rng)
    for epoch in range(1, 6):
        learn_epoch(layers, x, y, rng.permutation(len(x)), rate=0.5, batch_size=20)
        answers = forward(layers, unseen)[-1].argmax(axis=1)
        print(f"Epoch {epoch}: {np.mean(answers == digits.test.targets):.1%} right")


if __name__ == "__main__":
    main()
