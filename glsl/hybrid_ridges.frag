#version 330 core
// The filter's response as ink. Black ink over white gives the paper's 1 − response.

#include "hybrid_filter.glsl"

uniform float least_response;
out vec4 colour;

// A software driver loads each uniform for every few pixels, so the usual case has no more than it needs.
#ifdef COLOURED
uniform vec3 paint;
#else
const vec3 paint = vec3(0.0);
#endif

void main() {
    float response = filter_response(packed_at(vec2(0.0)));
#ifdef FADE
    float ink = min(response, 1.0);
#else
    float ink = 1.0;
#endif
    colour = vec4(paint, 1.0) * (response < least_response ? 0.0 : ink);
}
