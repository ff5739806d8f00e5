// This goes before a user's vertex shader, as user.glsl goes before the fragment shader.

uniform vec4 tandem_crop; // It holds a scale in xy and an offset in zw.

// Cuts a tile from the picture.
void tandem_finish(inout vec4 position) { position.xy = position.xy * tandem_crop.xy + tandem_crop.zw * position.w; }
