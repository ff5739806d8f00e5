// This is the vertex stage of a field's rectangle, which is a strip of four vertices.

#define CLIPS_ITSELF // An image's depth is set back a little, which would move the cut.
#include "layer.glsl"
#include "field.glsl"

#ifdef VERTEX
uniform vec4 tile; // It holds the corner and the size of this part of the picture, as shares of the whole.
out vec2 at;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
#ifdef BACKDROP
    at = (tile.xy + corner * tile.zw) * cells;
    gl_Position = vec4(corner * 2.0 - 1.0, 1.0, 1.0);
#else
    at = corner * cells;
    gl_Position = camera * vec4(mix(low.xy, high.xy, corner), low.z, 1.0);
#endif
}
#else
in vec2 at;

bool is_cut_away() { return is_clipped(vec3(mix(low.xy, high.xy, at / cells), low.z)); }

#ifdef PROJECTED
// kernels/engine/project.cl has looked the field up for each pixel. Its values are in `source`.
uniform sampler2D projected_colors;
#define PROJECTED_AT(image) texelFetch(image, ivec2(gl_FragCoord.xy), 0)
#endif
#endif
