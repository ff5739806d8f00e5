// Keeps an automatic range from flickering, and chooses its units as internal/plan/units.go chooses those
// of a stated one. `summary` has the data's least and greatest value in z and w, in the type EXACT.

#include "range.h"

#ifdef DOUBLES
#define REAL double
#define REAL_MIN DBL_MIN
#define REAL_MAX DBL_MAX
#else
#define REAL float
#define REAL_MIN FLT_MIN
#define REAL_MAX FLT_MAX
#endif
#define REAL2 JOIN(REAL, 2)
#define EXACT4 JOIN(EXACT, 4)

// Over fewer octaves than this, a logarithmic scale is straight to within a tenth of a colour's step.
// It is then drawn as a linear one, which can tell the closest of values apart.
#define STRAIGHT (1.0f / 256)
// Floats hold so many octaves with room to spare. Doubles that span more have a root taken.
#define MOST_OCTAVES 200

REAL middle_of(REAL2 ends) { return sqrt(ends.x) * sqrt(ends.y); }
REAL octaves_in(REAL2 ends) { return 2 * log2(ends.y / middle_of(ends)); }

// Units that bring a difference of the given size near 1.
Units new_units(REAL origin, REAL size) {
    Units u = {1, 0, 0, 1, 0, size > 0 ? -ilogb(fmin(size, REAL_MAX)) : 0, 0};
#ifdef DOUBLES
    u.origin = as_ulong(origin);
#else
    u.exponent = clamp(u.exponent, -126, 127);
#endif
    u.scale = ldexp(1.0f, clamp(u.exponent, -126, 127));
    u.offset = ldexp(origin, u.exponent);
    return u;
}

Units linear_units(EXACT base, REAL2 shown) {
    REAL origin = INTEGERS ? 0 : clamp((REAL)0, shown.x, shown.y);
    Units u = new_units(base + origin, shown.x < shown.y ? shown.y - shown.x : fabs(base + origin));
    if (INTEGERS) u.origin = base;
    REAL2 ends = ldexp(shown, u.exponent) - ldexp(origin, u.exponent);
    u.pivot = shown.x < shown.y ? ends.x : ends.x - 0.5f;
    u.slope = shown.x < shown.y ? 1 / (ends.y - ends.x) : 1;
    return u;
}

Units log_units(REAL2 ends) {
#ifdef DOUBLES
    Units u = new_units(0, middle_of(ends));
    u.root = fmax(1.0, octaves_in(ends) / MOST_OCTAVES);
    u.pivot = pow(ldexp(middle_of(ends), u.exponent), 1.0 / u.root);
#else
    Units u = new_units(0, 1);
    u.root = 1;
    u.pivot = middle_of(ends);
#endif
    u.slope = u.root / octaves_in(ends);
    return u;
}

// How far one end moves out, given by how much the data is outside it; `span` is the data's.
REAL widening(REAL outside, REAL span) {
    if (outside > 0) return outside + span / 10;     // at once, with room to grow
    return outside < -span / 3 ? outside / 12 : 0;   // gently, and only when much is unused
}

// The next ends of a range. All numbers are counted from a base, so zero need not be 0.
REAL2 moved(REAL2 shown, REAL2 data, REAL zero, bool logarithmic) {
    bool ratios = logarithmic && zero == 0 && octaves_in(data) > STRAIGHT;
    REAL2 d = ratios ? log(data) : data, s = ratios ? log(shown) : shown;
    REAL2 move = (REAL2)(-widening(s.x - d.x, d.y - d.x), widening(d.y - s.y, d.y - d.x));
    shown = clamp(ratios ? shown * exp(move) : shown + move, -REAL_MAX, REAL_MAX);
    // The room does not cross zero: speeds stay positive, and a logarithm stays finite.
    if (logarithmic) shown.x = fmax(shown.x, fmin(data.x, zero * (1 - 0x1p-20f) + REAL_MIN));
    if (data.x >= zero) shown.x = fmax(shown.x, zero);
    if (data.y <= zero) shown.y = fmin(shown.y, zero);
    return shown;
}

