// The share of a pixel that a stroke covers, from the pixel's distance to its middle.
float covered(float half_width, float pixels_away) {
    return clamp(half_width + 0.5 - pixels_away, 0.0, min(2.0 * half_width, 1.0));
}

// 1 in this channel of the ink buffer, and 0 in the others.
vec4 channel_mask(float channel) {
    return vec4(lessThan(abs(vec4(0, 1, 2, 3) - channel), vec4(0.5)));
}
