#version 330 core
// One colour.

uniform vec4 ground;
out vec4 colour;

void main() {
    colour = ground;
}
