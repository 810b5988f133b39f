#version 330 core
// One colour.

uniform vec4 surface_colour;
out vec4 colour;

void main() {
    colour = surface_colour;
}
