// The image-space stage of the hybrid paper, section IV-B: a 3×3 Laplacian that adapts to t1.
// The weights are a reconstruction from the paper's text: the 8-neighbour Laplacian, plus λ times the second
// difference along the quantised direction.

#include "screen.glsl"

uniform sampler2D packed_buffer;
uniform float lambda;

// 0, 1, 2 or 3, for 0°, 45°, 90° or 135°.
int quantised_direction(vec4 texel) {
    vec2 t1 = 2.0 * texel.gb - 1.0;
    const float slope = tan(radians(22.5));
    return abs(t1.y) <= slope * abs(t1.x) ? 0 : abs(t1.x) <= slope * abs(t1.y) ? 2 : t1.x * t1.y > 0.0 ? 1 : 3;
}

vec4 packed_at(vec2 offset) {
    return textureLod(packed_buffer, here + offset * pixel, 0.0);
}

float second_difference(float q, vec2 offset) {
    return 2.0 * q - packed_at(offset).r - packed_at(-offset).r;
}

float filter_response(vec4 texel) {
    vec4 along = vec4(
        second_difference(texel.r, vec2(1, 0)), second_difference(texel.r, vec2(1, 1)),
        second_difference(texel.r, vec2(0, 1)), second_difference(texel.r, vec2(-1, 1)));
    vec4 chosen = vec4(equal(ivec4(quantised_direction(texel)), ivec4(0, 1, 2, 3)));
    return dot(along, 1.0 + lambda * chosen);
}
