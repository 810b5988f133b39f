#version 330 core
// Lays the ink buffer over the ground. Each channel holds the coverage of one colour; later ones lie on top.

uniform sampler2D ink_buffer;
uniform vec2 target_size;
// A colour in each column.
uniform mat4 paints;
out vec4 colour;

void main() {
    vec4 coverage = textureLod(ink_buffer, gl_FragCoord.xy / target_size, 0.0);
    colour = paints[0] * coverage.r;
    colour = mix(colour, paints[1], coverage.g);
    colour = mix(colour, paints[2], coverage.b);
    colour = mix(colour, paints[3], coverage.a);
}
