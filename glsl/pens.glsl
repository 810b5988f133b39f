// The refined method's pens. APPARENT, SUGGESTIVE, PRINCIPAL and CONTOURS switch their families on.
// Each is a half width, a threshold, and the ink buffer's channel for its colour. One of no width draws nothing.

uniform vec3 apparent_pen;
uniform vec3 suggestive_contour_pen;
uniform vec3 suggestive_highlight_pen;
uniform vec3 principal_ridge_pen;
uniform vec3 principal_valley_pen;
uniform vec3 contour_pen;
uniform bool fade;
