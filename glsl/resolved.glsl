// Shares the triangles between the refined method's two passes. A triangle's own fragments draw its lines if it is
// resolved at all three corners, from the same side. Otherwise the geometry shader strokes them.

// The least height of the triangles around the vertex, in model space.
layout(location = NARROWEST) in float narrowest;
// A triangle narrower than this on the screen, for each unit of w, would cut its own lines short.
uniform float least_width;

// 1 if every triangle at the vertex is wide on the screen and faces the eye, −1 if they face away, and otherwise 0.
float resolved_side(float cos_theta, float w) {
    return narrowest * abs(cos_theta) > least_width * abs(w) ? sign(cos_theta) : 0.0;
}
