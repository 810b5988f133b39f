#version 330 core
// The corners of a triangle around a segment, already on the screen.

layout(location = POSITION) in vec3 corner;
layout(location = STROKE) in vec4 stroke_at_corner;
uniform vec2 pen_nib;
uniform float opacity;

// See stroke.frag.
noperspective out vec4 stroke;
flat out vec2 nib;

void main() {
    gl_Position = vec4(corner, 1.0);
    stroke = stroke_at_corner * vec4(1.0, 1.0, 1.0, opacity);
    nib = pen_nib;
}
