#version 330 core
// q1 at each pixel of the mesh, in radians a pixel.

#include "screen_differences.glsl"

out vec4 q1;

void main() {
    float depth = depth_at(vec2(0.0));
    if (depth == 1.0) discard;
    vec2 t1;
    q1 = vec4(greatest_change(jacobian(depth, normal_at(vec2(0.0))), t1));
}
