// The equations of src/lines/equations.rs, under the same names. Only apparent_slope has no counterpart there.
//
// They hold in any frame of the surface that has the normal as z. v is the unit view vector, `shape` the curvature
// tensor, and c its derivative (uuu, uuv, uvv, vvv). Lengths are in units of the feature size.

#include "view_curvature.glsl"

// C(a, b, ·)
vec2 contracted(vec4 c, vec2 a, vec2 b) {
    vec3 products = vec3(a.x * b.x, a.x * b.y + a.y * b.x, a.y * b.y);
    return vec2(dot(c.xyz, products), dot(c.yzw, products));
}

// The derivative of q1 along t, times |cos θ|³, which turns its pole on the contour into a plain zero.
// docs/methods.md derives it. `parallax` is the inverse of the distance to the eye, and `squared` is q1².
float apparent_slope(vec3 v, mat2 shape, vec4 c, float parallax, out vec2 t, out float squared) {
    vec2 tangent;
    squared = view_curvature(v, shape, t, tangent);
    vec2 bend = shape * tangent;
    float lean = dot(v.xy, tangent);
    // The tangent foreshortens as the normal turns, and as the view does.
    float turning = v.z * dot(bend, t) + parallax * (dot(t, tangent) - dot(v.xy, t) * lean);
    float slope = dot(bend, contracted(c, tangent, t)) - squared * lean * turning;
    return slope * inversesqrt(squared + 1e-20) * abs(v.z) * v.z * v.z;
}

// q1², but no more than `most_gain` times the curvature would give.
float apparent_strength(float squared, mat2 shape, float most_gain) {
    return min(squared, most_gain * most_gain * (dot(shape[0], shape[0]) + dot(shape[1], shape[1])));
}

// Whether q1 rises towards a segment from both sides. The segment cuts off the corner that is 1 in `corner`, which
// lies to the right of `run`.
bool is_maximum(mat3 corners, mat3 uphill, vec3 corner, vec3 run) {
    vec3 towards_corner = cross(run, cross(corners[1] - corners[0], corners[2] - corners[0]));
    return all(greaterThan((1.0 - 2.0 * corner) * (towards_corner * uphill), vec3(0.0)));
}

// The edges whose ends have uphill vectors that oppose each other. Edge k runs from corner k to the next.
bvec3 opposed(mat3 uphill) {
    return lessThanEqual(vec3(dot(uphill[0], uphill[1]), dot(uphill[1], uphill[2]), dot(uphill[2], uphill[0])), vec3(0.0));
}

// R = κr sin² θ.
float radial_curvature(vec3 v, mat2 shape) {
    return dot(shape * v.xy, v.xy);
}

// τr sin² θ.
float radial_torsion(vec3 v, mat2 shape) {
    return dot(shape * v.xy, vec2(-v.y, v.x));
}

// D, whose sign tells a suggestive contour from a highlight.
float radial_derivative(vec3 v, mat2 shape, vec4 c) {
    float over_sin_squared = 1.0 / (dot(v.xy, v.xy) + 1e-12), torsion = radial_torsion(v, shape) * over_sin_squared;
    return dot(contracted(c, v.xy, v.xy), v.xy) * over_sin_squared - 2.0 * v.z * torsion * torsion;
}

// The strength of a principal highlight.
float practical_strength(vec2 k, float cos_theta) {
    return (k.x * k.x - k.y * k.y) * cos_theta;
}

// The next three take both ends of a segment at once.

// A suggestive line is drawn where this, over cos θ, is positive. `family` is 1 for a contour and −1 for a highlight.
vec2 suggestive_margin(float family, vec2 derivatives, vec2 cosines, float threshold) {
    return family * derivatives - threshold * cosines;
}

vec2 suggestive_opacity(vec2 margins, vec2 cosines) {
    return abs(margins) / (abs(margins) + SUGGESTIVE_FADE * abs(cosines) + 1e-20);
}

vec2 extremum_opacity(vec2 strengths, float threshold) {
    return max(strengths - threshold, 0.0) / max(strengths, 1e-20);
}
