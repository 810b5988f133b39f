// The image-space stage of the hybrid paper, section IV-B: a 3×3 Laplacian that adapts to t1.
// The weights are a reconstruction from the paper's text: the 8-neighbour Laplacian, plus λ times the second
// difference along the quantised direction.

#include "screen.glsl"

uniform sampler2D packed_buffer;
uniform float lambda;
// From one of the filter's taps to the next, in texture coordinates. As published, that is one pixel.
uniform vec2 tap;

// Of four values for 0°, 45°, 90° and 135°, the one nearest to t1.
float by_direction(vec4 texel, vec4 values) {
    vec2 t1 = texel.gb - 0.5, reach = tan(radians(22.5)) * abs(t1);
    float diagonal = t1.x * t1.y > 0.0 ? values.y : values.w;
    return abs(t1.y) <= reach.x ? values.x : abs(t1.x) <= reach.y ? values.z : diagonal;
}

vec4 packed_at(vec2 offset) {
    return textureLod(packed_buffer, here + offset * tap, 0.0);
}

float opposite_pair(vec2 offset) {
    return packed_at(offset).r + packed_at(-offset).r;
}

float filter_response(vec4 texel) {
    vec4 pairs = vec4(opposite_pair(vec2(1, 0)), opposite_pair(vec2(1, 1)), opposite_pair(vec2(0, 1)), opposite_pair(vec2(-1, 1)));
    return 8.0 * texel.r - dot(pairs, vec4(1.0)) + lambda * (2.0 * texel.r - by_direction(texel, pairs));
}
