// View-dependent curvature: Judd, Durand and Adelson, "Apparent Ridges for Line Drawing" (2007).
// src/lines/apparent.rs has the same functions.

// The greater eigenvalue of a symmetric 2×2 matrix, and its unit eigenvector.
float greater_eigenpair(float uu, float uv, float vv, out vec2 vector) {
    float half_gap = 0.5 * (uu - vv);
    float root = sqrt(half_gap * half_gap + uv * uv);
    vector = normalize(vec2(abs(half_gap) + root + 1e-15, uv));
    vector = half_gap >= 0.0 ? vector : vector.yx;
    return 0.5 * (uu + vv) + root;
}

// The greatest singular value q1 of diag(k) · F, where F undoes the foreshortening along the unit view vector v.
// `tangent` projects onto its direction t1, and is not of unit length.
float view_curvature(vec3 v, vec3 n, vec3 e1, vec2 k, out vec3 tangent) {
    vec3 e2 = cross(n, e1);
    vec2 w = vec2(dot(v, e1), dot(v, e2));
    float cos_theta = max(abs(dot(v, n)), GRAZING);
    vec2 stretch = w / (cos_theta * (1.0 + cos_theta));
    float xx = 1.0 + stretch.x * w.x, xy = stretch.x * w.y, yy = 1.0 + stretch.y * w.y;
    // With k1² factored out, nothing overflows at a grazing angle.
    float ratio = k.y * k.y / (k.x * k.x + 1e-30);
    vec2 t;
    float squared = greater_eigenpair(xx * xx + ratio * xy * xy, xy * (xx + ratio * yy), xy * xy + ratio * yy * yy, t);
    t += stretch * dot(w, t);
    tangent = t.x * e1 + t.y * e2;
    return abs(k.x) * sqrt(squared);
}
