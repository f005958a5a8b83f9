"""A model as one C99 header, which is also C++, and allocates nothing."""

import math
import textwrap
from functools import partial

from glassnet.data.pictures.encoder import PixelsEncoder
from glassnet.data.recordings.encoder import RecordingEncoder
from glassnet.data.targets.decoders import BitsDecoder, ClassDecoder, NumberDecoder, NumbersDecoder
from glassnet.errors import GlassnetError
from glassnet.export import c_ends, c_recordings
from glassnet.export import c_text as c
from glassnet.export.c_layers import ACTIVATIONS, StageCode, level
from glassnet.export.quantise import Int8Network
from glassnet.export.stages import stages_of
from glassnet.model import Model

MAX_PARAMETERS = 5_000_000  # about 80 MB of source

_AVR_LARGEST_ARRAY = 32_767
_AVR_NEAR_FLASH = 64_000  # what 16-bit pointers reach, less the interrupt table and the core's data

_FLASH_MACROS = """\
// An AVR, as on the Arduino Uno, would copy constants into its scarce RAM unless told otherwise.
#ifdef __AVR__
{avr_check}#include <avr/pgmspace.h>
#define {NAME}_FLASH PROGMEM
#define {NAME}_FLOAT(constant) pgm_read_float(&(constant))
#define {NAME}_INT8(constant) ((int8_t)pgm_read_byte(&(constant)))
#else
#define {NAME}_FLASH
#define {NAME}_FLOAT(constant) (constant)
#define {NAME}_INT8(constant) (constant)
#endif"""


