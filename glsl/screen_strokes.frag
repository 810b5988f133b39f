#version 330 core
// Strokes the marks: each is a dot of its pen's width, where its line runs.

#include "screen.glsl"
#include "coverage.glsl"

uniform sampler2D marks;
uniform float spacing;
// The marks to either side that a pen can reach from.
uniform int radius;
// For ridges and for contours: half the width in pixels, and the ink buffer's channel.
uniform vec2 half_widths;
uniform vec4 ridge_channel;
uniform vec4 contour_channel;
out vec4 coverage;

void main() {
    vec2 ink = vec2(0.0);
    float ridge_marks = 0.0;
    for (int y = -radius; y <= radius; y++) {
        for (int x = -radius; x <= radius; x++) {
            vec4 mark = textureLod(marks, here + vec2(x, y) * spacing * pixel, 0.0);
            float away = spacing * length(vec2(x, y) + 2.0 * mark.xy - 1.0);
            ink = max(ink, mark.zw * vec2(covered(half_widths.x, away), covered(half_widths.y, away)));
            ridge_marks += sign(mark.z);
        }
    }
    // A mark with few others near it is a crumb.
    ink.x *= clamp((ridge_marks - 1.0) / float(2 * radius - 1), 0.0, 1.0);
    coverage = max(ink.x * ridge_channel, ink.y * contour_channel);
}
