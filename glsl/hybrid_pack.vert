#version 330 core
// The object-space stage of Jardim and de Figueiredo, "A Hybrid Method for Computing Apparent Ridges", section IV-A.

#include "mesh.glsl"
#include "view_curvature.glsl"

// 2^τ, for curvature in model space.
uniform float scale;
out vec3 packed_curvature;

void main() {
    gl_Position = model_to_clip * vec4(position, 1.0);
    vec3 tangent;
    float q1 = vertex_view_curvature(towards(eye, position), normal, e1, k, tangent);
    vec2 t1 = on_screen(gl_Position, tangent);
    // Its sign is arbitrary; one choice keeps neighbours alike.
    t1 = t1.y < 0.0 ? -t1 : t1;
    packed_curvature = vec3(min(scale * q1, 1.0), 0.5 + 0.5 * t1);
}
