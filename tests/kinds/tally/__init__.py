"""A whole kind of input: lines such as "long aabab", whose letters are counted."""

from typing import Literal

import numpy as np

from glassnet.data.encoder import Encoded, Encoder
from glassnet.data.recoding import class_codes
from glassnet.data.targets.arrays import read_answers
from glassnet.model.recipe import Recipe
from glassnet.nn import Dense, Examples
from glassnet.tasks.answers import Inputs
from glassnet.training.splits import hold_out

JAVASCRIPT = """function inputsFrom(word) {
  return [...encoder.letters].map((letter) => word.split(letter).length - 1);
}
"""


class TallyEncoder(Encoder):
    kind: Literal["tally"] = "tally"
    letters: str

    @property
    def shape(self):
        return (len(self.letters),)

    def encode(self, raw):
        return np.array([[word.count(each) for each in self.letters] for word in raw], np.float32)

    def from_text(self, text):
        return Encoded(self.encode([text]))


def read_dataset(source):
    source.allow_only("tallies", "letters")
    labels, words = _read(source)
    encoder = TallyEncoder(letters=source.options.own.get("letters", "abc"))
    answers, inputs = read_answers(labels), encoder.encode(words)

    def build(train, test):
        return answers.dataset(encoder, inputs.__getitem__, train, test)

    return hold_out(build, np.arange(len(words)), answers.values, source.options.seed)


def read_examples(model, source):
    labels, words = _read(source)
    return Examples(model.encoder.encode(words), class_codes(labels, model.decoder, source)), []


def read_inputs(model, source):
    _, words = _read(source)
    yield Inputs(model.encoder.encode(words), words, heading="word")


def recipe(dataset, choices):
    return Recipe(layers=(Dense(4, "tanh"),), learning_rate=0.05, epochs=30, batch_size=8)


def _read(source):
    return zip(*map(str.split, source.file.read_bytes().decode().splitlines()), strict=True)
