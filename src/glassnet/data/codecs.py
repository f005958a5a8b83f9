"""Every encoder and decoder that a model file can name."""

from glassnet.data.targets.decoders import (
    BitsDecoder,
    ClassDecoder,
    NumberDecoder,
    NumbersDecoder,
    SequenceDecoder,
)
from glassnet.kinds.lines.encoder import LineEncoder
from glassnet.kinds.numbers.encoder import NumbersEncoder
from glassnet.kinds.pictures.encoder import PixelsEncoder
from glassnet.kinds.piet.encoder import PietEncoder
from glassnet.kinds.recordings.encoder import RecordingEncoder
from glassnet.kinds.tables.encoder import TableEncoder

AnyEncoder = (
    NumbersEncoder | PixelsEncoder | TableEncoder | PietEncoder | RecordingEncoder | LineEncoder
)
Decoder = ClassDecoder | BitsDecoder | NumberDecoder | NumbersDecoder | SequenceDecoder
