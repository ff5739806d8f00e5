// The obstacle, as a grid of signed distances in cells. The grid's middle is at `rock.xyz` in the tank, and `rock.w` is 0 for none.

#pragma once

#define OBSTACLE_PARAMS global const half *restrict obstacle, int3 box_size, float4 rock, float cell_size
#define OBSTACLE_ARGS obstacle, box_size, rock, cell_size

// The nearest part of the obstacle's surface. Far from it, the distance is infinite.
typedef struct {
    float distance;
    float3 normal;
} Surface;

// Interpolates the distance between the eight cells round p. The normal is the slope of that, or 0 where it has none.
__attribute__((always_inline)) static Surface nearest_surface(OBSTACLE_PARAMS, float3 p) {
    Surface surface = {INFINITY, (float3)0};
    float3 last = convert_float3(box_size - 1), at = (p - rock.xyz) * (1 / cell_size) + last / 2;
    if (!(rock.w > 0 && all(at >= 0 && at < last))) return surface;
    int3 cell = convert_int3(at);
    float3 part = at - convert_float3(cell);
    int row = box_size.x, plane = row * box_size.y, first = cell.z * plane + cell.y * row + cell.x;
    float4 back = (float4)(vload_half2(0, obstacle + first), vload_half2(0, obstacle + first + row));
    float4 front = (float4)(vload_half2(0, obstacle + first + plane), vload_half2(0, obstacle + first + plane + row));
    float4 square = mix(back, front, part.z);
    float2 line = mix(square.lo, square.hi, part.y);
    float distance = mix(line.x, line.y, part.x);
    if (distance > OBSTACLE_REACH - 0.01f) return surface;
    float2 along_y = square.hi - square.lo, along_z = mix((front - back).lo, (front - back).hi, part.y);
    float3 slope = (float3)(line.y - line.x, mix(along_y.x, along_y.y, part.x), mix(along_z.x, along_z.y, part.x));
    surface.distance = distance * cell_size;
    surface.normal = slope / fmax(length(slope), 1e-3f);
    return surface;
}

// A particle feels the obstacle as water that fills all the space behind a plane. So the water beside it is as dense as
// anywhere, and does not crowd onto it. Rows of particles weigh less than such a continuum would, and the plane is set
// back until a row at half a spacing from the surface has the density of the starting lattice.
float obstacle_nearness(float distance, float h, float spacing) {
    return distance < 0 ? 0 : fmax(1 - (distance + 0.11f * spacing) / h, 0.0f);
}

// This is the integral of Wendland's kernel over that space, for a nearness s.
float obstacle_density(float s) { return (s * s * s) * (s * s * s) * (3.5f + s * (1.5f * s - 4.5f)); }

// This is its derivative by s.
float obstacle_density_slope(float s) { return (s * s * s) * (s * s) * (21 + s * (12 * s - 31.5f)); }
