// This follows a user's vertex shader, whose main has been renamed. It cuts a tile from the picture.

#undef main

uniform vec4 tandem_crop; // It holds a scale in xy and an offset in zw.

void main() {
    tandem_main();
    gl_Position.xy = gl_Position.xy * tandem_crop.xy + tandem_crop.zw * gl_Position.w;
}
