#version 330 core
// How much of the pixel a round-ended stroke covers. Strokes combine by their maximum, so joins show no seam or dot.

#include "coverage.glsl"

// Pixels along and across from the segment's middle, half its length, and the opacity.
noperspective in vec4 stroke;
// The half width, and the ink buffer's channel for this stroke's colour.
flat in vec2 nib;
out vec4 coverage;

void main() {
    float off_centre = length(vec2(max(abs(stroke.x) - stroke.z, 0.0), stroke.y));
    coverage = written(channel_mask(nib.y) * stroke.w * covered(nib.x, off_centre));
}
