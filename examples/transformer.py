"""A whole GPT and its gradients, in plain NumPy. Run it on a text file, and it learns to go on.

glassnet does the same arithmetic, and a test holds the two equal. docs/guide/words.md derives
attention's gradient. Each layer gives its output, and a function that takes the output's gradient
back: it notes the gradients of the layer's own parameters, and returns that of the input.
"""

import sys
from pathlib import Path

import numpy as np

WIDTH, HEADS, BLOCKS, CONTEXT = 64, 4, 2, 64


class Parameters:
    """One layer's weights and biases, and their gradients."""

    def __init__(self, w):
        self.w, self.b = w, np.zeros(w.shape[-1])
        self.dw, self.db = np.zeros_like(self.w), np.zeros_like(self.b)


def random_parameters(letters, rng):
    """In the order in which `forward` uses them. The zeros make each block start out idle."""
    weights = [rng.normal(0, (2 * WIDTH) ** -0.5, (2, letters, WIDTH))]
    for _ in range(BLOCKS):
        for hidden in (WIDTH, 3 * WIDTH):  # what attention gives out, and then the ReLU
            widening = rng.normal(0, WIDTH**-0.5, (WIDTH, 3 * WIDTH))
            weights += [np.ones(WIDTH), widening, np.zeros((hidden, WIDTH))]
    return [Parameters(w) for w in (*weights, np.ones(WIDTH), np.zeros((WIDTH, letters)))]


def embed(tokens, p):
    """A vector for each letter, plus one for the letter before. `tokens` is (texts, places)."""
    gain = np.sqrt(WIDTH)
    z = p.w[0][tokens]
    z[:, 1:] += p.w[1][tokens[:, :-1]]

    def back(delta):
        p.dw, p.db = np.zeros_like(p.w), delta.sum(axis=(0, 1))
        np.add.at(p.dw[0], tokens, gain * delta)
        np.add.at(p.dw[1], tokens[:, :-1], gain * delta[:, 1:])

    return gain * z + p.b, back


def normalise(x, p):
    size = np.sqrt((x * x).mean(axis=-1, keepdims=True) + 1e-5)
    unit = x / size

    def back(delta):
        p.dw, p.db = (delta * unit).sum(axis=(0, 1)), delta.sum(axis=(0, 1))
        blame = delta * p.w
        return (blame - unit * (blame * unit).mean(axis=-1, keepdims=True)) / size

    return unit * p.w + p.b, back


def dense(x, p):
    def back(delta):
        p.dw, p.db = np.tensordot(x, delta, ([0, 1], [0, 1])), delta.sum(axis=(0, 1))
        return delta @ p.w.T

    return x @ p.w + p.b, back


def relu(x):
    return np.maximum(x, 0), lambda delta: delta * (x > 0)


def softmax(z):
    raised = np.exp(z - z.max(axis=-1, keepdims=True))
    return raised / raised.sum(axis=-1, keepdims=True)


def rotate(x, direction=1):
    """Turn pairs of numbers by angles that grow with the place, so that scores sense distance."""
    places, size = x.shape[-2:]
    angles = direction * np.outer(np.arange(places), 1000 ** (-np.arange(0, size, 2) / size))
    (across, up), cos, sin = np.split(x, 2, axis=-1), np.cos(angles), np.sin(angles)
    return np.concatenate([across * cos - up * sin, across * sin + up * cos], axis=-1)


def attend(x):
    """Each place takes a mean of the values so far, weighted by how well their keys suit it."""
    texts, places, _ = x.shape
    size = WIDTH // HEADS
    q, k, v = x.reshape(texts, places, 3, HEADS, size).transpose(2, 0, 3, 1, 4)
    q, k = rotate(q), rotate(k)
    scores = q @ k.swapaxes(2, 3) / np.sqrt(size)
    weights = softmax(np.where(np.tri(places, dtype=bool), scores, -np.inf))  # never ahead

    def back(delta):
        delta = delta.reshape(texts, places, HEADS, size).swapaxes(1, 2)
        d_v, d_weights = weights.swapaxes(2, 3) @ delta, delta @ v.swapaxes(2, 3)
        mean = (weights * d_weights).sum(axis=-1, keepdims=True)
        d_scores = weights * (d_weights - mean) / np.sqrt(size)
        d_q, d_k = rotate(d_scores @ k, -1), rotate(d_scores.swapaxes(2, 3) @ q, -1)
        return np.stack([d_q, d_k, d_v]).transpose(1, 3, 0, 2, 4).reshape(x.shape)

    return (weights @ v).swapaxes(1, 2).reshape(texts, places, WIDTH), back


def branch(x, middle, norm, widening, narrowing):
    """Adds a correction to x. The gradient goes both through it and around it."""
    a, back_norm = normalise(x, norm)
    a, back_widening = dense(a, widening)
    a, back_middle = middle(a)
    a, back_narrowing = dense(a, narrowing)

    def back(delta):
        return delta + back_norm(back_widening(back_middle(back_narrowing(delta))))

    return x + a, back


def forward(parameters, tokens):
    """The probabilities of the next letter at each place, and each layer's way back."""
    take = iter(parameters).__next__
    steps = [embed(tokens, take())]
    for middle in (attend, relu) * BLOCKS:
        steps.append(branch(steps[-1][0], middle, take(), take(), take()))
    for layer in (normalise, dense):
        steps.append(layer(steps[-1][0], take()))
    return softmax(steps[-1][0]), [back for _, back in steps]


def backpropagate(parameters, tokens, following):
    """Leaves the gradients in the parameters, and returns the loss in nats for each letter."""
    probabilities, ways_back = forward(parameters, tokens)
    wanted = following[..., None] == np.arange(probabilities.shape[-1])
    delta = (probabilities - wanted) / following.size
    for back in reversed(ways_back):
        delta = back(delta)
    return -np.log(probabilities[wanted]).mean()


def main(path, steps=600):
    alphabet, text = np.unique(list(Path(path).read_text("utf-8")), return_inverse=True)
    rng = np.random.default_rng(0)
    parameters, squares = random_parameters(len(alphabet), rng), {}
    for step in range(steps):
        rows = text[rng.integers(len(text) - CONTEXT, size=(16, 1)) + np.arange(CONTEXT + 1)]
        loss = backpropagate(parameters, rows[:, :-1], rows[:, 1:])
        for p in parameters:  # RMSprop: divide each gradient by its usual size
            for values, gradient in ((p.w, p.dw), (p.b, p.db)):
                square = squares[id(values)] = 0.9 * squares.get(id(values), 0) + 0.1 * gradient**2
                values -= 0.005 * (1 - step / steps) * gradient / (np.sqrt(square) + 1e-8)
        if step % 100 == 0:
            print(f"Step {step}: loss {loss:.2f}")

    written = [text[0]]
    for _ in range(300):
        probabilities, _ = forward(parameters, np.array([written[-CONTEXT:]]))
        written.append(rng.choice(len(alphabet), p=probabilities[0, -1]))
    print("".join(alphabet[written]))


if __name__ == "__main__":
    main(sys.argv[1])
