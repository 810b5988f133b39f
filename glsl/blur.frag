#version 330 core
// One half of a Gaussian blur. Values are negated off the mesh, and stay so.

#include "screen.glsl"

uniform sampler2D source;
// (1, 0) or (0, 1).
uniform vec2 along;
// In pixels.
uniform float deviation;
out vec4 blurred;

void main() {
    float sum = 0.0, total = 0.0, reach = floor(2.8 * deviation);
    for (float offset = -reach; offset <= reach; offset++) {
        float weight = exp(-0.5 * offset * offset / (deviation * deviation));
        sum += weight * abs(textureLod(source, here + along * offset * pixel, 0.0).r);
        total += weight;
    }
    blurred = vec4(textureLod(source, here, 0.0).r < 0.0 ? -sum / total : sum / total);
}
