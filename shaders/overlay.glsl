// Draws text and flat shapes over the finished picture, in sRGB.

#ifdef VERTEX
uniform vec2 window;
layout(location = 0) in vec4 place; // It holds the pixel of the picture in xy, and that of the glyph atlas in zw.
layout(location = 1) in vec4 paint;
out vec2 texel;
out vec4 tint;

void main() {
    texel = place.zw;
    tint = paint;
    gl_Position = vec4(place.xy / window * 2.0 - 1.0, 0.0, 1.0);
}
#else
uniform sampler2D atlas;
in vec2 texel;
in vec4 tint;
out vec4 color;

void main() { color = vec4(tint.rgb, 1.0) * tint.a * (texel.x < 0.0 ? 1.0 : texelFetch(atlas, ivec2(texel), 0).r); }
#endif
