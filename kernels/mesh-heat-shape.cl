// The shape that mesh-heat has until a file is loaded: an icosahedron whose edges are cut into n, blown
// up into a sphere, and then moulded.
//
// The icosahedron unfolds into five strips of four faces, from pole to pole. A strip is a grid of
// n by 2n squares, and the diagonal from (i + 1, j) to (i, j + 1) cuts each into two triangles.

// The icosahedron's corner at (a n, b n) of a strip, where a is 0 or 1, and b is 0, 1 or 2.
static float3 corner(int strip, int a, int b) {
    int level = a + b;
    if (level == 0 || level == 3)
        return (float3)(0, level == 0 ? 1 : -1, 0);
    float longitude = 0.2f * (2 * strip + b - a);
    return (float3)(2 * sinpi(longitude), level == 1 ? 1 : -1, 2 * cospi(longitude)) / sqrt(5.0f);
}

static float3 direction(int strip, int i, int j, int n) {
    int b = j >= n;
    float s = (float)i / n, t = (float)(j - b * n) / n;
    float3 left = corner(strip, 1, b), right = corner(strip, 0, b + 1);
    if (s + t <= 1)
        return normalize((1 - s - t) * corner(strip, 0, b) + s * left + t * right);
    return normalize((s + t - 1) * corner(strip, 1, b + 1) + (1 - t) * left + (1 - s) * right);
}

// The poles are vertices 0 and 1. A strip leaves its points with i = 0 or j = 2n to the next one.
static uint vertex_at(int strip, int i, int j, int n) {
    if (i == 0 && j == 0)
        return 0;
    if (i == n && j == 2 * n)
        return 1;
    if (i == 0 || j == 2 * n) {
        int along = i + j;
        strip = (strip + 1) % 5;
        i = min(along, n);
        j = along - i;
    }
    return 2 + (strip * 2 * n + j) * n + i - 1;
}

// The height of the surface above the sphere: nine ridges that twist from pole to pole, as on blown glass.
static float ridges(float3 p) {
    float wave = cos(9 * atan2(p.x, p.z) + 4 * p.y);
    return (1 - p.y * p.y) * (wave - 0.2f * wave * wave);
}

kernel void place_vertices(global float4 *mesh, int n, float relief) {
    int v = get_global_id(0), cell = v - 2;
    float3 p = v < 2 ? (float3)(0, 1 - 2 * v, 0) : direction(cell / (2 * n * n), cell % n + 1, cell / n % (2 * n), n);
    mesh[v] = (float4)(p * (1 + relief * ridges(p)), 1);
}

kernel void connect_vertices(global uint3 *faces, int n) {
    int f = get_global_id(0), square = f / 2;
    int strip = square / (2 * n * n), i = square % n, j = square / n % (2 * n);
    uint left = vertex_at(strip, i + 1, j, n), right = vertex_at(strip, i, j + 1, n);
    if (f % 2 == 0)
        faces[f] = (uint3)(vertex_at(strip, i, j, n), left, right);
    else
        faces[f] = (uint3)(vertex_at(strip, i + 1, j + 1, n), right, left);
}
