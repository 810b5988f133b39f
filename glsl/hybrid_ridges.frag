#version 330 core
// The filter's response as ink. Black ink over white gives the paper's 1 − response.

#include "hybrid_filter.glsl"

uniform float least_response;
uniform bool fade;
uniform vec3 paint;
out vec4 colour;

void main() {
    float response = filter_response(packed_at(vec2(0.0)));
    // Rounding errors in a response of zero are not ink, even with no clamp.
    float ink = response < max(least_response, 1e-4) ? 0.0 : fade ? min(response, 1.0) : 1.0;
    colour = vec4(paint, 1.0) * ink;
}
