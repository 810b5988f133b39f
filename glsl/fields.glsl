// The fields whose zeros are lines, at one point, in any frame of the surface that has the normal as z.
// v is the unit view vector, `shape` the curvature tensor, and c its derivative (uuu, uuv, uvv, vvv); both are made
// dimensionless by the feature size. src/lines/ has the same fields, but for the apparent ridges' slope.

#include "view_curvature.glsl"

// C(a, b, ·)
vec2 contracted(vec4 c, vec2 a, vec2 b) {
    vec3 products = vec3(a.x * b.x, a.x * b.y + a.y * b.x, a.y * b.y);
    return vec2(dot(c.xyz, products), dot(c.yzw, products));
}

// The derivative of q1 along t, in closed form where rtsc takes finite differences, and the ridge's strength.
// It is scaled by cos³ θ, which makes a plain zero of its pole on the contour.
vec2 apparent_slope(vec3 v, mat2 shape, vec4 c, float squared_gain, out vec2 t) {
    vec2 tangent;
    float squared = view_curvature(v, shape, t, tangent);
    // The normal's change along the tangent grows, and the tangent foreshortens.
    vec2 bend = shape * tangent;
    float slope = dot(bend, contracted(c, tangent, t)) - squared * v.z * dot(v.xy, tangent) * dot(bend, t);
    float most = squared_gain * (dot(shape[0], shape[0]) + dot(shape[1], shape[1]));
    return vec2(slope * inversesqrt(squared + 1e-20) * abs(v.z) * v.z * v.z, min(squared, most));
}

// R, which has the zeros of the radial curvature, and D, whose sign tells a suggestive contour from a highlight.
vec2 radial_curvature(vec3 v, mat2 shape, vec4 c) {
    vec2 bend = shape * v.xy;
    float over_sin_squared = 1.0 / (dot(v.xy, v.xy) + 1e-12);
    float torsion = (bend.y * v.x - bend.x * v.y) * over_sin_squared;
    return vec2(dot(bend, v.xy), dot(contracted(c, v.xy, v.xy), v.xy) * over_sin_squared - 2.0 * v.z * torsion * torsion);
}
