# A lesson is one row of XOR, forward and back. Lesson 20013 is step 13 of attempt 2.
# Its number serves as the tag, and its last two bits are the inputs.
import random
from settings import RATE, SPREAD, WEIGHTS

ATTEMPT = 10000
SAVE_EVERY = 200
LEARNED = 9800  # the step that the output board calls when there is no more to learn


def learn(error, inputs):
    # Each weight takes the blame as far as its input was active. The bias's input is always 1.
    for i, value in enumerate(inputs + [1]):
        WEIGHTS[i] -= RATE * error * value


def forget():
    for i in range(len(WEIGHTS)):
        WEIGHTS[i] = random.uniform(-SPREAD, SPREAD)
