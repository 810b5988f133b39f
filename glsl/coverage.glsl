// The share of a pixel that a stroke covers, from the pixel's distance to its middle.
float covered(float half_width, float pixels_away) {
    return clamp(half_width + 0.5 - pixels_away, 0.0, min(2.0 * half_width, 1.0));
}

// `channel_mask` is 1 in a paint's channel of the ink buffer, and 0 in the others. With ON_WHITE there is no such
// buffer: all ink is black, and `written` makes it the picture itself.
#ifdef ON_WHITE
#define channel_mask(channel) vec4(1.0, 1.0, 1.0, 0.0)
#define written(coverage) (1.0 - (coverage))
#else
#define channel_mask(channel) vec4(lessThan(abs(vec4(0, 1, 2, 3) - (channel)), vec4(0.5)))
#define written(coverage) (coverage)
#endif
