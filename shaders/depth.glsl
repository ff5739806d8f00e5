// Copies the opaque layers' depth to a texture that kernels can read.

#include "screen.glsl"

#ifdef FRAGMENT
uniform DEPTHS depths;
out float depth;

void main() { depth = texelFetch(depths, ivec2(gl_FragCoord.xy), 0).r; }
#endif
