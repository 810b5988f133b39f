// Half a stroke's width in model space, for each unit of w.
uniform float lift;

// A point in clip space, moved towards the eye. That changes only its depth, and keeps a stroke clear of the facets
// beside a valley.
vec4 lifted(vec3 point) {
    float height = min(lift * (model_to_clip * vec4(point, 1.0)).w, HIGHEST_LIFT);
    return model_to_clip * vec4(point + height * towards(eye, point), 1.0);
}
