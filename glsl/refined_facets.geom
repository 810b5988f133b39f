#version 330 core
// Strokes the lines that cross one triangle, by the rules of src/lines/. A stroke is wider than such a triangle, and
// half of a contour's lies off the mesh, so the mesh's own fragments could not draw it.

layout(triangles) in;
layout(triangle_strip, max_vertices = 12) out;

#include "emit_stroke.glsl"
#include "pens.glsl"

uniform bool two_sided;
// Where cos θ is less than this, the surface is sure to be hidden.
uniform float least_cos;

in vec3 place[];
in vec2 facing[];
in vec4 apparent[];
in float radial_derivative[];
#ifdef FROM_LIGHT
in vec2 lighting[];
#else
#define lighting facing
#endif
in vec4 principal[];
in float along_e1[];

#define CORNERS(field, part) vec3(field[0].part, field[1].part, field[2].part)

// The two zeros of a field, as barycentric columns. The corner that they cut off is 1 in `lone`.
// False if the field keeps its sign.
bool zeros(vec3 field, out mat2x3 ends, out vec3 lone) {
    vec3 positive = vec3(greaterThan(field, vec3(0.0)));
    float count = positive.x + positive.y + positive.z;
    lone = count == 1.0 ? positive : 1.0 - positive;
    float own = dot(field, lone);
    ends[0] = mix(lone, lone.zxy, own / (own - dot(field, lone.zxy)));
    ends[1] = mix(lone, lone.yzx, own / (own - dot(field, lone.yzx)));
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
    vec3 pen;
    mat2x3 ends;
    vec2 opacities;
};

Line found(bool passes, vec3 pen, mat2x3 ends, vec2 opacities) {
    return Line(passes && pen.x > 0.0 && opacities.x + opacities.y > 0.0, pen, ends, opacities);
}

// Makes `offered` the next line, unless there is one already. True if it must wait.
bool offer(inout Line next, inout Line offered) {
    bool taken = next.pending;
    next = taken ? next : offered;
    offered.pending = offered.pending && taken;
    return offered.pending;
}

void main() {
    float most_cos = max(facing[0].x, max(facing[1].x, facing[2].x));
    bool front = most_cos > 0.0;
    mat2x3 ends;
    vec3 lone;
#ifdef APPARENT
    // Two edges are crossed where one corner's uphill vector opposes both others.
    mat3 uphill = mat3(apparent[0].xyz, apparent[1].xyz, apparent[2].xyz);
    vec3 agreements = vec3(dot(uphill[1], uphill[2]), dot(uphill[2], uphill[0]), dot(uphill[0], uphill[1]));
    vec3 slopes = vec3(length(uphill[0]), length(uphill[1]), length(uphill[2]));
    bool opposed = zeros(mix(-slopes, slopes, greaterThan(agreements, vec3(0.0))), ends, lone) && dot(agreements, lone) > 0.0;
    // It is a maximum if q1 rises towards the segment from both sides.
    mat3 corners = mat3(place[0], place[1], place[2]);
    vec3 plane = cross(corners[1] - corners[0], corners[2] - corners[0]);
    vec3 rises = (1.0 - 2.0 * lone) * (cross(plane, corners * (ends[1] - ends[0])) * uphill);
    bool crest = all(greaterThan(rises, vec3(0.0)));
    Line ridge = found(opposed && crest && most_cos > least_cos, apparent_pen, ends, above(CORNERS(apparent, w) * ends, apparent_pen.y));
#endif
#ifdef CONTOURS
    bool turns = zeros(CORNERS(facing, x), ends, lone);
    // From the back of a surface, its concave contours are the ones that show.
    turns = trim(ends, two_sided ? vec2(1.0) : CORNERS(facing, y) * ends) && turns;
    Line contour = found(turns, contour_pen, ends, vec2(1.0));
#endif
#ifdef SUGGESTIVE
    bool inflects = zeros(CORNERS(lighting, y), ends, lone) && (front || two_sided);
    vec3 derivatives = vec3(radial_derivative[0], radial_derivative[1], radial_derivative[2]), cosines = CORNERS(lighting, x);
    // The test is reversed on back faces; where the segment lies in both families, the stronger one has it.
    vec2 sides = sign(cosines * ends);
    float family = dot(derivatives * ends, sides) > 0.0 ? 1.0 : -1.0;
    vec3 suggestive_pen = family > 0.0 ? suggestive_contour_pen : suggestive_highlight_pen;
    vec3 margins = (family * derivatives - suggestive_pen.y * cosines) * (dot(cosines * ends, vec2(1.0)) < 0.0 ? -1.0 : 1.0);
    inflects = trim(ends, margins * ends) && inflects;
    Line inflection = found(inflects, suggestive_pen, ends, suggestive_opacity(margins * ends, cosines * ends));
#endif
#ifdef PRINCIPAL
    vec3 strengths = CORNERS(principal, w), magnitudes = abs(strengths);
    mat3 directions = mat3(principal[0].xyz, principal[1].xyz, principal[2].xyz);
    vec3 strongest = magnitudes.x >= max(magnitudes.y, magnitudes.z) ? directions[0] : magnitudes.y >= magnitudes.z ? directions[1] : directions[2];
    vec3 alignments = strongest * directions;
    bool aligned = zeros(sign(alignments) * vec3(along_e1[0], along_e1[1], along_e1[2]), ends, lone);
    // Near an umbilic, e1 and e2 may swap within the triangle.
    aligned = aligned && all(greaterThan(abs(alignments), vec3(sqrt(0.5)))) && (front || two_sided);
    bool convex = all(greaterThanEqual(strengths, vec3(0.0))), concave = all(lessThanEqual(strengths, vec3(0.0)));
    // Seen from behind, a valley is a ridge.
    vec3 principal_pen = convex == front ? principal_ridge_pen : principal_valley_pen;
    Line highlight = found(aligned && (convex || concave), principal_pen, ends, above(magnitudes * ends, principal_pen.y));
#endif

    // A software driver runs every branch, so one that emits is shared by all families.
    bool more;
    do {
        Line next = Line(false, vec3(0.0), mat2x3(0.0), vec2(0.0));
        more = false;
#ifdef APPARENT
        more = offer(next, ridge) || more;
#endif
#ifdef CONTOURS
        more = offer(next, contour) || more;
#endif
#ifdef SUGGESTIVE
        more = offer(next, inflection) || more;
#endif
#ifdef PRINCIPAL
        more = offer(next, highlight) || more;
#endif
        mat3x4 clip = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position);
        if (next.pending) emit_stroke(clip * next.ends[0], clip * next.ends[1], fade ? next.opacities : vec2(1.0), next.pen.xz);
    } while (more);
}
