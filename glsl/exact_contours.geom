#version 330 core
// The edges at which the mesh folds over: both triangles lie on one side of the plane through the edge and the eye.
// That holds however they are wound. An edge to pass over has its own start in place of the vertex across it.

layout(triangles_adjacency) in;
layout(triangle_strip, max_vertices = 9) out;

#include "emit_stroke.glsl"

// See emit_stroke.
uniform vec2 nib;
uniform bool two_sided;
uniform vec4 eye;
in vec4 place[];

bool folds(vec3 from, vec3 across, vec3 to, vec3 own) {
    // The nudge puts a triangle that is exactly edge-on, as in a plan or an elevation, on one side or the other.
    vec3 upright = cross(to - from, eye.xyz + vec3(1.0e-4, 1.7e-4, 2.3e-4) - eye.w * from);
    // Unless its back shows, the surface hides a concave fold.
    bool convex = dot(cross(to - from, own - from), across - from) <= 0.0;
    return dot(upright, own - from) * dot(upright, across - from) > 0.0 && (convex || two_sided);
}

void main() {
    bvec3 left = bvec3(
        folds(place[0].xyz, place[1].xyz, place[2].xyz, place[4].xyz),
        folds(place[2].xyz, place[3].xyz, place[4].xyz, place[0].xyz),
        folds(place[4].xyz, place[5].xyz, place[0].xyz, place[2].xyz));
    vec4 a = gl_in[0].gl_Position, b = gl_in[2].gl_Position, c = gl_in[4].gl_Position;
    while (any(left)) {
        emit_stroke(left.x ? a : left.y ? b : c, left.x ? b : left.y ? c : a, vec2(1.0), nib, vec2(0.0));
        left = bvec3(false, left.x && left.y, (left.x || left.y) && left.z);
    }
}
