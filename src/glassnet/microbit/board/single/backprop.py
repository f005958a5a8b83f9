# One step of backpropagation. Each neuron is a list: its weights, and then its bias.
from settings import HIDDEN, LAYERS, OUTPUT, RATE

ACTIVATION = LAYERS[0][1]


def learn(weights, inputs, error):
    for i, value in enumerate(inputs):
        weights[i] -= RATE * error * value


def step(a, b):
    # Learn from one row of XOR, and give the error from before. A bias's input is always 1.
    activate, sigmoid = __import__(ACTIVATION).activate, __import__("sigmoid").activate
    hidden, total = [], OUTPUT[-1]
    for i, weights in enumerate(HIDDEN):
        hidden.append(activate(weights[0] * a + weights[1] * b + weights[2]))
        total += OUTPUT[i] * hidden[i]
    error = sigmoid(total) - (a ^ b)
    for i, value in enumerate(hidden):
        slope = value * (1 - value) if ACTIVATION == "sigmoid" else 1 - value * value
        learn(HIDDEN[i], (a, b, 1), error * OUTPUT[i] * slope)
    learn(OUTPUT, hidden + [1], error)
    return error
