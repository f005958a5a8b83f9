"""Every encoder and decoder that a model file can name.

An encoder has `kind`, `shape` (of one encoded example) and `encode(raw)`.
"""

from glassnet.data.decoders import BitsDecoder, ClassDecoder, NumberDecoder, SequenceDecoder
from glassnet.data.encoders import NumbersEncoder, PixelsEncoder
from glassnet.data.piet_encoder import PietEncoder
from glassnet.data.tables.encoder import TableEncoder

Encoder = NumbersEncoder | PixelsEncoder | TableEncoder | PietEncoder
Decoder = ClassDecoder | BitsDecoder | NumberDecoder | SequenceDecoder
