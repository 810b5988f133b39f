#version 330 core
// Positions, for a geometry shader that draws edges.

#include "mesh.glsl"
#include "lifted.glsl"

out vec3 place;

void main() {
    gl_Position = lifted(position);
    place = position;
}
