#version 330 core
// The mesh under a light. MAP_CURVATURE and MAP_VIEW_CURVATURE colour it too.

#include "mesh.glsl"
#include "view_curvature.glsl"

uniform float feature_size;
// n·l
out float lit;
#ifdef MAP_CURVATURE
out vec2 curvatures;
#endif
#ifdef MAP_VIEW_CURVATURE
out float brightness;
#endif

void main() {
    gl_Position = model_to_clip * vec4(position, 1.0);
    lit = dot(normal, towards(light, position));
#ifdef MAP_CURVATURE
    curvatures = k * feature_size;
#endif
#ifdef MAP_VIEW_CURVATURE
    vec3 tangent;
    brightness = 1.0 / (1.0 + 1.5 * feature_size * vertex_view_curvature(towards(eye, position), normal, e1, k, tangent));
#endif
}
