// The lattice Boltzmann method in space, on NX x NY x NZ cells that wrap. d2q9.h is the same in a
// plane, and the easier one to read first. A cell has 19 populations, stored less their values at rest.
//
// Population 0 rests. Then, for each axis a with the next one b, six move along
// +a, -a, +a+b, -a-b, +a-b and -a+b, so that each odd one is opposite to the one after it.

#define EACH(i, count) _Pragma("unroll") for (int i = 0; i < count; i++)
#define INLINE __attribute__((always_inline)) static

// Halves are only storage: all arithmetic is in floats. Rounding to the nearest half would undo any
// slow change, so 13 random bits are added to the 13 that are cut off, which is right on average.
#if FP16
#define LOAD(f, at) vload_half(at, (global const half *)(f))
#define STORE(f, at, value, noise) vstore_half_rtz(as_float(as_uint(value) + (noise)), at, (global half *)(f))
#else
#define LOAD(f, at) (f)[at]
#define STORE(f, at, value, noise) (f)[at] = (value)
#endif

INLINE uint rounding_noise(uint cell, uint step) {
    uint h = (cell + step * 0x9E3779B9) * 0x85EBCA6B;
    return (h ^ h >> 15) * 0xC2B2AE35 >> 19;
}

constant int DIRECTION[19][3] = {
    {0, 0, 0},
    {1, 0, 0}, {-1, 0, 0}, {1, 1, 0}, {-1, -1, 0}, {1, -1, 0}, {-1, 1, 0},
    {0, 1, 0}, {0, -1, 0}, {0, 1, 1}, {0, -1, -1}, {0, 1, -1}, {0, -1, 1},
    {0, 0, 1}, {0, 0, -1}, {1, 0, 1}, {-1, 0, -1}, {-1, 0, 1}, {1, 0, -1},
};

INLINE int opposite(int i) { return i == 0 ? 0 : i % 2 ? i + 1 : i - 1; }

// One step back, none or one forward along an axis that wraps.
INLINE uint moved(uint at, int by, uint size) { return by > 0 ? (at + 1 == size ? 0 : at + 1) : by < 0 ? (at ? at : size) - 1 : at; }

INLINE uint cell_at(uint x, uint y, uint z) { return (z * NY + y) * NX + x; }

// A row of cells keeps its 19 rows of populations together, so that a work-group stays within a few pages of memory.
INLINE size_t slot(int i, uint x, uint y, uint z) { return (size_t)(z * NY + y) * (19 * NX) + x + i * NX; }

// Where the population that arrives in direction i lies. A cell leaves its new populations in the
// places that it has read, each in that of its opposite, so one copy of the lattice is enough (the AA
// pattern). Even steps use the cell's own places, and odd steps its neighbours'.
INLINE size_t place(int i, uint x, uint y, uint z, bool odd) {
    if (!odd) return slot(i, x, y, z);
    return slot(opposite(i), moved(x, -DIRECTION[i][0], NX), moved(y, -DIRECTION[i][1], NY), moved(z, -DIRECTION[i][2], NZ));
}

// Density less 1, velocity, and momentum flux less pressure: xx, yy, zz, and xy, yz, zx.
typedef struct {
    float rho, u[3], normal[3], shear[3];
} Fluid;

INLINE Fluid equilibrium(float rho, float u, float v, float w) {
    return (Fluid){rho, {u, v, w}, {u * u, v * v, w * w}, {u * v, v * w, w * u}};
}

INLINE Fluid arriving(global const float *f, uint x, uint y, uint z, bool odd) {
    float in[19], slanted[3], sideways[3];
    EACH(i, 19) in[i] = LOAD(f, place(i, x, y, z, odd));
    Fluid c;
    c.rho = in[0];
    EACH(a, 3) {
        const float *p = in + 1 + 6 * a;
        float straight = p[0] + p[1], rising = p[2] + p[3], falling = p[4] + p[5];
        slanted[a] = rising + falling;
        sideways[a] = (p[2] - p[3]) - (p[4] - p[5]);
        c.u[a] = (p[0] - p[1]) + (p[2] - p[3]) + (p[4] - p[5]);
        c.normal[a] = straight + slanted[a];
        c.shear[a] = rising - falling;
        c.rho += c.normal[a];
    }
    EACH(a, 3) {
        c.u[a] += sideways[(a + 2) % 3];
        c.normal[a] += slanted[(a + 2) % 3] - c.rho * (1 / 3.f);
    }
    return c;
}

// A regularised collision: shear relaxes at the rate that gives the viscosity, and all else at once.
// Smagorinsky's eddy viscosity takes over where it is the greater, and a jet is braked before it nears the speed of sound.
INLINE Fluid collide(Fluid c, float viscosity, float smagorinsky) {
    float fast = c.u[0] * c.u[0] + c.u[1] * c.u[1] + c.u[2] * c.u[2], brake = fast > 0.09f ? 0.09f * native_recip(fast) : 1;
    Fluid e = equilibrium(c.rho, brake * c.u[0], brake * c.u[1], brake * c.u[2]);
    float stretch[3], shear[3], squared = 0;
    EACH(a, 3) stretch[a] = c.normal[a] - c.u[a] * c.u[a], shear[a] = c.shear[a] - c.u[a] * c.u[(a + 1) % 3];
    float swell = (stretch[0] + stretch[1] + stretch[2]) * (1 / 3.f);
    EACH(a, 3) stretch[a] -= swell, squared += 0.5f * stretch[a] * stretch[a] + shear[a] * shear[a];
    float eddy = 6 * smagorinsky * smagorinsky * native_sqrt(squared);
    float kept = 1 - native_recip(3 * (eddy > viscosity ? eddy : viscosity) + 0.5f);
    EACH(a, 3) e.normal[a] += kept * stretch[a], e.shear[a] += kept * shear[a];
    return e;
}

// The populations that have these moments, with the higher ones of a Hermite series.
INLINE void populations(Fluid c, float *out) {
    float abb[3], aab[3], aabb[3]; // a quarter of each
    EACH(a, 3) {
        int b = (a + 1) % 3;
        float shear = 0.5f * (c.shear[a] - c.u[a] * c.u[b]);
        abb[a] = c.u[b] * shear + c.u[a] * (0.25f * c.normal[b] + 1 / 12.f);
        aab[a] = c.u[a] * shear + c.u[b] * (0.25f * c.normal[a] + 1 / 12.f);
        aabb[a] = (c.rho * (1 / 3.f) + c.normal[a] + c.normal[b]) * (1 / 12.f);
    }
    out[0] = (c.rho - c.normal[0] - c.normal[1] - c.normal[2]) * (1 / 3.f);
    EACH(a, 3) {
        float *p = out + 1 + 6 * a;
        float even = 0.5f * (c.rho * (1 / 3.f) + c.normal[a]) - 2 * (aabb[a] + aabb[(a + 2) % 3]);
        float odd = 0.5f * c.u[a] - 2 * (abb[a] + aab[(a + 2) % 3]);
        float rising = aabb[a] + 0.25f * c.shear[a], falling = aabb[a] - 0.25f * c.shear[a];
        p[0] = even + odd, p[2] = rising + (abb[a] + aab[a]), p[4] = falling + (abb[a] - aab[a]);
        p[1] = even - odd, p[3] = rising - (abb[a] + aab[a]), p[5] = falling - (abb[a] - aab[a]);
    }
}