class Header:
    """Every name in the header starts with `name`, so that several models fit in one program."""

    def __init__(self, model: Model, int8: Int8Network | None, name: str) -> None:
        if model.network.parameters > MAX_PARAMETERS:
            raise GlassnetError(
                f"This model has {model.network.parameters:,} parameters, and the limit for C"
                f" is {MAX_PARAMETERS:,}. Export it to ONNX, or train a smaller one."
            )
        self.name = c.identifier(name)
        self._model, self._int8 = model, int8
        self._in_bytes = int8 is not None and int8.rounds_activations
        self._takes_pixels = model.encoder.takes_pixels
        self._stages = stages_of(model.network, int8, self._takes_pixels, "C")
        self._code = [StageCode(s, self.name, i + 1) for i, s in enumerate(self._stages)]
        self._input, self._output = self._input_end(), self._output_end()
        self._parameters = self._input.parameters | self._output.parameters

    @property
    def parameter_bytes(self) -> int:
        return sum(array.nbytes for stage in self._stages for array in stage.arrays.values())

    @property
    def flash_bytes(self) -> int:
        """The constants. The code adds a few thousand bytes."""
        return self._input.flash_bytes + self.parameter_bytes

    @property
    def ram_bytes(self) -> int:
        """The scratch memory, apart from the caller's own input and output."""
        return sum(self._buffer_sizes().values()) * (1 if self._in_bytes else 4)

    @property
    def fits_avr(self) -> bool:
        """Whether an 8-bit Arduino's pointers reach it all. The board must also have the room."""
        arrays = (array for stage in self._stages for array in stage.arrays.values())
        largest = max(self.ram_bytes, *(array.nbytes for array in arrays))
        return largest <= _AVR_LARGEST_ARRAY and self.flash_bytes <= _AVR_NEAR_FLASH

    def text(self) -> str:
        macro = self.name.upper()
        sizes = self._input.sizes | self._output.sizes
        remedy = "Train a smaller one." if self._int8 else "Export it in 8-bit integers (int8)."
        too_large = f'#error "This model is too large for an AVR. {remedy}"\n'
        sections = [
            self._introduction(),
            f"#ifndef GLASSNET_{macro}_H\n#define GLASSNET_{macro}_H",
            "#include <math.h>\n#include <stddef.h>\n#include <stdint.h>",
            "\n".join(f"#define {macro}_{what} {size}" for what, size in sizes.items()),
            _FLASH_MACROS.format(NAME=macro, avr_check="" if self.fits_avr else too_large),
            *self._input.definitions,
            *self._output.definitions,
            "// What the network learned. Each row of weights belongs to one neuron.",
            *(array for code in self._code for array in code.arrays()),
            *self._helpers(),
            *(function for code in self._code for function in code.functions()),
            self._scratch_type(),
            self._predict_with(),
            self._predict(),
            *self._watcher(),
            "#endif",
        ]
        return "\n\n".join(sections) + "\n"

    def _input_end(self) -> c_ends.End:
        encoder = self._model.encoder
        if isinstance(encoder, PixelsEncoder):
            return c_ends.pixel_input(self.name, encoder)
        rounded = self._stages[0].rounded
        store = partial(level, self.name, grid=rounded.grid if rounded else None)
        if isinstance(encoder, RecordingEncoder):
            return c_recordings.recording_input(self.name, encoder, store)
        return c_ends.column_input(self.name, encoder.fields, store)

    def _watcher(self) -> list[str]:
        encoder = self._model.encoder
        if isinstance(encoder, RecordingEncoder) and encoder.is_accelerometer:
            return [c_recordings.watcher(self.name, encoder, self._model.decoder.size)]
        return []

    def _output_end(self) -> c_ends.End:
        decoder = self._model.decoder
        if isinstance(decoder, ClassDecoder):
            activation = self._model.network.layers[-1].activation
            return c_ends.class_output(self.name, decoder, activation)
        if isinstance(decoder, BitsDecoder):
            return c_ends.bits_output(self.name, decoder)
        if isinstance(decoder, NumbersDecoder):
            return c_ends.numbers_output(self.name, decoder)
        assert isinstance(decoder, NumberDecoder)
        return c_ends.number_output(decoder)

    def _introduction(self) -> str:
        call = f"{self.name}_predict({', '.join(self._parameters)})"
        answer = (line.replace("CALL", call, 1) for line in self._output.example)
        example = textwrap.indent("\n".join([*self._input.example, *answer]), c.INDENT)
        numbers = f"{self._model.recipe.weight_bits or 8}-bit" if self._int8 else "float"
        return c.comment(
            f"{self.name}: a neural network of {self._model.network.parameters:,} parameters,"
            f" with {numbers} weights, exported by glassnet.\n"
            f"It takes {self.flash_bytes:,} bytes of constants and {self.ram_bytes:,} of RAM,"
            " and allocates nothing.\n"
            "Include it from C99, C++ or an Arduino sketch. On a PC, link with -lm.\n\n"
            f"Example:\n\n{example}"
        )

    def _helpers(self) -> list[str]:
        used = {layer.activation for layer in self._model.network.layers}
        helpers = [
            c.block(
                f"static inline float {self.name}_{c.identifier(activation)}(float z)",
                [f"return {value};"],
            )
            for activation, value in ACTIVATIONS.items()
            if value and activation in used
        ]
        if self._in_bytes:
            nearest = "return x >= 255.0f ? 255 : x > 0.0f ? (uint8_t)(x + 0.5f) : 0;"
            about = "Between layers, each value is kept as the nearest of 256 levels."
            helpers.append(c.function(about, f"uint8_t {self.name}_level(float x)", [nearest]))
        if any(stage.rounded and stage.rounded.weights.is_narrow for stage in self._stages):
            byte = f"uint8_t byte = (uint8_t){self.name.upper()}_INT8(row[i / 2]);"
            about = "Weights run from -7 to 7. Each is stored with 8 added, two in a byte."
            signature = f"int {self.name}_half(const uint8_t *row, size_t i)"
            half = "return (i % 2 ? byte >> 4 : byte & 15) - 8;"
            helpers.append(c.function(about, signature, [byte, half]))
        return helpers

    def _places(self) -> list[str]:
        """Where each stage's input is, and last, where the outputs go."""
        places = [f"scratch->{'ab'[i % 2]}" for i in range(len(self._stages))]
        if self._takes_pixels:
            places[0] = "pixels"
        return [*places, "output" if self._model.decoder.quantities else "probabilities"]

    def _buffer_sizes(self) -> dict[str, int]:
        sizes: dict[str, int] = {}
        for stage, place in zip(self._stages, self._places(), strict=False):
            if place != "pixels":
                field = place.removeprefix("scratch->")
                sizes[field] = max(sizes.get(field, 0), math.prod(stage.step.input_shape))
        return sizes

    def _scratch_type(self) -> str:
        c_type = "uint8_t" if self._in_bytes else "float"
        fields = [
            f"{c_type} {field}[{size}];" for field, size in sorted(self._buffer_sizes().items())
        ]
        struct = c.block("typedef struct", fields or ["char unused;"])
        return (
            f"// Each layer reads one buffer and writes the other.\n{struct} {self.name}_scratch;"
        )

    def _predict_with(self) -> str:
        places, lines = self._places(), []
        if not self._takes_pixels:
            lines += [f"{self._stages[0].input_type} *x = {places[0]};", *self._input.statements]
        if not self._buffer_sizes():
            lines.append("(void)scratch;")
        if quantities := self._model.decoder.quantities:
            lines.append(f"float output[{len(quantities)}];")
        for code, source, destination in zip(self._code, places, places[1:], strict=False):
            lines.append(f"{code.function_name}({source}, {destination});")
        parameters = ", ".join([f"{self.name}_scratch *scratch", *self._parameters.values()])
        return c.function(
            f"{self.name}_predict, in memory of your own. Give each thread its own scratch.",
            f"{self._output.returns} {self.name}_predict_with({parameters})",
            [*lines, *self._output.statements],
        )

    def _predict(self) -> str:
        call = f"{self.name}_predict_with(&scratch, {', '.join(self._parameters)});"
        return c.function(
            "Runs the model, as in the example at the top. It serves one caller at a time.",
            f"{self._output.returns} {self.name}_predict({', '.join(self._parameters.values())})",
            [
                f"static {self.name}_scratch scratch;",
                call if self._output.returns == "void" else f"return {call}",
            ],
        )
