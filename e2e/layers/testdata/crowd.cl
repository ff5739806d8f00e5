// Scatters points of any colour over the middles of a picture's pixels. bins_test.go does the same in Go.

uint hashed(uint n) {
    n = (n ^ n >> 16) * 0x7feb352du;
    n = (n ^ n >> 15) * 0x846ca68bu;
    return n ^ n >> 16;
}

kernel void crowd(global float4 *p, global uint *colors, uint width, uint height) {
    uint i = get_global_id(0), pixel = hashed(i) % (width * height);
    colors[i] = hashed(~i) | 0xff000000u;
    p[i] = (float4)(pixel % width + 0.5f, pixel / width + 0.5f, 0, colors[i] & 255); // w is the level of red.
}
