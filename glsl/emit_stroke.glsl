// Turns a segment into one triangle that holds its whole stroke, since the core profile promises no wide lines.

uniform vec2 target_size;
// The pixels that a unit of length spans, where w = 1.
uniform float magnification;

// See stroke.frag.
flat out vec4 stroke_start;
flat out vec4 stroke_run;
flat out vec4 stroke_nib;

// The most pixels by which the triangle's tip outruns the stroke.
const float LONGEST_TIP = 200.0;

// Pixels and depth, for a point in clip space.
vec3 in_window(vec4 point) {
    return (0.5 + 0.5 * point.xyz / point.w) * vec3(target_size, 1.0);
}

// a and b are in clip space. `nib` is the half width, and the ink buffer's channel. `lift`, in model space, is is_seen's.
void emit_stroke(vec4 a, vec4 b, vec2 opacities, vec2 nib, vec2 lift) {
    vec2 ahead = vec2(a.z + a.w, b.z + b.w);
    if (ahead.x < 0.0 && ahead.y < 0.0) return;
    vec4 on_near_plane = mix(a, b, ahead.x / (ahead.x - ahead.y));
    vec4 start = vec4(in_window(ahead.x < 0.0 ? on_near_plane : a), opacities.x);
    vec4 run = vec4(in_window(ahead.y < 0.0 ? on_near_plane : b), opacities.y) - start;

    // The base touches the first cap, and the sides touch the second on their way to the tip.
    float span = length(run.xy), reach = nib.x + 0.5, beyond = 2.0 * reach + min(0.8 * span, LONGEST_TIP);
    float half_base = (span + reach + beyond) * reach * inversesqrt(beyond * beyond - reach * reach);
    vec2 along = span > 1e-4 ? run.xy / span : vec2(1.0, 0.0), across = vec2(-along.y, along.x);
    for (int corner = 0; corner < 3; corner++) {
        vec2 offset = corner == 2 ? along * (span + beyond) : across * (corner == 0 ? half_base : -half_base) - along * reach;
        gl_Position = vec4(2.0 * (start.xy + offset) / target_size - 1.0, 0.0, 1.0);
        stroke_start = start;
        stroke_run = run;
        stroke_nib = vec4(nib, lift * magnification / max(a.w, b.w));
        EmitVertex();
    }
    EndPrimitive();
}
