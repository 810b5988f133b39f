#version 330 core
// Hands the surface's geometry to the fragment shader in a frame that neighbouring vertices agree on.
//
// The frame is the screen's x and y, turned onto the tangent plane by the smallest rotation. It is smooth wherever the
// surface faces the eye, so tensors in it can be interpolated with no trouble from e1's sign or from umbilics, and a
// direction of view-dependent curvature in it is also that direction on the screen.

#include "mesh.glsl"
#include "resolved.glsl"

uniform float feature_size;
// The screen's x in model space.
uniform vec3 rightwards;
// 1 for front faces and −1 for back faces.
uniform float side;

// The unit view vector, with the normal as z; then the parallax.
out vec4 view;
// 1 all over the triangles that this pass draws.
out float resolved;
// Curvature (uu, uv, vv) and its derivative (uuu, uuv, uvv, vvv), made dimensionless by the feature size.
out vec3 curvature;
out vec4 derivative;
#ifdef FROM_LIGHT
out vec3 to_light;
#endif

void main() {
    gl_Position = model_to_clip * vec4(position, 1.0);
    vec3 v = towards(eye, position), n = side * normal;
    vec3 across = normalize(rightwards - v * dot(v, rightwards));
    vec3 u = across - (n + v) * (dot(across, n) / max(1.0 + dot(n, v), 1e-4));
    mat3 frame = mat3(u, cross(n, u), n);
    view = vec4(v * frame, feature_size * parallax(eye, position));
    resolved = float(resolved_side(dot(normal, v), gl_Position.w) == side);
#ifdef FROM_LIGHT
    to_light = towards(light, position) * frame;
#endif

    // The frame's two axes, in the (e1, e2) frame.
    vec3 e2 = cross(normal, e1);
    vec2 a = vec2(dot(frame[0], e1), dot(frame[0], e2)), b = vec2(dot(frame[1], e1), dot(frame[1], e2));
    vec2 scaled = clamp(side * feature_size * k, -1e3, 1e3);
    curvature = vec3(dot(scaled, a * a), dot(scaled, a * b), dot(scaled, b * b));
    vec3 aa = vec3(a.x * a.x, 2.0 * a.x * a.y, a.y * a.y), bb = vec3(b.x * b.x, 2.0 * b.x * b.y, b.y * b.y);
    vec2 caa = vec2(dot(c.xyz, aa), dot(c.yzw, aa)), cbb = vec2(dot(c.xyz, bb), dot(c.yzw, bb));
    derivative = side * feature_size * feature_size * vec4(dot(caa, a), dot(caa, b), dot(cbb, a), dot(cbb, b));
}
