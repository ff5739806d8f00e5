// This goes before a user's fragment shader, so that none of the user's names or macros can reach it.
// Each name that it leaves behind starts with tandem_, which becomes a prefix that the user's text lacks.
// Before it come srgb.glsl and fragment.glsl, whose names render/shader_build.go has given that prefix.

uniform vec4 tandem_corner; // This is where the tile lies in the picture.
uniform vec2 tandem_rows;   // This factor and this offset make gl_FragCoord's rows count from the bottom.

// The user's code may redeclare gl_FragCoord, so nothing before that may name it.
#define tandem_finish(color) tandem_store(color, gl_FragCoord, tandem_DEPTH)

// Converts the user's output, which is sRGB with straight alpha, to what the pass stores.
void tandem_store(inout vec4 color, vec4 place, float depth) {
    vec4 c = tandem_to_linear(max(color, 0.0));
#if defined(tandem_ADD)
    c = vec4(c.rgb * c.a, 0.0);
#elif defined(tandem_ALPHA)
    c = vec4(c.rgb, 1.0) * min(c.a, 1.0);
#else
    c.a = 1.0;
#endif
    color = tandem_store_fragment(c, ivec2(place.x, place.y * tandem_rows.x + tandem_rows.y), tandem_z_of_depth(depth), tandem_NOT_SURFACE);
}
