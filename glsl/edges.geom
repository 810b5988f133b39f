#version 330 core
// Creases and boundaries.

layout(lines) in;
layout(triangle_strip, max_vertices = 3) out;

#include "emit_stroke.glsl"

// See pens.glsl.
uniform vec3 pen;

void main() {
    emit_stroke(gl_in[0].gl_Position, gl_in[1].gl_Position, vec2(1.0), pen.xz);
}
