#version 330 core
// Marks the pixels that a line runs through: the jumps in depth, and the maxima of q1 along t1. A mark holds the way to
// the line in red and green, a ridge's opacity in blue, and 1 in alpha for a contour.

#include "view.glsl"
#include "screen_differences.glsl"

// Negative off the mesh.
uniform sampler2D curvatures;
uniform mat4 clip_to_model;
// The pixels that a unit of length spans across the view, where w = 1.
uniform float magnification;
// The pixels between the marks that a stroke is made from.
uniform float spacing;
// For q1² in model space.
uniform float threshold;
// The most that foreshortening may add to a ridge's strength.
uniform float most_gain;
uniform bool fade;
out vec4 mark;

// A step in depth of fewer pixels than this is no jump.
const float LEAST_JUMP = 4.0;
// A maximum must stand out from its two sides by this share of q1, or rounding would make ridges on a cylinder.
const float PROMINENCE = 0.004;
// One that stands out by less than the first share is sampled again, that much wider, and must be that well centred.
const float SHARP = 0.15, WIDER = 3.0, CENTRED = 0.8;

// How many of the eight neighbours lie far behind the plane of the surface here, and the sum of the ways to them.
float behind(float depth, out vec2 way) {
    const vec2 runs[4] = vec2[](vec2(1, 0), vec2(1, 1), vec2(0, 1), vec2(-1, 1));
    float least = LEAST_JUMP * spacing * (pixel_depth_line.x + pixel_depth_line.y * depth), count = 0.0;
    way = vec2(0.0);
    for (int k = 0; k < 4; k++) {
        vec2 beside = vec2(depth_at(spacing * runs[k]), depth_at(-spacing * runs[k])), drop = beside - depth;
        // A surface that turns away drops up to three times as far in its last step as in the one before.
        vec2 far = max(step(1.0, beside), step(least + 3.0 * max(-drop.yx, 0.0), drop));
        way += (far.x - far.y) * runs[k];
        count += far.x + far.y;
    }
    return count;
}

// q1, blurred along the line.
float smoothed(vec2 offset, vec2 along, inout bool on_mesh) {
    vec3 q = vec3(textureLod(curvatures, here + (offset - along) * pixel, 0.0).r,
        textureLod(curvatures, here + offset * pixel, 0.0).r, textureLod(curvatures, here + (offset + along) * pixel, 0.0).r);
    on_mesh = on_mesh && all(greaterThanEqual(q, vec3(0.0)));
    return dot(q, vec3(1.0 / 3.0));
}

void main() {
    float depth = depth_at(vec2(0.0));
    if (depth == 1.0) discard;
    vec2 way;
    float count = behind(depth, way);
    if (count > 0.0) {
        // A straight edge half a pixel away has three of the neighbours beyond it.
        mark = vec4(0.5 + 0.5 * way / max(length(way), 1.0) * max(1.1 - 0.2 * count, 0.0), 0.0, 1.0);
        return;
    }

    vec4 point = clip_to_model * vec4(2.0 * vec3(here, depth) - 1.0, 1.0);
    float pixels_a_unit = magnification * point.w, q1 = textureLod(curvatures, here, 0.0).r * pixels_a_unit;
    if (q1 * q1 <= threshold) discard;
    vec3 n = normal_at(vec2(0.0));
    mat2x3 change = jacobian(depth, n);
    vec2 t1;
    greatest_change(change, t1);

    // The vertex of the parabola through three samples along t1.
    vec2 run = 1.5 * reach * t1, along = vec2(-run.y, run.x);
    // q1 rises towards a contour, and what lies beyond that is another surface.
    bool on_mesh = joined(run, depth) == vec2(1.0);
    float before = smoothed(-run, along, on_mesh), own = smoothed(vec2(0.0), along, on_mesh);
    float after = smoothed(run, along, on_mesh), prominence = 2.0 * own - before - after;
    vec2 to_ridge = run * 0.5 * (after - before) / max(prominence, 1e-12) / spacing;
    if (!on_mesh || prominence <= PROMINENCE * own || dot(to_ridge, to_ridge) > 0.6) discard;

    // Facets ripple the flanks of a broad ridge, so a slight peak must also be the crest of samples that are farther apart.
    if (prominence < SHARP * own) {
        before = smoothed(-WIDER * run, WIDER * along, on_mesh);
        after = smoothed(WIDER * run, WIDER * along, on_mesh);
        own = smoothed(vec2(0.0), WIDER * along, on_mesh);
        if (!on_mesh || abs(after - before) > CENTRED * (2.0 * own - before - after)) discard;
    }

    // Undoing the foreshortening along the normal's own direction leaves k1² + k2².
    vec3 place = point.xyz / point.w;
    vec2 steep = on_screen(model_to_clip * vec4(place, 1.0), n);
    vec2 bends = vec2(length(change * steep) * dot(n, towards(eye, place)), length(change * vec2(-steep.y, steep.x)));
    float most = most_gain * pixels_a_unit * length(bends), strength = min(q1 * q1, most * most);
    if (strength <= threshold) discard;
    mark = vec4(0.5 + 0.5 * to_ridge, fade ? 1.0 - threshold / strength : 1.0, 0.0);
}
