#version 330 core
// The fields at each vertex, for the geometry shader that strokes their zeros.

#include "mesh.glsl"
#include "equations.glsl"
#include "resolved.glsl"

uniform float feature_size;
uniform float most_gain;

// A software driver pays for every four floats, so they are packed.

// The position, and resolved_side.
out vec4 place;
// cos θ and R for the eye.
out vec2 facing;
// The uphill vector, and the strength.
out vec4 apparent;
// cos θ, R and D for the viewer, which is the light under FROM_LIGHT.
out vec3 radial;
// e1 and k1; then v · e1 and the strength.
out vec4 principal;
out vec2 alignment;

void main() {
    gl_Position = model_to_clip * vec4(position, 1.0);
    mat3 frame = mat3(e1, cross(normal, e1), normal);
    vec2 scaled = clamp(feature_size * k, -1e3, 1e3);
    mat2 shape = mat2(scaled.x, 0.0, 0.0, scaled.y);
    vec4 derivative = feature_size * feature_size * c;
    vec3 v = towards(eye, position) * frame;
    place = vec4(position, resolved_side(v.z, gl_Position.w));
    facing = vec2(v.z, radial_curvature(v, shape));

    vec2 t;
    float squared, slope = apparent_slope(v, shape, derivative, feature_size * parallax(eye, position), t, squared);
    apparent = vec4(frame * vec3(slope * t, 0.0), apparent_strength(squared, shape, most_gain));
#ifdef FROM_LIGHT
    v = towards(light, position) * frame;
#endif
    radial = vec3(v.z, radial_curvature(v, shape), radial_derivative(v, shape, derivative));
    principal = vec4(e1, scaled.x);
    alignment = vec2(v.x, practical_strength(scaled, v.z));
}
