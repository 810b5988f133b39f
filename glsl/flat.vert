#version 330 core
// The mesh, with nothing but its position.

#include "mesh.glsl"

void main() {
    gl_Position = model_to_clip * vec4(position, 1.0);
}
