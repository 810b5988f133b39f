// View-dependent curvature from a picture of normals and depths alone. It is by definition the derivative of the normal
// across the picture, so q1 and t1 are the greater singular value of that 3×2 Jacobian, and its direction.

#include "screen.glsl"
#include "view_curvature.glsl"

uniform sampler2D normals;
uniform sampler2D depths;
// How much the depth changes over a distance along the view as long as a pixel is wide: x + y · depth.
uniform vec2 pixel_depth_line;
// The pixels to either side across which differences are taken.
uniform float reach;

// A surface steeper than this between two samples is taken for two surfaces.
const float STEEPEST = 6.0;

float depth_at(vec2 offset) {
    return textureLod(depths, here + offset * pixel, 0.0).r;
}

vec3 normal_at(vec2 offset) {
    vec4 bytes = 255.0 * textureLod(normals, here + offset * pixel, 0.0);
    vec2 folded = (bytes.xz + 256.0 * bytes.yw - 32768.0) / 32767.0;
    float z = 1.0 - abs(folded.x) - abs(folded.y);
    return normalize(vec3(folded + min(z, 0.0) * (2.0 * step(0.0, folded) - 1.0), z));
}

// Ahead by `run`, and back: 1 where the surface runs on that far, and 0 across a jump in depth.
vec2 joined(vec2 run, float depth) {
    vec2 beside = vec2(depth_at(run), depth_at(-run));
    float most = STEEPEST * length(run) * (pixel_depth_line.x + pixel_depth_line.y * depth);
    return vec2(lessThan(abs(beside - depth), vec2(most))) * vec2(lessThan(beside, vec2(1.0)));
}

// The change of the normal for each `run`. It is one-sided beside a jump, which is a contour and no curvature.
vec3 difference(vec2 run, float depth, vec3 own) {
    vec2 sides = joined(run, depth);
    return (sides.x * (normal_at(run) - own) + sides.y * (own - normal_at(-run))) / max(sides.x + sides.y, 1.0);
}

// The change of the normal for each pixel along x and y. The diagonals even out the facets.
mat2x3 jacobian(float depth, vec3 own) {
    vec3 rising = difference(vec2(reach), depth, own), falling = difference(vec2(reach, -reach), depth, own);
    vec3 along_x = difference(vec2(reach, 0.0), depth, own), along_y = difference(vec2(0.0, reach), depth, own);
    return mat2x3(2.0 * along_x + rising + falling, 2.0 * along_y + rising - falling) / (4.0 * reach);
}

// In radians a pixel.
float greatest_change(mat2x3 change, out vec2 t1) {
    // The eigenvector is found for entries that are not tiny.
    mat2 squares = 1e6 * transpose(change) * change;
    return 1e-3 * sqrt(greater_eigenpair(vec3(squares[0][0], squares[0][1], squares[1][1]), t1));
}
