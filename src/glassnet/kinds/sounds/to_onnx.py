"""A sound in ONNX: from its raw samples to its spectrogram, and then `features.features`."""

import math

import numpy as np

from glassnet.data.signals.spectrum import filters
from glassnet.export.onnx_graph import Graph
from glassnet.kinds.sounds import features as f
from glassnet.kinds.sounds.encoder import SoundEncoder

_TIME = np.int64(2)  # the axis of the frames, in their weights


def onnx_input(encoder: SoundEncoder, graph: Graph, strings: bool) -> str:
    about = f"One sound of any length and volume, at {encoder.rate} samples a second"
    samples = graph.add_input(graph.fresh_name("samples"), np.float32, ["time"], about)
    values = _features(graph, _powers(graph, samples, encoder))
    centred = graph.Sub(values, np.array(encoder.centres, np.float32))
    return graph.Div(centred, np.array(encoder.scales, np.float32))


def _shares(op: Graph, x: str) -> str:
    return op.Div(x, op.ReduceSum(x, [2]))


def _powers(op: Graph, samples: str, encoder: SoundEncoder) -> str:
    """(sounds, frames, bands). The graph works out its own waves, which would take megabytes."""
    bands, seconds, hop = encoder.analysis
    size = round(seconds * encoder.rate)
    window, triangles = filters(bands, size, encoder.rate)
    frequencies, times = (np.arange(count, dtype="f4") for count in (len(triangles), size))
    turns = op.Mod(op.Mul(frequencies[:, None, None], times), size, fmod=1)
    angles = op.Mul(turns, 2 * np.pi / size)
    x = op.Pad(op.Unsqueeze(samples, [1]), [0, 0, size // 2, 0, 0, size // 2 - 1], mode="edge")
    squares = []
    for wave in (op.Mul(op.Cos(angles), window), op.Mul(op.Sin(angles), window)):
        wave = op.Sub(wave, op.ReduceMean(wave, axes=[2]))  # which takes a frame's average away
        amount = op.Conv(x, wave, kernel_shape=[size], strides=[round(hop * encoder.rate)])
        squares.append(op.Mul(amount, amount))
    return op.MatMul(op.Transpose(op.Add(*squares), perm=[0, 2, 1]), triangles)


def _features(op: Graph, powers: str) -> str:
    loudness = op.Add(op.Transpose(op.ReduceSum(powers, [2]), perm=[0, 2, 1]), f.TINY)
    loudest = op.ReduceMax(loudness, axes=[2])
    levels = op.Div(op.Log(op.Add(op.Div(powers, op.Mul(loudest, f.DEPTH)), 1)), math.log(10))
    weights = _shares(op, op.Relu(op.Sub(op.Sqrt(op.Div(loudness, loudest)), f.QUIET)))
    clock = op.Mul(op.Sub(op.CumSum(weights, _TIME), op.Div(weights, 2)), f.PARTS)
    gaps = op.Sub(clock, np.arange(f.PARTS, dtype="f4")[:, None] + 0.5)
    shares = _shares(op, op.Mul(op.Add(op.Exp(op.Mul(op.Mul(gaps, gaps), -2)), f.TINY), weights))
    padded = op.Pad(levels, [0, f.REACH, 0, 0, f.REACH, 0])

    def later(by: int) -> str:
        return op.Slice(padded, [f.REACH + by], [by - f.REACH or 2**62], [1])

    def mean_square(x: str) -> str:
        return op.MatMul(weights, op.Mul(x, x))

    average = op.MatMul(weights, levels)
    jitter = op.MatMul(weights, op.Abs(op.Sub(levels, later(-1))))
    times = op.Transpose(op.CumSum(op.Add(op.Mul(weights, 0), 1), _TIME), perm=[0, 2, 1])
    length = op.Sqrt(op.Add(mean_square(op.Sub(times, op.MatMul(weights, times))), 1))
    spectra = op.Concat(
        op.Sub(op.MatMul(shares, levels), op.Mul(average, f.OWN_TONE)),
        op.MatMul(shares, op.Sub(later(1), later(-2))),
        op.MatMul(op.Slice(shares, [0], [1], [1]), later(-f.REACH)),
        op.MatMul(op.Slice(shares, [f.PARTS - 1], [f.PARTS], [1]), later(f.REACH)),
        average,
        op.Log(op.Add(op.Sqrt(mean_square(op.Sub(levels, average))), f.FLOOR)),
        op.Log(op.Add(jitter, f.FLOOR)),
        axis=1,
    )
    rows = (
        op.MatMul(spectra, f.COSINES),
        op.Sub(average, op.ReduceMean(average, axes=[2])),
        op.Log(op.Min(length, f.LONGEST)),
    )
    return op.Concat(*map(op.Flatten, rows), axis=1)
