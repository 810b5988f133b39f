#version 330 core
// The median of 3×3 pixels, in each channel.

#include "screen.glsl"

uniform sampler2D source;
out vec4 median;

vec4 middle(vec4 a, vec4 b, vec4 c) {
    return max(min(a, b), min(max(a, b), c));
}

vec4 at(int x, int y) {
    return textureLod(source, here + vec2(x, y) * pixel, 0.0);
}

void main() {
    // With each row sorted, it is the middle of the greatest least, the middle middle and the least greatest.
    vec4 low = vec4(0.0), high = vec4(1.0), middles[3];
    for (int y = -1; y <= 1; y++) {
        vec4 a = at(-1, y), b = at(0, y), c = at(1, y);
        low = max(low, min(a, min(b, c)));
        high = min(high, max(a, max(b, c)));
        middles[y + 1] = middle(a, b, c);
    }
    median = middle(low, middle(middles[0], middles[1], middles[2]), high);
}
