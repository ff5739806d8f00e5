// A mesh at each particle. The mesh is brought to a size near 1 by a power of two, which the particles' scales make
// up for. So the mesh, the scales and the positions may each be in any units.

#include "units.h"

#ifdef DOUBLES
#define REAL double
#else
#define REAL float
#endif
#define REAL3 JOIN(REAL, 3)
#define REAL4 JOIN(REAL, 4)
#define TO_REAL4 JOIN(convert_, REAL4)

// `extent` is the summary of the vertices' distances from the mesh's origin, and its w is the greatest.
#define EXTENT_PARAM global const EXTENT *extent

int mesh_exponent(EXTENT_PARAM) { return extent->w > 0 ? ilogb(extent->w) : 0; }

kernel void shrink(VERTEX_TYPE vertex, EXTENT_PARAM, global float4 *shrunk) {
    size_t i = get_global_id(0);
    shrunk[i] = convert_float4(ldexp(TO_REAL4(VERTEX_EXACT_LOAD(i)), -mesh_exponent(extent)));
}

// Divides a vector by its largest component, after which floats hold it and its squares.
float4 tamed(REAL4 v) {
    REAL largest = fmax(fmax(fabs(v.x), fabs(v.y)), fmax(fabs(v.z), fabs(v.w)));
    return convert_float4(largest > 0 ? ldexp(v, -ilogb(largest)) : v);
}

// The scene's factor on the scales is factor × 2^exponent.
#ifdef SCALES_TYPE
#define SCALE_PARAMS SCALES_TYPE scales, float3 factor, int exponent
#define SCALE_ARGS scales, factor, exponent
#else
#define SCALE_PARAMS float3 factor, int exponent
#define SCALE_ARGS factor, exponent
#endif

// Returns a particle's scale along each axis, times 2^shift.
REAL3 scale_of(size_t i, int shift, SCALE_PARAMS) {
    REAL3 own = 1;
#ifdef SCALES_TYPE
    REAL4 element = TO_REAL4(SCALES_EXACT_LOAD(i));
#if defined(SCALE_AXES)
    own = element.SCALE_AXES;
#elif SCALES_COMPONENT >= 0
    own = COMPONENT(element, SCALES_COMPONENT);
#else
    own = hypot(hypot(element.x, element.y), element.z);
#endif
#endif
    return ldexp(own, exponent + shift) * JOIN(convert_, REAL3)(factor);
}

#define UNTURNED (float4)(0, 0, 0, 1)

// Returns the shortest turn that takes +x to a direction. For -x that is half a turn about z, as in a flat scene.
float4 turn_towards(float3 direction) {
    float sideways = dot(direction.yz, direction.yz), size = sqrt(sideways + direction.x * direction.x);
    if (sideways == 0 && !isnan(size)) return direction.x < 0 ? (float4)(0, 0, 1, 0) : UNTURNED;
    float w = direction.x > 0 ? size + direction.x : sideways / (size - direction.x); // The second form does not cancel.
    return normalize((float4)(0, -direction.z, direction.y, w));
}

// Writes a particle's place, quaternion and scale, for shaders/instance.glsl. The place's w says whether it is drawn.
kernel void pose(POSITION_TYPE position, float8 world, ulong count, SCALE_PARAMS, EXTENT_PARAM, global float4 *poses
#if defined(ROTATION_TYPE)
                 , ROTATION_TYPE rotation
#elif defined(DIRECTION_TYPE)
                 , DIRECTION_TYPE direction
#endif
) {
    size_t i = get_global_id(0);
    if (i >= count) return;
    float4 turn = UNTURNED;
#if defined(ROTATION_TYPE)
    float4 stated = tamed(TO_REAL4(ROTATION_EXACT_LOAD(i)));
    if (any(stated != 0)) turn = stated / length(stated);
#elif defined(DIRECTION_TYPE)
    turn = turn_towards(tamed((REAL4)(TO_REAL4(DIRECTION_EXACT_LOAD(i)).xyz, 0)).xyz);
#endif
    float3 place = PLACE(POSITION, i), scale = convert_float3(scale_of(i, (int)world.s7 + mesh_exponent(extent), SCALE_ARGS));
    bool drawn = all(isfinite(place)) && all(isfinite(turn)) && all(isfinite(scale)) && any(scale != 0);
    poses[3 * i] = (float4)(place, drawn ? 1.0f : 0.0f);
    poses[3 * i + 1] = turn;
    poses[3 * i + 2] = (float4)(scale, 0);
}

// Writes the radius of a ball round each particle that holds its mesh, in the scene's units.
kernel void measure(SCALE_PARAMS, EXTENT_PARAM, global REAL *radii) {
    size_t i = get_global_id(0);
    REAL3 scale = fabs(scale_of(i, mesh_exponent(extent), SCALE_ARGS));
    radii[i] = fmax(fmax(scale.x, scale.y), scale.z) * ldexp((REAL)fmax(extent->w, 0), -mesh_exponent(extent));
}
