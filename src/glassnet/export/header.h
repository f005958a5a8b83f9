// ${name}: a neural network of ${parameters} parameters, with ${numbers} weights, exported by glassnet.
// It takes ${flash} bytes of constants and ${ram} of RAM, and allocates nothing.
// Include it from C99, C++ or an Arduino sketch. On a PC, link with -lm.
//
// Example:
//
${example}
$if familiar
//     int unlike_anything_learned = ${name}_unfamiliar();
$end

#ifndef GLASSNET_${NAME}_H
#define GLASSNET_${NAME}_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>

${sizes}

// An AVR, as on the Arduino Uno, would copy constants into its scarce RAM unless told otherwise.
#ifdef __AVR__
$if not fits_avr
#error "This model is too large for an AVR. ${remedy}"
$end
#include <avr/pgmspace.h>
#define ${NAME}_FLASH PROGMEM
#define ${NAME}_FLOAT(constant) pgm_read_float(&(constant))
#define ${NAME}_INT8(constant) ((int8_t)pgm_read_byte(&(constant)))
#else
#define ${NAME}_FLASH
#define ${NAME}_FLOAT(constant) (constant)
#define ${NAME}_INT8(constant) (constant)
#endif

${definitions}

${predict_with}

// The memory in which ${name}_predict works.
static inline ${name}_scratch *${name}_shared(void) {
    static ${name}_scratch scratch;
    return &scratch;
}

${predict}

$if familiar
// Whether ${name}_predict's latest input was unlike anything that the model learned.
static inline int ${name}_unfamiliar(void) {
    return ${name}_shared()->unfamiliar;
}

$end
${functions}#endif
