#version 330 core
// The ends of the mesh's edges, or of segments that the CPU has found.

#include "view.glsl"

// The position, then the opacity. The mesh gives only three numbers, which leaves that at 1.
layout(location = POSITION) in vec4 end;
out vec4 place;

void main() {
    gl_Position = model_to_clip * vec4(end.xyz, 1.0);
    place = end;
}
