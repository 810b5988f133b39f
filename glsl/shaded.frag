#version 330 core
// The surface's colour, times a ramp of n·l.

uniform vec4 surface_colour;
uniform vec3 ramp_slope;
uniform vec3 ramp_offset;
uniform float ramp_floor;
uniform bool ramp_gamma;

in float lit;
out vec4 colour;

#ifdef MAP_CURVATURE
in vec2 curvatures;

// Hue gives the shape, from red on a cap through green on a saddle to blue in a cup. Flat surface is white.
vec3 curvature_colour(vec2 k) {
    float shape = atan(abs(k.x - k.y) + 1e-12, k.x + k.y) / radians(180.0);
    vec3 hue = clamp(2.0 - abs(4.0 * shape - vec3(0.0, 2.0, 4.0)), 0.0, 1.0);
    float bend = 8.0 * length(k);
    return mix(vec3(1.0), 0.9 * hue, bend / (1.0 + bend));
}
#endif
#ifdef MAP_VIEW_CURVATURE
in float brightness;
#endif

void main() {
    float side = gl_FrontFacing ? 1.0 : -1.0;
    vec3 tone = clamp(ramp_slope * side * lit + ramp_offset, ramp_floor, 1.0);
    tone = ramp_gamma ? sqrt(tone) : tone;
#ifdef MAP_CURVATURE
    tone *= curvature_colour(side * curvatures);
#endif
#ifdef MAP_VIEW_CURVATURE
    tone *= brightness;
#endif
    colour = surface_colour * vec4(tone, 1.0);
}
