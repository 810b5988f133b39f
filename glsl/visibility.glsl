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

// For the point start + t · run of a segment, in pixels and depth. It may lie lift.x pixels behind any surface, and
// lift.y more behind one that is steep, as it is at a smooth outline.
bool is_seen(vec3 start, vec3 run, float t, vec2 lift) {
    // Slide along the line to a row of pixel centres; or to a column, if the line is nearer to horizontal.
    vec2 major = abs(run.y) > abs(run.x) ? vec2(0.0, 1.0) : vec2(1.0, 0.0), minor = major.yx;
    float from = dot(start.xy, major) - 0.5, rows = dot(run.xy, major), row = floor(from + t * rows + 0.5);
    float first = ceil(min(from, from + rows)), last = floor(max(from, from + rows));
    row = first <= last ? clamp(row, first, last) : row;
    // A short segment may reach no row, and is then extended. One that points at the eye must not dive far.
    float slid = (row - from) * rows / (rows * rows + 1e-12), within = clamp(slid, 0.0, 1.0);
    float depth = start.z + within * run.z, unit = pixel_depth_line.x + pixel_depth_line.y * depth;
    depth += clamp((slid - within) * run.z, -unit, unit);

    // Two samples on each side of the line.
    float across = dot(start.xy + slid * run.xy, minor) - 0.5, column = floor(across);
    vec2 centre = major * row + minor * column + 0.5;
    vec4 d = vec4(depth_at(centre - minor), depth_at(centre), depth_at(centre + minor), depth_at(centre + 2.0 * minor));
    vec2 hollows = max(2.0 * d.yz - d.xy - d.zw, 0.0);
    float rise = abs(d.z - d.y), surface = mix(d.y, d.z, across - column) + hollows.x + hollows.y + SNAP * rise;
    float slack = (leeway + lift.x + lift.y * smoothstep(unit, 3.0 * unit, rise)) * unit + DEPTH_ROUNDING;
    return depth <= min(surface, max(d.y, d.z) + DEEPEST_VALLEY * unit) + slack;
}
