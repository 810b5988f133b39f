// Turns a segment in clip space into the one triangle that holds its stroke. src/render/strokes.rs does the same.

uniform vec2 target_size;
noperspective out vec4 stroke;
flat out vec2 nib;

// `with_nib` is the half width, and the ink buffer's channel.
void emit_stroke(vec4 a, vec4 b, vec2 opacities, vec2 with_nib) {
    float reach = with_nib.x + 0.5;
    vec2 ahead = vec2(a.z + a.w, b.z + b.w);
    if (ahead.x < 0.0 && ahead.y < 0.0) return;
    vec4 on_near_plane = mix(a, b, ahead.x / (ahead.x - ahead.y));
    a = ahead.x < 0.0 ? on_near_plane : a;
    b = ahead.y < 0.0 ? on_near_plane : b;

    vec3 from = a.xyz / a.w, to = b.xyz / b.w, middle = 0.5 * (from + to);
    vec2 run = 0.5 * target_size * (to - from).xy;
    float span = length(run);
    vec2 direction = span > 1e-4 ? run / span : vec2(1.0, 0.0);
    float base = 0.5 * span + reach, beyond = 2.0 * reach + min(0.8 * span, LONGEST_TIP);
    float half_base = (span + reach + beyond) * reach * inversesqrt(beyond * beyond - reach * reach);
    vec2 to_device = 2.0 / target_size;
    for (int corner = 0; corner < 3; corner++) {
        vec2 local = corner == 2 ? vec2(0.5 * span + beyond, 0.0) : vec2(-base, corner == 0 ? half_base : -half_base);
        vec2 offset = direction * local.x + vec2(-direction.y, direction.x) * local.y;
        float share = 0.5 * local.x / base;
        gl_Position = vec4(middle.xy + offset * to_device, middle.z + share * (to.z - from.z), 1.0);
        stroke = vec4(local, 0.5 * span, mix(opacities.x, opacities.y, 0.5 + share));
        nib = with_nib;
        EmitVertex();
    }
    EndPrimitive();
}
