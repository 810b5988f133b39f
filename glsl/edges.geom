#version 330 core
// Strokes creases, boundaries, and segments that the CPU has found.

layout(lines) in;
layout(triangle_strip, max_vertices = 3) out;

#include "emit_stroke.glsl"

// See emit_stroke.
uniform vec2 nib;
uniform vec2 lift;

in vec4 place[];

void main() {
    emit_stroke(gl_in[0].gl_Position, gl_in[1].gl_Position, vec2(place[0].w, place[1].w), nib, lift);
}
