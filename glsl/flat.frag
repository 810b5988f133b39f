#version 330 core
// One opaque colour.

uniform vec3 surface_colour;
out vec4 colour;

void main() {
    colour = vec4(surface_colour, 1.0);
}
