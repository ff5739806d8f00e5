// Follows a user's vertex shader, whose main has been renamed. It cuts a tile from the picture.

#undef main

uniform vec4 tandem_crop; // a scale and an offset

void main() {
    tandem_main();
    gl_Position.xy = gl_Position.xy * tandem_crop.xy + tandem_crop.zw * gl_Position.w;
}
