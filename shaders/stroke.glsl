// Draws a segment of fixed width in pixels, from six vertices, since core OpenGL has no wide lines.
// Opaque ones have round ends, which close the joins; translucent ones would be drawn twice there.
// With SOLID it writes depth, and multisampling smooths it. Otherwise it smooths itself.
// The ends have colours or, with SHADED, elements of color.glsl, which are shaded once they are interpolated.

uniform float width, opacity;

#ifdef VERTEX
flat out vec4 ends, first, last;
flat out float recession; // The last end is so many times as far away as the first.

// Returns the part of a segment, from 0 to 1, that can be seen. It is empty unless x < y.
vec2 seen_part(vec4 a, vec4 b) {
    if (min(ahead(a), ahead(b)) > 1e-3) return vec2(0.0, 1.0);
    // In perspective, it is cut a little outside the picture. Nearer to the eye, its pixels would overflow.
    vec2 room = 1.5 + 2.0 * width / window;
    vec4 from = orthographic() ? vec4(ahead(a)) : room.xyxy * a.w + vec4(a.xy, -a.xy);
    vec4 to = orthographic() ? vec4(ahead(b)) : room.xyxy * b.w + vec4(b.xy, -b.xy);
    vec2 part = vec2(0.0, 1.0);
    for (int side = 0; side < 4; side++) {
        if (from[side] < 0.0 && to[side] < 0.0) return vec2(0.0);
        float cut = from[side] / (from[side] - to[side]);
        if (from[side] < 0.0) part.x = max(part.x, cut);
        if (to[side] < 0.0) part.y = min(part.y, cut);
    }
    return part;
}

void stroke(vec3 from, vec3 to, vec4 from_color, vec4 to_color) {
    gl_Position = NOWHERE;
    vec4 a = camera * vec4(from, 1.0), b = camera * vec4(to, 1.0);
    vec2 part = seen_part(a, b);
    if (!finite(from) || !finite(to) || part.x >= part.y) return;
    first = from_color;
    last = to_color;
    if (part != vec2(0.0, 1.0)) {
        vec4 whole = b - a;
        b = a + whole * part.y;
        a += whole * part.x;
        first = mix(from_color, to_color, part.x);
        last = mix(from_color, to_color, part.y);
    }
    if (min(a.w, b.w) <= 0.0) return;
    recession = b.w / a.w;
    ends = vec4(to_pixels(a), to_pixels(b));
    vec2 along = ends.zw - ends.xy;
    along = along == vec2(0.0) ? vec2(1.0, 0.0) : normalize(along);
    int corner = int[](0, 1, 2, 2, 1, 3)[gl_VertexID % 6];
    vec2 side = vec2(corner >> 1, corner & 1) * 2.0 - 1.0;
    vec2 offset = vec2(-along.y, along.x) * side.y;
#ifdef OPAQUE
    offset += along * side.x;
#endif
    gl_Position = lifted(side.x < 0.0 ? a : b, width);
    gl_Position.xy += offset * (width + 1.5) / window * gl_Position.w;
}
#else
flat in vec4 ends, first, last;
flat in float recession;

void main() {
#ifdef SOLID
    vec2 at = floor(gl_FragCoord.xy) + gl_SamplePosition - ends.xy;
#else
    vec2 at = gl_FragCoord.xy - ends.xy;
#endif
    vec2 along = ends.zw - ends.xy;
    float part = clamp(dot(at, along) / max(dot(along, along), 1e-12), 0.0, 1.0), apart = distance(at, along * part);
    part /= part + (1.0 - part) * recession; // It is now the part in space, and no longer in the picture.
    vec4 color = first * (1.0 - part) + last * part;
#ifdef SHADED
    color = shade(color);
#endif
    vec3 rgb = max(color.rgb, 0.0);
#if defined(SOLID)
    if (apart > width / 2.0) discard;
    emit(vec4(rgb, 1.0));
#else
    float covered = clamp(width / 2.0 + 0.5 - apart, 0.0, min(width, 1.0));
#ifdef OPAQUE
    emit(vec4(rgb, 1.0) * covered);
#else
    blend(rgb, color.a * opacity * covered);
#endif
#endif
}
#endif
