// Draws a picture of the interface, such as that of a scene in the browser.

#ifdef VERTEX
uniform vec2 window;
layout(location = 0) in vec4 place; // It holds the pixel of the window in xy, and that of the picture in zw.
out vec2 texel;

void main() {
    texel = place.zw;
    gl_Position = vec4(place.xy / window * 2.0 - 1.0, 0.0, 1.0);
}
#else
uniform sampler2D picture;
in vec2 texel;
out vec4 color;

void main() { color = vec4(texture(picture, texel / vec2(textureSize(picture, 0))).rgb, 1.0); }
#endif
