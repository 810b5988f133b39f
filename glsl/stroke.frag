#version 330 core
// How much of the pixel a round-ended stroke covers. Strokes combine by their maximum, so joins show no seam or dot.

uniform float half_width;
// The opacity in the ink buffer's channel for this stroke's colour, and 0 in the others.
uniform vec4 channel;
noperspective in vec4 stroke;
out vec4 coverage;

void main() {
    float off_centre = length(vec2(max(abs(stroke.x) - stroke.z, 0.0), stroke.y));
    coverage = channel * stroke.w * clamp(half_width + 0.5 - off_centre, 0.0, min(2.0 * half_width, 1.0));
}
