"""A model as one C99 header, which is also C++, and allocates nothing."""

import textwrap
from collections.abc import Callable, Sequence

from glassnet.data.targets.decoders import BitsDecoder, ClassDecoder, NumberDecoder, NumbersDecoder
from glassnet.errors import GlassnetError
from glassnet.export import c_ends
from glassnet.export import c_text as c
from glassnet.export.c_layers import NetworkCode
from glassnet.export.lowering import Operation
from glassnet.model import Model
from glassnet.model.familiar import Familiar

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

    def __init__(
        self,
        model: Model,
        operations: Sequence[Operation],
        name: str,
        c_input: Callable[..., c_ends.End],
    ) -> None:
        if model.network.parameters > MAX_PARAMETERS:
            raise GlassnetError(
                f"This model has {model.network.parameters:,} parameters, and the limit for C"
                f" is {MAX_PARAMETERS:,}. Export it to ONNX, or train a smaller one."
            )
        self.name = c.identifier(name)
        self._model, self._is_int8 = model, operations[-1].quantised is not None
        self._network = NetworkCode(operations, self.name, not model.encoder.takes_pixels)
        store = self._network.store_input
        self._input = c_input(model.encoder, model.decoder.size, self.name, store)
        self._output = self._output_end()
        if model.familiar:
            self._judge_input(model.familiar)
        self._parameters = self._input.parameters | self._output.parameters
        self.parameter_bytes = sum(self._network.array_bytes)
        self.flash_bytes = self._input.flash_bytes + self.parameter_bytes  # without the code
        # without the caller's own input and output
        self.ram_bytes = self._input.ram_bytes + self._network.ram_bytes

    @property
    def fits_avr(self) -> bool:
        """Whether an 8-bit Arduino's pointers reach it all. The board must also have the room."""
        largest = max(self.ram_bytes, *self._network.array_bytes)
        return largest <= _AVR_LARGEST_ARRAY and self.flash_bytes <= _AVR_NEAR_FLASH

    def text(self) -> str:
        macro = self.name.upper()
        sizes = self._input.sizes | self._output.sizes
        remedy = "Train a smaller one." if self._is_int8 else "Export it in 8-bit integers (int8)."
        too_large = f'#error "This model is too large for an AVR. {remedy}"\n'
        sections = [
            self._introduction(),
            f"#ifndef GLASSNET_{macro}_H\n#define GLASSNET_{macro}_H",
            "#include <math.h>\n#include <stddef.h>\n#include <stdint.h>",
            "\n".join(f"#define {macro}_{what} {size}" for what, size in sizes.items()),
            _FLASH_MACROS.format(NAME=macro, avr_check="" if self.fits_avr else too_large),
            *self._input.definitions,
            *self._output.definitions,
            *self._network.definitions(*self._input.members),
            self._predict_with(),
            *self._predict(),
            *self._input.functions,
            "#endif",
        ]
        return "\n\n".join(sections) + "\n"

    def _judge_input(self, familiar: Familiar) -> None:
        """Before the first layer, after which the input is overwritten."""
        name, end, centres = self.name, self._input, familiar.centres.array
        centre = f"{name.upper()}_FLOAT({name}_centres[k][i])"
        gap = [f"float gap = {self._network.read_input('i')} - {centre};", "sum += gap * gap;"]
        near = "scratch->distance = fminf(scratch->distance, sqrtf(sum));"
        end.statements += [
            "scratch->distance = 1e30f;",
            c.loop(
                "k", len(centres), ["float sum = 0.0f;", c.loop("i", centres.shape[1], gap), near]
            ),
            f"scratch->unfamiliar = scratch->distance > (float){name.upper()}_REACH;",
        ]
        end.members += ["int unfamiliar;", "float distance;  // from the nearest class"]
        end.sizes["REACH"] = float(familiar.reach)
        array = c.array(f"{name}_centres", centres, f"{name.upper()}_FLASH")
        end.definitions.append(f"// The mean input of each class.\n{array}")
        end.flash_bytes += centres.nbytes
        self._output.example.append(f"int unlike_anything_learned = {name}_unfamiliar();")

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
        numbers = f"{self._model.recipe.weight_bits or 8}-bit" if self._is_int8 else "float"
        return c.comment(
            f"{self.name}: a neural network of {self._model.network.parameters:,} parameters,"
            f" with {numbers} weights, exported by glassnet.\n"
            f"It takes {self.flash_bytes:,} bytes of constants and {self.ram_bytes:,} of RAM,"
            " and allocates nothing.\n"
            "Include it from C99, C++ or an Arduino sketch. On a PC, link with -lm.\n\n"
            f"Example:\n\n{example}"
        )

    def _predict_with(self) -> str:
        count = len(self._model.decoder.quantities)
        lines = [f"float output[{count}];"] if count else []
        destination = "output" if count else "probabilities"
        lines += self._network.statements("pixels", self._input.statements, destination)
        parameters = ", ".join([f"{self.name}_scratch *scratch", *self._parameters.values()])
        return c.function(
            f"{self.name}_predict, in memory of your own. Give each thread its own scratch.",
            f"{self._output.returns} {self.name}_predict_with({parameters})",
            [*lines, *self._output.statements],
        )

    def _predict(self) -> list[str]:
        name = self.name
        shared = c.function(
            f"The memory in which {name}_predict works.",
            f"{name}_scratch *{name}_shared(void)",
            [f"static {name}_scratch scratch;", "return &scratch;"],
        )
        call = f"{name}_predict_with({name}_shared(), {', '.join(self._parameters)});"
        predict = c.function(
            "Runs the model, as in the example at the top. It serves one caller at a time.",
            f"{self._output.returns} {self.name}_predict({', '.join(self._parameters.values())})",
            [call if self._output.returns == "void" else f"return {call}"],
        )
        unfamiliar = c.function(
            f"Whether {name}_predict's latest input was unlike anything that the model learned.",
            f"int {name}_unfamiliar(void)",
            [f"return {name}_shared()->unfamiliar;"],
        )
        return [shared, predict, *[unfamiliar] * bool(self._model.familiar)]
