// Draws antialiased lines over the finished picture, in sRGB. Each instance is one segment, in device pixels.
//
// A pixel belongs to a segment only if neither neighbour is nearer. So joins are round, and nothing along
// a line is blended twice, however short its segments are.

#ifdef VERTEX
uniform vec2 window;
layout(location = 0) in vec4 own;        // These are the segment's start and end.
layout(location = 1) in vec4 neighbours; // These are the points before and after it, or its own ends at those of the line.
layout(location = 2) in vec4 paint;
layout(location = 3) in vec4 pen; // Its x is half the width.
flat out vec4 segment;
flat out vec4 beyond;
flat out vec4 tint;
flat out float radius;

void main() {
    segment = own;
    beyond = neighbours;
    // A line that is thinner than a pixel is drawn fainter instead.
    radius = max(pen.x, 0.5);
    tint = vec4(paint.rgb, 1.0) * paint.a * (pen.x / radius);
    vec2 along = own.xy == own.zw ? vec2(1.0, 0.0) : normalize(own.zw - own.xy);
    vec2 side = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    vec2 corner = (side.x < 0.0 ? own.xy : own.zw) + (radius + 1.0) * (side.x * along + side.y * vec2(-along.y, along.x));
    gl_Position = vec4(corner / window * 2.0 - 1.0, 0.0, 1.0);
}
#else
flat in vec4 segment;
flat in vec4 beyond;
flat in vec4 tint;
flat in float radius;
out vec4 color;

float distance_to(vec2 from, vec2 to) {
    vec2 way = to - from, offset = gl_FragCoord.xy - from;
    return length(offset - way * clamp(dot(offset, way) / max(dot(way, way), 1e-12), 0.0, 1.0));
}

// How much of the pixel lies before a square end of the line, which points from `inner` to `end`.
float before_end(vec2 inner, vec2 end) { return clamp(0.5 - dot(gl_FragCoord.xy - end, normalize(end - inner)), 0.0, 1.0); }

void main() {
    // Where two segments are about as near, the earlier one draws.
    const float tie = 1.0 / 512.0;
    vec2 from = segment.xy, to = segment.zw;
    float own = distance_to(from, to);
    float covered = clamp(radius + 0.5 - own, 0.0, 1.0);
    if (from != to) { // Otherwise it is a disc.
        if (beyond.xy == from)
            covered *= before_end(to, from);
        else if (own >= distance_to(beyond.xy, from) - tie)
            discard;
        if (beyond.zw == to)
            covered *= before_end(from, to);
        else if (distance_to(to, beyond.zw) < own - tie)
            discard;
    }
    color = tint * covered;
}
#endif
