// Draws segments between the elements of a buffer, as strokes or, with TUBES, as tubes.

#include "layer.glsl"
#include "color.glsl"

// Values are interpolated and then mapped, so that every colour of a line is one of the map's.
#ifdef MAP
#define SHADED
#define END_COLOR(index) color_sample(index, ivec2(0))
#else
#define END_COLOR(index) color_of(index)
#endif
#ifdef TUBES
#include "tube.glsl"
#else
#include "stroke.glsl"
#endif

#ifdef VERTEX
uniform POSITIONS positions;
uniform int count, strip;
#ifdef INDICES
uniform INDICES indices;
#endif

ivec2 ends_of(int segment) {
#ifdef INDICES
    return ivec2(texelFetch(indices, 2 * segment).r, texelFetch(indices, 2 * segment + 1).r);
#else
    return ivec2(0, 1) + segment / (strip - 1) * strip + segment % (strip - 1);
#endif
}

bool in_range(ivec2 pair) { return min(pair.x, pair.y) >= 0 && max(pair.x, pair.y) < count; }

vec3 place_at(int index) { return place_of(vec3(texelFetch(positions, index).xyz)); }

#ifdef TUBES
#include "radius.glsl"

uniform int segments;

vec4 ball_of(int index) { return ball_at(place_at(index), radius_of(index)); }

// A curve that a kernel closes may miss its start by rounding.
bool coincide(vec4 a, vec4 b) { return distance(a, b) <= 0.001 * b.w; }

// Returns the ball that the tube goes on to from the ball at one end of a segment: backwards if way is -1, and
// forwards if it is 1. It goes on if the next segment starts where this one ends, or if a strip closes there.
// A few segments of no length are passed over.
vec4 ball_beyond(int segment, int way, vec4 end) {
    int strip_start = 0, strip_end = segments;
    if (strip > 2) {
        strip_start = segment / (strip - 1) * (strip - 1);
        strip_end = min(strip_start + strip - 1, segments);
    }
    int other = segment;
    for (int passed = 0; passed < 4; passed++) {
        other += way;
        if (other < strip_start) other = strip_end - 1;
        if (other >= strip_end) other = strip_start;
        ivec2 pair = way > 0 ? ends_of(other) : ends_of(other).yx;
        if (other == segment || !in_range(pair) || !coincide(ball_of(pair.x), end)) break;
        vec4 beyond = ball_of(pair.y);
        if (beyond != end) return beyond;
    }
    return NO_BALL;
}

void draw(int segment, ivec2 pair) {
    vec4 from = ball_of(pair.x), to = ball_of(pair.y), before = ball_beyond(segment, -1, from), after = ball_beyond(segment, 1, to);
    if (from == to && (strip > 2 || max(before.w, after.w) >= 0.0)) return; // Its neighbours hold all of it.
    tube(before, from, to, after, END_COLOR(pair.x), END_COLOR(pair.y));
}
#else
void draw(int segment, ivec2 pair) { stroke(place_at(pair.x), place_at(pair.y), END_COLOR(pair.x), END_COLOR(pair.y)); }
#endif

void main() {
    int segment = gl_VertexID / 6;
    ivec2 pair = ends_of(segment);
    gl_Position = NOWHERE;
    if (in_range(pair)) draw(segment, pair);
}
#endif
