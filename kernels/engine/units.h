// Kernels that draw compute only with floats near 1, whatever the scene's numbers are. Each position and
// value goes through a function of this file first. internal/plan explains the units, in world.go and
// units.go, and shaders/units.glsl does the same for shaders.
//
// There is a function for each exact type: float, double, long and ulong. It subtracts the origin before
// it narrows. Floats are multiplied first, which is exact and keeps the difference from being denormal.

#pragma once
#include "common.h"

typedef struct {
    float scale, offset;  // a float's sample is value * scale - offset
    float pivot, slope;   // see share_of
    ulong origin;         // the bits of the origin, in the exact type
    int exponent;         // of scale, which a double may need beyond the range of a float
    float root;           // 0 unless the scale is logarithmic
} Units;

Units stated_units(uint8 words) {
    Units u = {as_float(words.s0), as_float(words.s1), as_float(words.s2), as_float(words.s3),
               upsample(words.s5, words.s4), as_int(words.s6), as_float(words.s7)};
    return u;
}

Units stored_units(global const uint4 *words) { return stated_units((uint8)(words[0], words[1])); }

// A position of the argument X, in the view's units. The kernel takes `float8 world`.
#define PLACE(X, i) JOIN(place_, X##_EXACT)(X##_EXACT_LOAD(i), world)

// The sample of the argument X at an index, or in a cell.
#define SAMPLE(X, i) X##_SAMPLER(X##_EXACT_LOAD(i), X##_COMPONENT, X##_UNITS)
#define SAMPLE_CELL(X, c) X##_SAMPLER(X##_EXACT_CELL(c), X##_COMPONENT, X##_UNITS)

// The vector in a cell of X, scaled as its length is. It has no origin.
#define VECTOR_CELL(X, c) JOIN(vector_, X##_EXACT)(X##_EXACT_CELL(c), X##_UNITS)

// The difference between two elements of X, as a float4 or a double4.
#define DIFFERENCE(X, a, b) JOIN(difference_, X##_EXACT)(a, b)

// Where a sample lies in its range, from 0 to 1, on a linear scale.
float share_of(float sample, Units u) { return (sample - u.pivot) * u.slope; }

// Brings infinity to a number that can be interpolated, and keeps NaN.
#define BOUNDED(sample) select(sample, copysign(1e38f, sample), isgreater(fabs(sample), 1e38f))

float4 difference_float(float4 a, float4 b) { return a - b; }
float3 place_float(float4 p, float8 world) { return (p * world.s3 - world.lo - world.hi).xyz; }
float sample_float(float4 v, int component, Units u) { return PICK(v, component) * u.scale - u.offset; }
float4 vector_float(float4 v, Units u) { return v * u.scale; }

// The sample of a number that is stored as its square root, with its sign.
float sample_root(float4 v, int component, Units u) {
    float root = v.x * u.scale;
    return root * fabs(root) - u.offset;
}

// An integer position is split into two floats, as the origin is. The length of integers is a float.
#define INTEGER_FUNCTIONS(T)                                                                       \
    float4 difference_##T(T##4 a, T##4 b) {                                                        \
        ulong4 top = as_ulong4(max(a, b));                                                         \
        return convert_float4(top - as_ulong4(b)) - convert_float4(top - as_ulong4(a));            \
    }                                                                                              \
    float3 place_##T(T##4 p, float8 world) {                                                       \
        float4 rounded = convert_float4(p);                                                        \
        float4 rest = difference_##T(p, convert_##T##4_sat(rounded));                              \
        return (rounded.xyz * world.s3 - world.s012) + (rest.xyz * world.s3 - world.s456);         \
    }                                                                                              \
    float sample_##T(T##4 v, int component, Units u) {                                             \
        return difference_##T((T##4)COMPONENT(v, component), (T##4)(T)u.origin).x * u.scale;       \
    }

INTEGER_FUNCTIONS(long)
INTEGER_FUNCTIONS(ulong)

#ifdef DOUBLES
double pick_double(double4 v, int component) { return component < 0 ? length(v.xyz) : COMPONENT(v, component); }

// 2 to a power. ldexp is many times slower on a CPU.
double power_of_two(int exponent) { return as_double((ulong)(clamp(exponent, -1022, 1023) + 1023) << 52); }

double4 difference_double(double4 a, double4 b) { return a - b; }
float4 vector_double(double4 v, Units u) { return convert_float4(v * power_of_two(u.exponent)); }

float3 place_double(double4 p, float8 world) {
    return convert_float3(p.xyz * power_of_two((int)world.s7) - convert_double3(world.s012) - convert_double3(world.s456));
}

float sample_double(double4 v, int component, Units u) {
    double value = pick_double(v, component), sample = (value - as_double(u.origin)) * power_of_two(u.exponent);
    if (u.root == 0 || !(value > 0)) return sample;
    if (u.root > 1) sample = pow(sample, 1.0 / u.root);
    return fmax((float)sample, FLT_MIN); // what has a logarithm keeps one
}
#endif
