"""Every encoder and decoder that a model file can name."""

from glassnet.data.arrays.encoder import NumbersEncoder
from glassnet.data.decoders import (
    BitsDecoder,
    ClassDecoder,
    NumberDecoder,
    NumbersDecoder,
    SequenceDecoder,
)
from glassnet.data.lines.encoder import LineEncoder
from glassnet.data.pictures.encoder import PixelsEncoder
from glassnet.data.piet.encoder import PietEncoder
from glassnet.data.recordings.encoder import RecordingEncoder
from glassnet.data.tables.encoder import TableEncoder

AnyEncoder = (
    NumbersEncoder | PixelsEncoder | TableEncoder | PietEncoder | RecordingEncoder | LineEncoder
)
Decoder = ClassDecoder | BitsDecoder | NumberDecoder | NumbersDecoder | SequenceDecoder
