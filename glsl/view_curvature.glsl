// View-dependent curvature: Judd, Durand and Adelson, "Apparent Ridges for Line Drawing" (2007).
// src/lines/equations.rs has view_curvature too.

// The greater eigenvalue of a symmetric 2×2 matrix (uu, uv, vv), and its unit eigenvector.
float greater_eigenpair(vec3 m, out vec2 vector) {
    float half_gap = 0.5 * (m.x - m.z);
    float root = sqrt(half_gap * half_gap + m.y * m.y);
    vector = normalize(vec2(abs(half_gap) + root + 1e-15, m.y));
    vector = half_gap >= 0.0 ? vector : vector.yx;
    return 0.5 * (m.x + m.z) + root;
}

// The square of the greatest singular value q1 of S · F, where F undoes the foreshortening.
// `view` is the unit view vector in a frame of the surface with the normal as z, and `shape` is S in that frame.
// t is the unit direction of q1, and `tangent`, which is F t, projects onto it.
float view_curvature(vec3 view, mat2 shape, out vec2 t, out vec2 tangent) {
    float cos_theta = max(abs(view.z), GRAZING);
    vec2 stretch = view.xy / (cos_theta * (1.0 + cos_theta));
    mat2 q = shape + outerProduct(shape * view.xy, stretch);
    float squared = greater_eigenpair(vec3(dot(q[0], q[0]), dot(q[0], q[1]), dot(q[1], q[1])), t);
    tangent = t + stretch * dot(view.xy, t);
    return squared;
}

// q1 at a vertex, with the tangent in model space. With k1 factored out, nothing overflows at a grazing angle.
float vertex_view_curvature(vec3 v, vec3 n, vec3 e1, vec2 k, out vec3 tangent) {
    vec3 e2 = cross(n, e1);
    vec2 t, local;
    float squared = view_curvature(v * mat3(e1, e2, n), mat2(1.0, 0.0, 0.0, k.y / (abs(k.x) + 1e-15)), t, local);
    tangent = local.x * e1 + local.y * e2;
    return abs(k.x) * sqrt(squared);
}
