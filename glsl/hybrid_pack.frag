#version 330 core
// Rasterises q and t1 into eight bits a channel. Alpha marks the mesh.

in vec3 packed_curvature;
out vec4 colour;

void main() {
    colour = vec4(packed_curvature, 1.0);
}
