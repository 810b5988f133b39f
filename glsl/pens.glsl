// The refined method's pens. APPARENT, SUGGESTIVE, PRINCIPAL and CONTOURS switch their families on.
// Each is a half width, a threshold, and the ink buffer's channel for its colour. One of no width draws nothing.

uniform vec3 apparent_pen;
uniform vec3 suggestive_contour_pen;
uniform vec3 suggestive_highlight_pen;
uniform vec3 principal_ridge_pen;
uniform vec3 principal_valley_pen;
uniform vec3 contour_pen;
uniform bool fade;

// The opacity of an extremum line.
vec2 above(vec2 strengths, float threshold) {
    return clamp((strengths - threshold) / (strengths + 1e-20), 0.0, 1.0);
}

// The opacity of a suggestive line, from the margin by which D passes its test.
vec2 suggestive_opacity(vec2 margins, vec2 cosines) {
    return max(margins, 0.0) / (abs(margins) + SUGGESTIVE_FADE * abs(cosines) + 1e-20);
}
