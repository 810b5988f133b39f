// What every vertex shader of the mesh reads. Everything is in model space.

layout(location = POSITION) in vec3 position;
layout(location = NORMAL) in vec3 normal;
layout(location = FIRST_DIRECTION) in vec3 e1;
layout(location = CURVATURES) in vec2 k;
layout(location = DERIVATIVE) in vec4 c;

#include "view.glsl"
