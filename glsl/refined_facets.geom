#version 330 core
// Strokes the lines that cross one triangle, by the rules of src/lines/.
//
// Points are barycentric, and a corner is the vector that is 1 there. For a corner, .zxy is the next and .yzx the last.

layout(triangles) in;
layout(triangle_strip, max_vertices = 21) out;

#include "emit_stroke.glsl"
#include "equations.glsl"
#include "pens.glsl"

uniform bool two_sided;
// Where cos θ is less than this, the surface is sure to be hidden.
uniform float least_cos;
uniform float highest_lift;
uniform float feature_size;

in vec4 place[];
in vec2 facing[];
in vec4 apparent[];
in vec3 radial[];
in vec4 principal[];
in vec2 alignment[];

#define CORNERS(field, part) vec3(field[0].part, field[1].part, field[2].part)
#define COLUMNS(field) mat3(field[0].xyz, field[1].xyz, field[2].xyz)

// Where a field, whose sign at `corner` is opposite to that at the others, is zero on the edges into and out of it.
mat2x3 around(vec3 corner, vec3 field) {
    float own = dot(field, corner);
    return mat2x3(
        mix(corner, corner.yzx, own / (own - dot(field, corner.yzx))),
        mix(corner, corner.zxy, own / (own - dot(field, corner.zxy))));
}

// The two zeros of a field. False if it keeps its sign; zero counts as negative.
bool zeros(vec3 field, out mat2x3 ends) {
    vec3 positive = vec3(greaterThan(field, vec3(0.0)));
    float count = positive.x + positive.y + positive.z;
    ends = around(count == 1.0 ? positive : 1.0 - positive, field);
    return count == 1.0 || count == 2.0;
}

// Cuts off the part where a margin, given at the two ends, is negative. False if that is all.
bool trim(inout mat2x3 ends, vec2 margins) {
    vec3 cut = mix(ends[0], ends[1], margins.x / (margins.x - margins.y));
    ends = mat2x3(margins.x > 0.0 ? ends[0] : cut, margins.y > 0.0 ? ends[1] : cut);
    return max(margins.x, margins.y) > 0.0;
}

struct Line {
    bool pending;
    bool is_contour;
    vec2 nib;
    mat2x3 ends;
    vec2 opacities;
};

Line found(bool passes, vec3 pen, mat2x3 ends, vec2 opacities) {
    return Line(passes && pen.x > 0.0 && opacities.x + opacities.y > 0.0, false, pen.xz, ends, opacities);
}

// Makes `offered` the next line, unless there is one already. True if it must wait.
bool offer(inout Line next, inout Line offered) {
    bool taken = next.pending;
    next = taken ? next : offered;
    offered.pending = offered.pending && taken;
    return offered.pending;
}

#ifdef APPARENT
// A corner is flat if q1² is less than this.
const float FLAT = 1e-10;

// At a flat corner, as beside a bevel, q1 has a kink and no derivative. Its gradient over the triangle stands in.
mat3 uphill_vectors() {
    mat3 own = COLUMNS(apparent), corners = COLUMNS(place);
    vec3 q1 = sqrt(CORNERS(apparent, w)), plane = cross(corners[1] - corners[0], corners[2] - corners[0]);
    vec3 gradient = cross(plane, corners * (q1.yzx - q1.zxy)) * (feature_size / (dot(plane, plane) + 1e-36));
    vec3 cosines = abs(CORNERS(facing, x)), scales = cosines * cosines * cosines;
    return mat3(
        apparent[0].w < FLAT ? gradient * scales.x : own[0],
        apparent[1].w < FLAT ? gradient * scales.y : own[1],
        apparent[2].w < FLAT ? gradient * scales.z : own[2]);
}

// The segment that cuts off a corner: between its two edges, or from the first to the centroid if all three are crossed.
Line apparent_ridge(bool passes, mat3 uphill, vec3 corner, bool forks) {
    mat3 corners = COLUMNS(place);
    mat2x3 ends = around(corner, (2.0 * corner - 1.0) * vec3(length(uphill[0]), length(uphill[1]), length(uphill[2])));
    ends[1] = forks ? vec3(1.0 / 3.0) : ends[1];
    passes = passes && is_maximum(corners, uphill, corner, corners * (ends[1] - ends[0]));
    return found(passes, apparent_pen, ends, extremum_opacity(CORNERS(apparent, w) * ends, apparent_pen.y));
}
#endif

#ifdef SUGGESTIVE
// The part of a segment of R = 0 that passes one family's test. cos θ has the sign of `side` all along it.
Line suggestive(bool passes, mat2x3 ends, float side, float family, vec3 pen) {
    vec3 cosines = CORNERS(radial, x), derivatives = CORNERS(radial, z);
    passes = trim(ends, side * suggestive_margin(family, derivatives * ends, cosines * ends, pen.y)) && passes;
    vec2 margins = suggestive_margin(family, derivatives * ends, cosines * ends, pen.y);
    return found(passes, pen, ends, suggestive_opacity(margins, cosines * ends));
}
#endif

