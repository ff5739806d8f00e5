// The neighbours of a cell, for the function of a stencil pass.
//
//     void diffuse(float *u, float rate) {
//         *u += rate * (at(u, -1, 0) + at(u, 1, 0) + at(u, 0, -1) + at(u, 0, 1) - 4 * *u);
//     }
//
// at(field, dx, dy, dz) is what the field held before the pass, so many cells away. dy and dz may be left out.
//
// The pointer that the function gets is that of a stencil_TYPE, which starts with the cell's own value.
// All the rest of it is constant or lies in registers once the compiler has inlined the function.
#pragma once

#define STENCIL_INLINE static inline __attribute__((always_inline))
#define STENCIL_OVERLOAD static inline __attribute__((always_inline, overloadable))

// Tandem defines these when it compiles a pass. The source is also compiled alone, to find its errors.
#ifndef STENCIL_COORDINATE
#define STENCIL_COORDINATE int
#define STENCIL_TILED 0      // The neighbours lie in registers, and not in the buffer.
#define STENCIL_FOLDS 0      // Some face is clamped or mirrored.
#define STENCIL_SHORT_AXES 0 // An axis may be shorter than the radius.
#endif

#if STENCIL_TILED
#define STENCIL_SPACE __private
#define STENCIL_STRIDE int
#else
#define STENCIL_SPACE __global
#define STENCIL_STRIDE long
#endif

// These are the rules of scene.BoundaryRule. A face is open where its neighbours need no test.
#define STENCIL_OPEN 0
#define STENCIL_PERIODIC 1
#define STENCIL_CLAMPED 2
#define STENCIL_MIRRORED 3
#define STENCIL_FIXED 4

// Where a cell lies along one axis, and what lies beyond the two faces.
typedef struct {
    STENCIL_COORDINATE position, cells;
    STENCIL_STRIDE stride;
    int low_rule, high_rule;
} stencil_axis;

typedef struct {
    stencil_axis along[3];
    int axes, low_radius, high_radius;
    bool strayed; // The function has asked for a cell beyond the radius.
} stencil_place;

// An offset beyond the radius is noted, and then taken as 0.
STENCIL_INLINE int stencil_checked(const stencil_place *place, int axis, int offset) {
    if (axis >= place->axes) return 0;
    if (offset >= -place->low_radius && offset <= place->high_radius) return offset;
    ((stencil_place *)place)->strayed = true;
    return 0;
}

STENCIL_INLINE int stencil_rule(stencil_axis axis, int offset) { return offset == 0 ? STENCIL_OPEN : offset < 0 ? axis.low_rule : axis.high_rule; }

STENCIL_INLINE bool stencil_beyond(stencil_axis axis, int offset) { return offset < 0 ? axis.position < -offset : axis.position >= axis.cells - offset; }

STENCIL_INLINE bool stencil_is_fixed(stencil_axis axis, int offset) { return stencil_rule(axis, offset) == STENCIL_FIXED && stencil_beyond(axis, offset); }

// The offset of the cell that stands for a neighbour, which may lie beyond a face.
STENCIL_INLINE STENCIL_COORDINATE stencil_folded(stencil_axis axis, int offset) {
    int rule = stencil_rule(axis, offset);
    if (rule == STENCIL_OPEN) return offset;
    STENCIL_COORDINATE past = offset < 0 ? -1 - (axis.position + offset) : axis.position + offset - axis.cells;
    bool reflects = rule != STENCIL_PERIODIC;
    if (STENCIL_SHORT_AXES && past >= axis.cells) {
        reflects = reflects && (rule != STENCIL_MIRRORED || past / axis.cells % 2 == 0);
        past %= axis.cells;
    }
    STENCIL_COORDINATE depth = rule == STENCIL_PERIODIC || rule == STENCIL_MIRRORED ? past : 0;
    STENCIL_COORDINATE cell = (offset < 0) == reflects ? depth : axis.cells - 1 - depth;
    return stencil_beyond(axis, offset) ? cell - axis.position : offset;
}

STENCIL_INLINE STENCIL_STRIDE stencil_distance(const stencil_place *place, STENCIL_COORDINATE dx, STENCIL_COORDINATE dy, STENCIL_COORDINATE dz) {
    return dx + dy * place->along[1].stride + dz * place->along[2].stride;
}

// Registers have no addresses, so a tile tries each offset that a face could fold a neighbour to. Those lie
// from the neighbour's own towards the cell, and for a mirror beyond it. Their number follows from the
// offset alone, so that the compiler can unroll the loops as soon as it has inlined at().
STENCIL_INLINE int stencil_tries(int offset) { return offset == 0 ? 1 : offset < 0 ? -2 * offset : 2 * offset; }

