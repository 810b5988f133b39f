// Whether a point of a line is seen, from the depth of the surface at pixel centres.
//
// A plane's depth is linear on the screen, so between two centres it can be interpolated exactly. A line is then hidden
// by a wall however thin. Slack is only given where the samples bend as they do in a valley or at an outline.

#include "screen.glsl"

uniform sampler2D depths;
// How much the depth changes over a distance along the view as long as a pixel is wide: x + y · depth.
uniform vec2 pixel_depth_line;
// How many pixels a line may lie behind the surface.
uniform float leeway;

// How many pixels the floor of a valley may lie behind the samples on both its sides.
const float DEEPEST_VALLEY = 3.0;
// More than a driver moves a vertex as it rounds it, in pixels.
const float SNAP = 1.0 / 16.0;
// More than the rounding of a depth.
const float DEPTH_ROUNDING = 1e-6;

float depth_at(vec2 place) {
    return textureLod(depths, place * pixel, 0.0).r;
}

// What the samples in one row say of a line.
struct Sighting {
    bool seen;
    // How many pixels it lies behind the nearer of the two samples beside it.
    float gap;
    // Where it lies between those, from 0 to 1, and how many pixels the second is behind the first.
    float phase;
    float rise;
};

// `rows` is the unit vector from one row of pixel centres to the next; they are columns for a line near the horizontal.
Sighting sight(vec3 start, vec3 run, vec2 rows, float row, vec2 lift) {
    // A short segment may reach no row, and is then extended. One that points at the eye must not dive far.
    float spanned = dot(run.xy, rows), t = (row + 0.5 - dot(start.xy, rows)) * spanned / (spanned * spanned + 1e-12);
    float within = clamp(t, 0.0, 1.0), depth = start.z + within * run.z;
    float unit = pixel_depth_line.x + pixel_depth_line.y * depth;
    depth += clamp((t - within) * run.z, -unit, unit);

    // Two samples on each side of the line.
    vec2 side = rows.yx;
    float across = dot(start.xy + t * run.xy, side) - 0.5, column = floor(across), phase = across - column;
    vec2 centre = rows * row + side * column + 0.5;
    vec4 d = vec4(depth_at(centre - side), depth_at(centre), depth_at(centre + side), depth_at(centre + 2.0 * side));
    vec2 hollows = max(2.0 * d.yz - d.xy - d.zw, 0.0);
    float rise = d.z - d.y, surface = d.y + phase * rise + hollows.x + hollows.y + SNAP * abs(rise);
    float slack = (leeway + lift.x + lift.y * smoothstep(unit, 3.0 * unit, abs(rise))) * unit + DEPTH_ROUNDING;
    bool seen = depth <= min(surface, max(d.y, d.z) + DEEPEST_VALLEY * unit) + slack;
    return Sighting(seen, (depth - min(d.y, d.z)) / unit, phase, rise / unit);
}

// A cheaper test for the many short strokes of a fine mesh: the point is seen unless the samples on both its sides hide
// it. That gives it up to a pixel of the surface's slope.
bool is_roughly_seen(vec3 start, vec3 run, float t, vec2 lift) {
    vec3 point = start + t * run;
    float over_span = inversesqrt(dot(run.xy, run.xy) + 1e-12), unit = pixel_depth_line.x + pixel_depth_line.y * point.z;
    vec2 aside = 0.6 * over_span * vec2(-run.y, run.x), d = vec2(depth_at(point.xy - aside), depth_at(point.xy + aside));
    float rise = abs(d.x - d.y), along = min(0.5 * abs(run.z) * over_span, unit);
    return point.z <= max(d.x, d.y) + along + (leeway + lift.x + (rise > 2.0 * unit ? lift.y : 0.0)) * unit + DEPTH_ROUNDING;
}

// For the point start + t · run of a segment, in pixels and depth. It may lie lift.x pixels behind any surface, and
// lift.y more behind one that is steep, as it is at a smooth outline.
bool is_seen(vec3 start, vec3 run, float t, vec2 lift) {
    // Slide along the line to the nearest row that it crosses.
    vec2 rows = abs(run.y) > abs(run.x) ? vec2(0.0, 1.0) : vec2(1.0, 0.0);
    float from = dot(start.xy, rows) - 0.5, spanned = dot(run.xy, rows), row = floor(from + t * spanned + 0.5);
    float first = ceil(min(from, from + spanned)), last = floor(max(from, from + spanned));
    row = first <= last ? clamp(row, first, last) : row;
    Sighting own = sight(start, run, rows, row, lift);
#ifdef LONG_EDGES
    // An edge just inside a straight outline shows in the rows where no sample lies between the two, and so in dashes.
    // Ask the rows, one each way, where a sample lies just outside the edge, whether the same surface hides it there.
    float drift = dot(run.xy, rows.yx) / spanned, shift = (own.rise > 0.0 ? 0.85 : 0.15) - own.phase;
    vec2 others = row + floor(vec2(shift, shift - sign(shift)) / drift + 0.5);
    bvec2 on_edge = equal(others, clamp(others, max(first, 0.0), min(last, dot(1.0 / pixel, rows) - 1.0)));
    others = mix(others.yx, others, on_edge);
    Sighting a = sight(start, run, rows, others.x, lift), b = sight(start, run, rows, others.y, lift);
    bool at_outline = abs(own.rise) > DEEPEST_VALLEY && own.gap > 0.0 && any(on_edge);
    if (at_outline && !a.seen && !b.seen && max(a.gap, b.gap) < 2.0 * own.gap + 1.0) return false;
#endif
    return own.seen;
}
