#version 330 core
// The corners of a triangle around a segment, already on the screen.

layout(location = POSITION) in vec3 corner;
// Pixels along and across from the segment's middle, half its length, and the opacity.
layout(location = STROKE) in vec4 stroke_at_corner;
noperspective out vec4 stroke;

void main() {
    gl_Position = vec4(corner, 1.0);
    stroke = stroke_at_corner;
}