#ifdef PRINCIPAL
Line principal_highlight(bool passes, bool front) {
    // Each e1 flips to agree with that of the sharpest corner. Near an umbilic, e1 and e2 may swap within the triangle.
    mat3 directions = COLUMNS(principal);
    vec3 k1 = CORNERS(principal, w), sharpness = abs(k1);
    vec3 sharpest = sharpness.x >= max(sharpness.y, sharpness.z) ? directions[0] : sharpness.y >= sharpness.z ? directions[1] : directions[2];
    vec3 agreements = sharpest * directions;
    mat2x3 ends;
    passes = zeros(sign(agreements) * CORNERS(alignment, x), ends) && passes && all(greaterThanEqual(abs(agreements), vec3(sqrt(0.5))));
    bool convex = all(greaterThanEqual(k1, vec3(0.0))), concave = all(lessThanEqual(k1, vec3(0.0)));
    // Seen from behind, a valley is a ridge.
    vec3 pen = convex == front ? principal_ridge_pen : principal_valley_pen;
    return found(passes && (convex || concave), pen, ends, extremum_opacity(abs(CORNERS(alignment, y) * ends), pen.y));
}
#endif

// Where the surface turns away, its smooth outline may lie on a facet that its neighbours hide. They stand in front of
// it by up to twice the facet's extent across the line.
float lift(mat2x3 ends) {
    mat3 corners = COLUMNS(place);
    vec3 start = corners * ends[0], run = corners * ends[1] - start;
    mat3 areas = mat3(cross(corners[0] - start, run), cross(corners[1] - start, run), cross(corners[2] - start, run));
    float most = max(dot(areas[0], areas[0]), max(dot(areas[1], areas[1]), dot(areas[2], areas[2])));
    return min(2.0 * sqrt(most / (dot(run, run) + 1e-30)), highest_lift);
}

void main() {
    vec3 cosines = CORNERS(facing, x);
    float most_cos = max(cosines.x, max(cosines.y, cosines.z)), lowest_cos = min(cosines.x, min(cosines.y, cosines.z));
    bool front = most_cos > 0.0, grazing = lowest_cos < EDGE_ON && most_cos > -EDGE_ON;
    bool stroked = abs(dot(CORNERS(place, w), vec3(1.0))) < 2.5;
    mat2x3 ends;
#ifdef APPARENT
    mat3 uphill = uphill_vectors();
    vec3 crossed = vec3(opposed(uphill));
    float crossings = stroked && most_cos > least_cos ? crossed.x + crossed.y + crossed.z : 0.0;
    bool forks = crossings == 3.0;
    vec3 corner = forks ? vec3(1.0, 0.0, 0.0) : crossed * crossed.zxy;
    float ridges_left = forks ? 3.0 : float(crossings == 2.0);
#endif
#ifdef CONTOURS
    bool turns = zeros(cosines, ends);
    // From the back of a surface, its concave contours are the ones that show.
    turns = trim(ends, two_sided ? vec2(1.0) : CORNERS(facing, y) * ends) && turns;
    Line contour = found(turns, contour_pen, ends, vec2(1.0));
    contour.is_contour = true;
#endif
#ifdef SUGGESTIVE
    bool inflects = zeros(CORNERS(radial, y), ends) && stroked && (front || two_sided);
    // Of a segment that crosses the contour, only the part on the front is drawn.
    vec2 at_ends = CORNERS(radial, x) * ends;
    float side = max(at_ends.x, at_ends.y) > 0.0 ? 1.0 : -1.0;
    trim(ends, side * at_ends);
    Line suggestive_contour = suggestive(inflects, ends, side, 1.0, suggestive_contour_pen);
    Line suggestive_highlight = suggestive(inflects, ends, side, -1.0, suggestive_highlight_pen);
#endif
#ifdef PRINCIPAL
    Line highlight = principal_highlight(stroked && (front || two_sided), front);
#endif

    // A software driver runs every branch, so one that emits is shared by all families.
    bool more;
    do {
        Line next = Line(false, false, vec2(0.0), mat2x3(0.0), vec2(0.0));
        more = false;
#ifdef APPARENT
        next = apparent_ridge(ridges_left > 0.0, uphill, corner, forks);
        corner = corner.zxy;
        more = --ridges_left > 0.0;
#endif
#ifdef CONTOURS
        more = offer(next, contour) || more;
#endif
#ifdef SUGGESTIVE
        more = offer(next, suggestive_contour) || more;
        more = offer(next, suggestive_highlight) || more;
#endif
#ifdef PRINCIPAL
        more = offer(next, highlight) || more;
#endif
        if (next.pending) {
            mat3x4 clip = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position);
            vec2 opacities = fade ? next.opacities : vec2(1.0);
            vec2 lifts = lift(next.ends) * vec2(next.is_contour, grazing && !next.is_contour);
            emit_stroke(clip * next.ends[0], clip * next.ends[1], opacities, next.nib, lifts);
        }
    } while (more);
}
