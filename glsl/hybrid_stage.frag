#version 330 core
// Pictures of the hybrid method's insides.

#include "hybrid_filter.glsl"

uniform int stage;
out vec4 colour;

void main() {
    const vec3 direction_colours[4] =
        vec3[](vec3(0.84, 0.37, 0.0), vec3(0.94, 0.89, 0.26), vec3(0.0, 0.45, 0.7), vec3(0.0, 0.62, 0.45));
    vec4 texel = packed_at(vec2(0.0));
    vec3 shown = texel.rgb;
    if (stage == STAGE_Q) {
        shown = texel.rrr;
    } else if (stage == STAGE_DIRECTIONS) {
        shown = texel.a * direction_colours[int(by_direction(texel, vec4(0, 1, 2, 3)))];
    } else if (stage == STAGE_RESPONSE) {
        float response = clamp(filter_response(texel), -1.0, 1.0);
        shown = 1.0 - abs(response) * (response > 0.0 ? vec3(0.2, 1.0, 1.0) : vec3(1.0, 0.7, 0.1));
    }
    colour = vec4(shown, 1.0);
}
