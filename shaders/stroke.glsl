// Draws a segment of fixed width in pixels, from six vertices, since core OpenGL has no wide lines.
// Opaque ones have round ends, which close the joins; translucent ones would be drawn twice there.
// With SOLID it writes depth, and multisampling smooths it. Otherwise it smooths itself.

uniform float width, opacity;

#ifdef VERTEX
out vec4 color;
flat out vec4 ends;

// Projects a segment, and cuts it at the near plane. Returns false if it is all behind that, or not finite.
bool project(vec3 from, vec3 to, out vec4 a, out vec4 b) {
    a = camera * vec4(from, 1.0);
    b = camera * vec4(to, 1.0);
    float ahead_a = a.z + a.w, ahead_b = b.z + b.w;
    vec4 cut = mix(a, b, ahead_a / (ahead_a - ahead_b));
    if (ahead_a < 0.0) a = cut;
    if (ahead_b < 0.0) b = cut;
    return finite(from) && finite(to) && max(ahead_a, ahead_b) > 0.0;
}

void stroke(vec3 from, vec3 to, vec4 from_color, vec4 to_color) {
    vec4 a, b;
    gl_Position = NOWHERE;
    if (!project(from, to, a, b)) return;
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
    color = side.x < 0.0 ? from_color : to_color;
}
#else
in vec4 color;
flat in vec4 ends;

float distance_from(vec2 pixel) {
    vec2 at = pixel - ends.xy, along = ends.zw - ends.xy;
    return distance(at, along * clamp(dot(at, along) / max(dot(along, along), 1e-12), 0.0, 1.0));
}

void main() {
    vec3 rgb = max(color.rgb, 0.0);
#if defined(SOLID)
    if (distance_from(floor(gl_FragCoord.xy) + gl_SamplePosition) > width / 2.0) discard;
    emit(vec4(rgb, 1.0));
#else
    float covered = clamp(width / 2.0 + 0.5 - distance_from(gl_FragCoord.xy), 0.0, min(width, 1.0));
#ifdef OPAQUE
    emit(vec4(rgb, 1.0) * covered);
#else
    blend(rgb, color.a * opacity * covered);
#endif
#endif
}
#endif
