// The view. A viewpoint is homogeneous: w is 1 for a point, and 0 for a direction.

uniform mat4 model_to_clip;
uniform vec2 target_size;
uniform vec4 eye;
uniform vec4 light;

vec3 towards(vec4 viewpoint, vec3 point) {
    return normalize(viewpoint.xyz - viewpoint.w * point);
}

// The inverse of the distance from a point to a viewpoint.
float parallax(vec4 viewpoint, vec3 point) {
    return viewpoint.w / length(viewpoint.xyz - viewpoint.w * point);
}

// The unit direction, in pixels, that a tangent at a point in clip space takes on the screen.
vec2 on_screen(vec4 point, vec3 tangent) {
    vec4 run = model_to_clip * vec4(tangent, 0.0);
    vec2 direction = (run.xy * point.w - point.xy * run.w) * target_size;
    return direction * inversesqrt(dot(direction, direction) + 1e-30);
}
