#version 330 core
// Lays the ink buffer over the ground. Each channel holds the coverage of one colour; later ones lie on top.

#include "screen.glsl"

uniform sampler2D ink_buffer;
// A colour in each column. A software driver loads each uniform for every few pixels, so unused ones are switched off.
uniform mat4 paints;
out vec4 colour;

vec4 coverage;

void lay(int channel) {
    colour += coverage[channel] * (vec4(paints[channel].rgb, 1.0) - colour);
}

void main() {
    coverage = textureLod(ink_buffer, here, 0.0);
    colour = vec4(0.0);
    lay(0);
#ifdef SECOND_PAINT
    lay(1);
#endif
#ifdef THIRD_PAINT
    lay(2);
#endif
#ifdef FOURTH_PAINT
    lay(3);
#endif
}
