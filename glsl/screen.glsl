// What a pass over the screen knows of its place, in texture coordinates.

// The size of one pixel.
uniform vec2 pixel;
#define here (gl_FragCoord.xy * pixel)
