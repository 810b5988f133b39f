#version 330 core
// Lines from curvature evaluated at each pixel, for triangles that are much larger than a stroke is wide.
// A field's value over its gradient on the screen is the distance to its zero in pixels.

#include "equations.glsl"
#include "coverage.glsl"
#include "pens.glsl"

uniform float most_gain;

in vec4 view;
in float resolved;
in vec3 curvature;
in vec4 derivative;
#ifdef FROM_LIGHT
in vec3 to_light;
#else
#define to_light view.xyz
#endif
out vec4 coverage;

void ink(vec3 pen, float value, vec2 gradient, float opacity) {
    float pixels_away = abs(value) * inversesqrt(dot(gradient, gradient) + 1e-30);
    opacity = fade ? opacity : float(opacity > 0.0);
    coverage = max(coverage, channel_mask(pen.z) * opacity * covered(pen.x, pixels_away));
}

// The gradient on the screen of a value whose sign goes with an unsigned unit direction. Their product has no sign.
vec2 signed_gradient(float value, vec2 direction) {
    vec2 product = value * direction;
    return vec2(dot(dFdx(product), direction), dot(dFdy(product), direction));
}

// 0 where an unsigned direction jumps between neighbouring pixels, which would pass for a steep gradient.
float steady(vec2 direction) {
    vec2 doubled = vec2(direction.x * direction.x - 0.5, direction.x * direction.y);
    return clamp(2.0 - 10.0 * dot(fwidth(doubled), vec2(1.0)), 0.0, 1.0);
}

void main() {
    mat2 shape = mat2(curvature.xy, curvature.yz);
    vec3 v = normalize(to_light);
    coverage = vec4(0.0);
#ifdef APPARENT
    vec2 t;
    float squared, slope = apparent_slope(normalize(view.xyz), shape, derivative, view.w, t, squared);
    vec2 fall = signed_gradient(slope, t), ridge_strength = vec2(apparent_strength(squared, shape, most_gain));
    // At a maximum the slope falls along t.
    float crest = clamp(-5.0 * dot(fall, t) * inversesqrt(dot(fall, fall) + 1e-30) - 1.0, 0.0, 1.0);
    ink(apparent_pen, slope, fall, steady(t) * crest * extremum_opacity(ridge_strength, apparent_pen.y).x);
#endif
#ifdef SUGGESTIVE
    float radial = radial_curvature(v, shape), change = radial_derivative(v, shape, derivative), family = sign(change * v.z);
    vec3 suggestive_pen = family > 0.0 ? suggestive_contour_pen : suggestive_highlight_pen;
    vec2 margin = suggestive_margin(family, vec2(change), v.zz, suggestive_pen.y);
    float opacity = margin.x * v.z > 0.0 ? suggestive_opacity(margin, v.zz).x : 0.0;
    ink(suggestive_pen, radial, vec2(dFdx(radial), dFdy(radial)), opacity);
#endif
#ifdef PRINCIPAL
    float sum = curvature.x + curvature.z;
    vec2 e1;
    float sharpest = greater_eigenpair(sum < 0.0 ? -curvature : curvature, e1);
    float along = dot(v.xy, e1), strength = abs(practical_strength(vec2(sharpest, abs(sum) - sharpest), v.z));
    vec3 principal_pen = sum < 0.0 ? principal_valley_pen : principal_ridge_pen;
    ink(principal_pen, along, signed_gradient(along, e1), steady(e1) * extremum_opacity(vec2(strength), principal_pen.y).x);
#endif
    coverage = written(resolved > 0.999 ? coverage : vec4(0.0));
}
