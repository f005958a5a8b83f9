"""A network that writes, as the Words page shows it: its guesses, its heads and its letters."""

import numpy as np

from glassnet.kinds.text.encoder import TextEncoder
from glassnet.kinds.text.generation import Reader, tempered
from glassnet.kinds.text.looking import Head
from glassnet.lab.messages import Json
from glassnet.nn import Array, Network

_LIKELIEST, _ON_MAP, _NEIGHBOURS = 8, 60, 3


def guess(probabilities: Array, alphabet: str, temperature: float) -> Json:
    """The likeliest letters with their chances, and one of all the letters, drawn by chance."""
    chances = tempered(probabilities, temperature)
    likeliest = np.argsort(-probabilities, kind="stable")[:_LIKELIEST]
    drawn = np.random.default_rng().choice(len(chances), p=chances)
    return {
        "likeliest": [(alphabet[token], chances[token]) for token in likeliest],
        "drawn": (alphabet[drawn], chances[drawn]),
    }


def attention(reader: Reader, letters: str, chosen: Head) -> Json:
    """Where each head looks from the last letter, and the arithmetic of the chosen one."""
    blocks = [*reader.heads.values()]
    if not blocks:
        return {"letters": [], "shares": [], "working": None}
    heads = blocks[min(chosen[0], len(blocks) - 1)]
    queries, keys, _, scores, _ = (each[0, min(chosen[1], each.shape[1] - 1)] for each in heads)
    return {
        "letters": [*letters[-len(keys) :]],
        "shares": [_rounded(block.weights[0, :, -1], 4) for block in blocks],
        "working": {
            "query": _rounded(queries[-1]),
            "keys": _rounded(keys),
            "scores": _rounded(scores[-1]),
        },
    }


def letter_map(network: Network, encoder: TextEncoder, tokens: Array) -> list[Json]:
    """The first of those letters, seen along the two directions in which they differ most."""
    tokens = tokens[:_ON_MAP]
    vectors = network.weights[0][0][tokens].astype(np.float64)
    vectors -= vectors.mean(axis=0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-12
    places = np.pad(np.linalg.svd(vectors, full_matrices=False)[0], [(0, 0), (0, 2)])[:, :2]
    places *= np.where(places[0] < 0, -1, 1) / (np.abs(places).max(axis=0) + 1e-12)
    nearest = tokens[np.argsort(-vectors @ vectors.T, axis=1)[:, 1 : _NEIGHBOURS + 1]]
    return [
        {"letter": encoder.alphabet[token], "place": _rounded(place), "near": [*encoder.text(near)]}
        for token, place, near in zip(tokens, places, nearest, strict=True)
    ]


def _rounded(values: Array, digits: int = 3) -> object:
    return values.astype(np.float64).round(digits).tolist()
