#version 330 core
// Lays the ink buffer over the surface. Each channel holds the coverage of one colour; later ones lie on top.

#include "screen.glsl"

uniform sampler2D ink_buffer;
// A colour in each column.
uniform mat4 paints;
out vec4 colour;

void main() {
    vec4 coverage = textureLod(ink_buffer, here, 0.0);
    colour = vec4(0.0);
    for (int channel = 0; channel < 4; channel++) {
        colour = mix(colour, vec4(paints[channel].rgb, 1.0), coverage[channel]);
    }
}
