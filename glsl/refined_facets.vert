#version 330 core
// The fields at each vertex, for triangles that are about as small as a stroke is wide.

#include "mesh.glsl"
#include "fields.glsl"
#include "lifted.glsl"

uniform float feature_size;
uniform float squared_gain;

out vec3 place;
// cos θ and R, for the eye.
out vec2 facing;
// The uphill vector, and the strength.
out vec4 apparent;
// D, and then cos θ and R again if the light stands for the eye. A software driver pays for every four floats.
out float radial_derivative;
#ifdef FROM_LIGHT
out vec2 lighting;
#endif
// e1, and the strength with k1's sign; then v · e1.
out vec4 principal;
out float along_e1;

void main() {
    gl_Position = lifted(position);
    place = position;
    mat3 frame = mat3(e1, cross(normal, e1), normal);
    vec2 scaled = clamp(feature_size * k, -1e3, 1e3);
    mat2 shape = mat2(scaled.x, 0.0, 0.0, scaled.y);
    vec4 derivative = feature_size * feature_size * c;
    vec3 v = towards(eye, position) * frame;
    vec2 radial = radial_curvature(v, shape, derivative);
    facing = vec2(v.z, radial.x);

    vec2 t, ridge = apparent_slope(v, shape, derivative, squared_gain, t);
    apparent = vec4(frame * vec3(ridge.x * t, 0.0), ridge.y);
#ifdef FROM_LIGHT
    v = towards(light, position) * frame;
    radial = radial_curvature(v, shape, derivative);
    lighting = vec2(v.z, radial.x);
#endif
    radial_derivative = radial.y;
    principal = vec4(e1, sign(scaled.x) * (scaled.x * scaled.x - scaled.y * scaled.y) * abs(v.z));
    along_e1 = v.x;
}