STENCIL_INLINE int stencil_last_try(stencil_axis axis, int offset) {
    int rule = stencil_rule(axis, offset);
    return rule == STENCIL_CLAMPED ? stencil_tries(offset) / 2 : rule == STENCIL_MIRRORED ? stencil_tries(offset) - 1 : 0;
}

// A try beyond the last repeats the first, so that it reads within the window.
STENCIL_INLINE int stencil_tried(stencil_axis axis, int offset, int number) {
    return number > stencil_last_try(axis, offset) ? offset : offset < 0 ? offset + number : offset - number;
}

STENCIL_INLINE bool stencil_folds_to(stencil_axis axis, int offset, int number) {
    int last = stencil_last_try(axis, offset);
    return number <= last && (last == 0 || stencil_folded(axis, offset) == stencil_tried(axis, offset, number));
}

// This declares `found`. The offsets ax, ay and az are as they were asked for, and dx, dy and dz have been checked.
#if !STENCIL_TILED
#define STENCIL_READ(TYPE)                                                                                          \
    TYPE found = field->centre[stencil_distance(place, stencil_folded(place->along[0], dx), stencil_folded(place->along[1], dy), \
                                                stencil_folded(place->along[2], dz))]
#elif !STENCIL_FOLDS
#define STENCIL_READ(TYPE) TYPE found = field->centre[stencil_distance(place, dx, dy, dz)]
#else
#define STENCIL_READ(TYPE)                                                                                          \
    TYPE found = field->centre[stencil_distance(place, dx, dy, dz)];                                                \
    _Pragma("unroll") for (int k = 0; k < stencil_tries(az); k++)                                                   \
        _Pragma("unroll") for (int j = 0; j < stencil_tries(ay); j++)                                               \
            _Pragma("unroll") for (int i = 0; i < stencil_tries(ax); i++) {                                         \
                stencil_axis x = place->along[0], y = place->along[1], z = place->along[2];                         \
                TYPE tried = field->centre[stencil_distance(place, stencil_tried(x, dx, i), stencil_tried(y, dy, j), stencil_tried(z, dz, k))]; \
                found = stencil_folds_to(x, dx, i) & stencil_folds_to(y, dy, j) & stencil_folds_to(z, dz, k) ? tried : found; \
            }
#endif

// Where two fixed faces meet, the later axis gives the value.
#define STENCIL_FIX(found, field, axis, offset) \
    if (stencil_is_fixed(field->place.along[axis], offset)) found = offset < 0 ? field->outside[2 * axis] : field->outside[2 * axis + 1]

#define STENCIL_TYPE(TYPE)                                                                                            \
    typedef struct { TYPE own; TYPE outside[6]; STENCIL_SPACE const TYPE *centre; stencil_place place; } stencil_##TYPE; \
    STENCIL_OVERLOAD TYPE at(const TYPE *cell, int ax, int ay, int az) {                                              \
        const stencil_##TYPE *field = (const stencil_##TYPE *)cell;                                                   \
        const stencil_place *place = &field->place;                                                                   \
        int dx = stencil_checked(place, 0, ax), dy = stencil_checked(place, 1, ay), dz = stencil_checked(place, 2, az); \
        STENCIL_READ(TYPE);                                                                                           \
        STENCIL_FIX(found, field, 0, dx);                                                                             \
        STENCIL_FIX(found, field, 1, dy);                                                                             \
        STENCIL_FIX(found, field, 2, dz);                                                                             \
        return found;                                                                                                 \
    }                                                                                                                 \
    STENCIL_OVERLOAD TYPE at(const TYPE *cell, int dx, int dy) { return at(cell, dx, dy, 0); }                        \
    STENCIL_OVERLOAD TYPE at(const TYPE *cell, int dx) { return at(cell, dx, 0, 0); }

#define STENCIL_VECTORS(SCALAR) STENCIL_TYPE(SCALAR##2) STENCIL_TYPE(SCALAR##3) STENCIL_TYPE(SCALAR##4) STENCIL_TYPE(SCALAR##8) STENCIL_TYPE(SCALAR##16)
#define STENCIL_SIGNS(SCALAR) STENCIL_TYPE(SCALAR) STENCIL_VECTORS(SCALAR) STENCIL_TYPE(u##SCALAR) STENCIL_VECTORS(u##SCALAR)

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define STENCIL_DOUBLES STENCIL_TYPE(double) STENCIL_VECTORS(double)
#else
#define STENCIL_DOUBLES
#endif

// Tandem reads the declarations of a source after each edit, and expands only the macros that take
// arguments. So it sees at() for one type, and is spared the others.
#define STENCIL_OTHER_TYPES                                                                                                  \
    STENCIL_SIGNS(char) STENCIL_SIGNS(short) STENCIL_SIGNS(int) STENCIL_SIGNS(long) STENCIL_VECTORS(float) STENCIL_DOUBLES

STENCIL_OTHER_TYPES
STENCIL_TYPE(float)