REAL less(EXACT a, EXACT b) { return JOIN(difference_, EXACT)((EXACT4)a, (EXACT4)b).x; }

#ifdef POWER // The buffer has a Coding, with this power and `unit`.
#define CODING_PARAM , int unit

// The exponent that brings the least and the greatest stored float near 1.
int shift_of(float2 stored, bool logarithmic) {
    float size = logarithmic ? middle_of(stored) : fmax(fabs(stored.x), fabs(stored.y));
    return size > 0 && size < INFINITY ? ilogb(size) : 0;
}

// The numbers that two floats stand for, in units of 2^(POWER * (unit + shift)).
float2 decoded(float2 stored, int shift) {
    float2 near = ldexp(stored, -shift);
    return POWER == 1 ? near : copysign(fmin(near * near, FLT_MAX), near);
}

// The scale for the stored floats, given that for the decoded numbers.
float stored_scale(float scale, int shift) { return clamp(ldexp(POWER == 1 ? scale : sqrt(scale), -shift), FLT_MIN, FLT_MAX); }

// Units whose origin is a level, for a layer that only compares values with that.
kernel void around(global const float4 *summary, global uint4 *words, float level, int level_exponent, int unit) {
    int shift = shift_of(summary[0].zw, false);
    Units u = new_units(clamp(ldexp(level, level_exponent - POWER * (unit + shift)), -1e30f, 1e30f), 1);
    u.scale = stored_scale(u.scale, shift);
    ((global Range *)words)->units = u;
}
#else
#define CODING_PARAM
#endif

kernel void follow(global const EXACT4 *summary, global uint4 *words, int logarithmic, ulong now CODING_PARAM) {
    global Range *range = (global Range *)words;
    global REAL2 *kept = (global REAL2 *)&range->shown;
    EXACT least = summary[0].z, greatest = summary[0].w, base = 0, old_base = 0;
    if (!(least <= greatest)) { // nothing counts
        if (!range->type) range->units = new_units(0, 1);
        return;
    }
#ifdef POWER
    int shift = shift_of(summary[0].zw, logarithmic), change = range->unit - POWER * (unit + shift);
    least = decoded(summary[0].zw, shift).x;
    greatest = decoded(summary[0].zw, shift).y;
    *kept = ldexp(*kept, change);
    if (!all(isfinite(*kept))) *kept = 0; // The range starts afresh.
    range->unit -= change;
#endif
#if INTEGERS // where they are close together, floats can hold only their differences
    EXACT nearest = clamp((EXACT)0, least, greatest);
    if (less(greatest, least) < fabs((float)nearest) / 64) base = nearest;
    old_base = range->base;
    range->base = base;
#endif
    REAL2 data = (REAL2)(less(least, base), less(greatest, base)), shown = *kept + less(old_base, base);
    bool holds = shown.x <= data.x && data.y <= shown.y;
    if (!range->type || shown.x == shown.y) {
        shown = data;
    } else if ((uint)now != range->moment || !holds) { // a picture of the same step, from elsewhere, keeps its colours
        shown = moved(shown, data, -(REAL)base, logarithmic);
    }
    REAL2 ends = (REAL)base + shown;
    Units u = logarithmic && octaves_in(ends) > STRAIGHT ? log_units(ends) : linear_units(base, shown);
#ifdef POWER
    u.scale = stored_scale(u.scale, shift);
#endif
    range->units = u;
    range->top = ldexp(ends.y, u.exponent);
    range->type = TYPE_CODE;
    range->moment = now;
    *kept = shown;
}

#ifdef DOUBLES
// Units whose origin is a level, for a layer that only compares values with that.
kernel void around(global const double4 *summary, global uint4 *words, double level) {
    double size = fmax(summary[0].w - level, level - summary[0].z);
    ((global Range *)words)->units = new_units(level, size);
}
#endif
