// A segment of fixed width in pixels, from six vertices. Opaque ones have round ends, which
// close the joins; translucent ones would be drawn twice there.

uniform float width, opacity;

#ifdef VERTEX
out vec4 color;
flat out vec4 ends;

void stroke(vec3 from, vec3 to, vec4 from_color, vec4 to_color) {
    gl_Position = NOWHERE;
    vec4 a = camera * vec4(from, 1.0), b = camera * vec4(to, 1.0);
    float ahead_a = a.z + a.w, ahead_b = b.z + b.w; // of the near plane
    if (!finite(from) || !finite(to) || max(ahead_a, ahead_b) <= 0.0) return;
    vec4 cut = mix(a, b, ahead_a / (ahead_a - ahead_b));
    if (ahead_a < 0.0) a = cut;
    if (ahead_b < 0.0) b = cut;

    ends = vec4(to_pixels(a), to_pixels(b));
    vec2 along = ends.zw - ends.xy;
    along = along == vec2(0.0) ? vec2(1.0, 0.0) : normalize(along);
    int corner = int[](0, 1, 2, 2, 1, 3)[gl_VertexID % 6];
    vec2 side = vec2(corner >> 1, corner & 1) * 2.0 - 1.0;
    vec2 offset = vec2(-along.y, along.x) * side.y;
#ifdef OPAQUE
    offset += along * side.x;
#endif
    gl_Position = side.x < 0.0 ? a : b;
    gl_Position.xy += offset * width / window * gl_Position.w;
    color = side.x < 0.0 ? from_color : to_color;
}
#else
in vec4 color;
flat in vec4 ends;

void main() {
#ifdef OPAQUE
    vec2 at = floor(gl_FragCoord.xy) + gl_SamplePosition - ends.xy, along = ends.zw - ends.xy;
    float t = dot(at, along) / max(dot(along, along), 1e-12);
    if ((t <= 0.0 || t >= 1.0) && distance(at, along * clamp(t, 0.0, 1.0)) > width / 2.0) discard;
#endif
    blend(max(color.rgb, 0.0), color.a * opacity);
}
#endif
