#version 330 core
// Valleys and ridges of intensity (DeCarlo et al. 2003; section 6 of the highlight paper).
// A pixel lies in a valley if few of its neighbours are darker and the brightest is brighter by enough.

#include "screen.glsl"

// ½ + ½ n·l on the mesh, and negative off it.
uniform sampler2D intensities;
// The neighbourhood is a disc of this many samples' radius, `spacing` pixels apart.
uniform float radius;
uniform float spacing;
uniform float contrast;
uniform bool fade;
// The ink buffer's channels for the two kinds of line.
uniform vec4 valley_channel;
uniform vec4 ridge_channel;
out vec4 coverage;

float intensity_at(vec2 offset) {
    return textureLod(intensities, here + floor(offset * spacing + 0.5) * pixel, 0.0).r;
}

void main() {
    float centre = intensity_at(vec2(0.0));
    if (centre < 0.0) discard;
    // In x for valleys and in y for ridges: how many neighbours are more extreme, and the greatest step the other way.
    vec2 beyond = vec2(0.0), relief = vec2(0.0);
    float count = 0.0;
    for (float y = -floor(radius); y <= radius; y++) {
        float reach = floor(sqrt(radius * radius - y * y + 1e-3));
        for (float x = -reach; x <= reach; x++) {
            float neighbour = intensity_at(vec2(x, y));
            // Off the mesh it is bright, which makes a valley of the outline; no ridge runs along there.
            vec2 rise = neighbour < 0.0 ? vec2(1.0, -1.0) : vec2(neighbour - centre, centre - neighbour);
            beyond += vec2(lessThan(rise, vec2(0.0)));
            relief = max(relief, rise);
            count++;
        }
    }
    vec2 few = 1.0 - smoothstep(0.9, 1.7, beyond / count * radius);
    vec2 deep = fade ? max(1.0 - contrast * contrast / (relief * relief + 1e-12), 0.0) : step(contrast + 1e-6, relief);
    vec2 line = few * deep;
    coverage = max(line.x * valley_channel, line.y * ridge_channel);
}
