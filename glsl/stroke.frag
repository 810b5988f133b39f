#version 330 core
// How much of the pixel a round-ended stroke covers. Strokes combine by their maximum, so joins show no seam or dot.
// Visibility is judged on the centre line, so a stroke is seen in its whole width or not at all.

#include "coverage.glsl"
#include "visibility.glsl"

// The opacity of hidden lines.
uniform float hidden;

// Pixels, depth and opacity at the segment's start, and how they change up to its end.
flat in vec4 stroke_start;
flat in vec4 stroke_run;
// The half width, the ink buffer's channel for this stroke's colour, and the lift in pixels.
flat in vec4 stroke_nib;
out vec4 coverage;

void main() {
    vec2 offset = gl_FragCoord.xy - stroke_start.xy, run = stroke_run.xy;
    float t = clamp(dot(offset, run) / (dot(run, run) + 1e-12), 0.0, 1.0);
#ifdef SILHOUETTE
    // The mesh hides its inner half.
    bool seen = depth_at(gl_FragCoord.xy) >= 1.0;
#elif defined(FINE_MESH)
    bool seen = is_roughly_seen(stroke_start.xyz, stroke_run.xyz, t, stroke_nib.zw);
#else
    bool seen = is_seen(stroke_start.xyz, stroke_run.xyz, t, stroke_nib.zw);
#endif
    float opacity = (stroke_start.w + t * stroke_run.w) * (seen ? 1.0 : hidden);
    coverage = written(channel_mask(stroke_nib.y) * opacity * covered(stroke_nib.x, length(offset - t * run)));
}
