"""Every encoder and decoder that a model file can name."""

from glassnet.data.arrays.encoder import NumbersEncoder
from glassnet.data.lines.encoder import LineEncoder
from glassnet.data.pictures.encoder import PixelsEncoder
from glassnet.data.piet.encoder import PietEncoder
from glassnet.data.recordings.encoder import RecordingEncoder
from glassnet.data.tables.encoding.encoder import TableEncoder
from glassnet.data.targets.decoders import (
    BitsDecoder,
    ClassDecoder,
    NumberDecoder,
    NumbersDecoder,
    SequenceDecoder,
)

AnyEncoder = (
    NumbersEncoder | PixelsEncoder | TableEncoder | PietEncoder | RecordingEncoder | LineEncoder
)
Decoder = ClassDecoder | BitsDecoder | NumberDecoder | NumbersDecoder | SequenceDecoder
