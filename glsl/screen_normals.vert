#version 330 core
// The screen method's only pass over the mesh. It reads no curvature.

#include "mesh.glsl"

out vec3 smooth_normal;

void main() {
    gl_Position = model_to_clip * vec4(position, 1.0);
    smooth_normal = normal;
}
