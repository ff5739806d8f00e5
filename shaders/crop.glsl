// This goes before a user's vertex shader, as user.glsl goes before the fragment shader.

uniform vec4 tandem_crop; // It holds a scale in xy and an offset in zw.
uniform vec3 tandem_depth; // The camera's z is w times x, plus y. Rounding may put it off by this z.
uniform float tandem_point_scale;

void tandem_finish(inout vec4 position) {
    // Depth lies in the small difference between z and w. Far from the origin, the rounding of each is a
    // large part of that, so z is taken from w. A z that the shader has moved further is kept.
    float depth = position.w * tandem_depth.x + tandem_depth.y;
    if (abs(position.z - depth) < tandem_depth.z) position.z = depth;
    // This cuts a tile from the picture.
    position.xy = position.xy * tandem_crop.xy + tandem_crop.zw * position.w;
}
