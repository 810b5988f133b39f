#version 330 core
// Lines by abstracted shading (Lee et al. 2007). A quadric is fitted to nine samples of the blurred picture, and again
// after a step towards its ridge or valley. The pixel is on a line if that is near, and curved enough.

#include "screen.glsl"

// n·l, blurred. Off the mesh it is negated, and tends to −1: a bright ground makes a valley of the outline.
uniform sampler2D intensities;
// The distance between samples, in pixels. It is the unit of length below.
uniform float half_width;
// The least curvature of a line.
uniform float contrast;
uniform bool fade;
// The ink buffer's channels for the two kinds of line.
uniform vec4 valley_channel;
uniform vec4 ridge_channel;
out vec4 coverage;

struct Fit {
    // The greater principal curvature, which is positive in a valley.
    float curvature;
    // To the nearest point of the ridge or valley.
    vec2 step;
    bool on_mesh;
};

float texel(vec2 centre) {
    return textureLod(intensities, centre * pixel, 0.0).r;
}

float intensity_at(vec2 offset, inout bool on_mesh) {
    vec2 shift = offset * half_width, corner = gl_FragCoord.xy + floor(shift), t = fract(shift);
    vec4 around = vec4(texel(corner), texel(corner + vec2(1, 0)), texel(corner + vec2(0, 1)), texel(corner + 1.0));
    on_mesh = on_mesh && around.x >= 0.0;
    vec2 rows = mix(abs(around.xz), abs(around.yw), t.x);
    return mix(rows.x, rows.y, t.y);
}

// On a square of samples, least squares comes down to sums with fixed weights.
Fit fit_at(vec2 centre) {
    bool on_mesh = true;
    vec2 gradient = vec2(0.0);
    vec3 hessian = vec3(0.0);
    for (float y = -1.0; y <= 1.0; y++) {
        for (float x = -1.0; x <= 1.0; x++) {
            float intensity = intensity_at(centre + vec2(x, y), on_mesh);
            gradient += intensity * vec2(x, y) / 6.0;
            hessian += intensity * vec3(x * x - 2.0 / 3.0, x * y / 4.0, y * y - 2.0 / 3.0);
        }
    }
    float mean = 0.5 * (hessian.x + hessian.z), side = mean < 0.0 ? -1.0 : 1.0;
    vec2 skew = side * vec2(0.5 * (hessian.x - hessian.z), hessian.y);
    float spread = length(skew) + 1e-9, curvature = mean + side * spread;
    vec2 across = normalize(skew.x > 0.0 ? vec2(spread + skew.x, skew.y) : vec2(skew.y, spread - skew.x));
    return Fit(curvature, -across * dot(gradient, across) / curvature, on_mesh);
}

void main() {
    Fit first = fit_at(vec2(0.0));
    if (abs(first.curvature) < 0.25 * contrast || length(first.step) > 3.0) discard;
    vec2 moved = first.step / max(length(first.step), 1.0);
    Fit second = fit_at(moved);
    // The steep flank of a line fits a quadric too, but the second fit is then as far off as the first.
    if (first.curvature * second.curvature <= 0.0) discard;
    float converged = 1.0 - smoothstep(0.3, 0.7, length(second.step));
    float strength = abs(second.curvature);
    float opacity = fade ? smoothstep(0.5 * contrast, 2.0 * contrast + 1e-6, strength) : step(contrast + 1e-6, strength);
    float near = clamp((0.65 - length(moved + second.step)) * half_width + 0.5, 0.0, 1.0);
    // The bright ground bends the picture around the outline, which must make no lines of its own.
    vec4 valley = valley_channel * float(texel(gl_FragCoord.xy + floor(moved * half_width + 0.5)) >= 0.0);
    coverage = opacity * converged * near * (second.curvature > 0.0 ? valley : ridge_channel * float(second.on_mesh));
}
