// From a list of triangles to the two matrices of linear finite elements: the lumped mass M, which is
// a third of the area round each vertex, and the stiffness K, which is the cotangent Laplacian.
//
// Corner 3f + c is corner c of face f. Once the corners are sorted by their vertex, each vertex finds
// its own side by side, and sums over them in a fixed order. No atomics are needed, so every run gives
// the same bytes.

// A face that repeats a vertex, or names one that is not there, is left out: its corners sort last.
kernel void list_corners(global const uint3 *faces, global uint *owners, global uint *corners, uint points) {
    uint f = get_global_id(0);
    uint3 face = faces[f];
    bool sound = all(face < points) && all(face != face.yzx);
    vstore3(sound ? face : (uint3)(points), f, owners);
    vstore3(3 * f + (uint3)(0, 1, 2), f, corners);
}

// Vertex v has the sorted corners from starts[v] up to starts[v + 1].
kernel void find_starts(global const uint *owners, global uint *starts, uint corner_count) {
    uint v = get_global_id(0), low = 0, high = corner_count;
    while (low < high) {
        uint middle = low + (high - low) / 2;
        if (owners[middle] < v)
            low = middle + 1;
        else
            high = middle;
    }
    starts[v] = low;
}

// A vertex without a face moves onto one with a face, so that it has no say in the size of the mesh.
kernel void take_used(global const float4 *mesh, global const uint *owners, global const uint *starts, global float4 *pos, uint points, int z_up) {
    uint v = get_global_id(0);
    float3 p = mesh[starts[v] < starts[v + 1] ? v : min(owners[0], points - 1)].xyz;
    pos[v] = (float4)(z_up ? (float3)(p.x, p.z, -p.y) : p, 1);
}

// The mesh is first fitted into a cube, since the square of a length in the file's units may not fit a float.
kernel void fit_cube(global float4 *pos, global const float4 *low, global const float4 *high) {
    uint v = get_global_id(0);
    float3 reach = 0.5f * high->xyz - 0.5f * low->xyz;
    float largest = fmax(reach.x, fmax(reach.y, reach.z));
    pos[v].xyz = largest > 0 ? (pos[v].xyz - (low->xyz + reach)) / largest : (float3)(0);
}

kernel void fit_ball(global float4 *pos, global const float *radius) {
    pos[get_global_id(0)].xyz /= fmax(*radius, 1.0f);
}

// A corner couples its vertex to the face's two other vertices, each by half the cotangent of the angle
// that faces their edge. A cotangent is a dot product over twice the area, and has no bound in a sliver.
// So a face counts as at least a thousandth as high as it is long. That scales its whole share of K,
// which therefore stays positive semi-definite, as conjugate gradients need.
kernel void weigh_edges(global const float4 *pos, global const uint3 *faces, global const uint *corners, global const uint *starts,
                        global uint2 *neighbours, global float2 *weights, global float *mass, global float *stiffness) {
    uint v = get_global_id(0);
    float area = 0, diagonal = 0;
    for (uint c = starts[v]; c < starts[v + 1]; c++) {
        uint3 face = faces[corners[c] / 3];
        uint2 others = face.x == v ? face.yz : face.y == v ? face.zx : face.xy;
        float3 a = pos[others.x].xyz - pos[v].xyz, b = pos[others.y].xyz - pos[v].xyz, across = b - a;
        float longest_squared = fmax(dot(across, across), fmax(dot(a, a), dot(b, b)));
        float twice_area = fmax(length(cross(a, b)), fmax(1e-3f * longest_squared, 1e-18f));
        float2 weight = (float2)(dot(b, across), -dot(a, across)) / (2 * twice_area);
        neighbours[c] = others;
        weights[c] = weight;
        area += twice_area / 6;
        diagonal += dot(across, across) / (2 * twice_area);
    }
    mass[v] = area;
    stiffness[v] = diagonal;
}
