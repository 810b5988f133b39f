#version 330 core
// The normal on the side that is seen, folded onto an octahedron, in sixteen bits a coordinate with the low byte first.
// src/render/software/raster.rs writes the same.

in vec3 smooth_normal;
out vec4 colour;

void main() {
    vec3 n = smooth_normal / (dot(abs(smooth_normal), vec3(1.0)) + 1e-20) * (gl_FrontFacing ? 1.0 : -1.0);
    vec2 folded = n.z < 0.0 ? (1.0 - abs(n.yx)) * (2.0 * step(0.0, n.xy) - 1.0) : n.xy;
    vec2 code = floor(32767.0 * folded + 32768.5), high = floor(code / 256.0);
    colour = vec4(code - 256.0 * high, high).xzyw / 255.0;
}
