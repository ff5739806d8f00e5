// Floating-point arithmetic in integers. It gives the bits that IEEE 754 asks for on every device, also on one without doubles.

#pragma once

// A binary format is the bits of its significand, and the exponent of its smallest subnormal number.
#define FORMAT_half (int2)(11, -24)
#define FORMAT_float (int2)(24, -149)
#define FORMAT_double (int2)(53, -1074)

// Soft is a finite number, digits * 2^exponent. Unless digits is 0, it has SOFT_BITS bits. A result that is not exact has its
// lowest bit set, so that it still rounds to any format as the exact one would.
typedef struct {
    ulong digits;
    int exponent;
    int negative;
} Soft;

#define SOFT_BITS 61

// Shifts right, and sets the lowest bit if any that was set is lost.
ulong shift_sticky(ulong digits, int by) {
    by = min(by, 63);
    ulong kept = digits >> by;
    return kept | (kept << by != digits);
}

Soft soft(ulong digits, int exponent, bool negative) {
    int excess = 64 - (int)clz(digits) - SOFT_BITS;
    Soft x = {excess > 0 ? shift_sticky(digits, excess) : digits << -excess, exponent + excess, negative};
    if (digits == 0) x.exponent = -100000; // Zero is below every other number.
    return x;
}

// The bits of x's magnitude in a format, rounded to nearest and to even. Beyond the format's largest number they keep counting up.
ulong packed(Soft x, int2 format) {
    int dropped = max(SOFT_BITS - format.x, format.y - x.exponent);
    ulong quarters = shift_sticky(x.digits, dropped - 2);
    ulong significand = (quarters + 1 + (quarters >> 2 & 1)) >> 2;
    return ((ulong)(x.exponent + dropped - format.y) << (format.x - 1)) + significand;
}

// The reverse of packed. The result is not normalised: its exponent is that of the format's last place.
Soft fields_of(ulong bits, int2 format, bool negative) {
    int above_lowest = max((int)(bits >> (format.x - 1)) - 1, 0);
    Soft x = {bits - ((ulong)above_lowest << (format.x - 1)), format.y + above_lowest, negative};
    return x;
}

Soft normalised(Soft x) { return soft(x.digits, x.exponent, x.negative); }

Soft rounded(Soft x, int2 format) { return normalised(fields_of(packed(x, format), format, x.negative)); }

// An integer that has the order of x's value in a format.
long ordinal(Soft x, int2 format) {
    long magnitude = packed(x, format);
    return x.negative ? -magnitude : magnitude;
}

// These give a value's own digits and exponent. An integer's exponent is 0.
Soft split_double_bits(ulong bits) { return fields_of(bits & LONG_MAX, FORMAT_double, bits >> 63); }

Soft split_float(float v) { return fields_of(as_uint(v) & INT_MAX, FORMAT_float, as_uint(v) >> 31); }

Soft split_long(long v) {
    Soft x = {abs(v), 0, (ulong)v >> 63}; // On Mesa's rusticl, v < 0 is false for a long that was an int.
    return x;
}

Soft split_ulong(ulong v) {
    Soft x = {v, 0, 0};
    return x;
}

#define split_double(v) split_double_bits(as_ulong(v))

// These round to a type. A number that is too large becomes infinite.
float float_of(Soft x) { return as_float((uint)min(packed(x, FORMAT_float), 0x7F800000UL) | (uint)x.negative << 31); }

#define double_of(x) as_double(min(packed(x, FORMAT_double), 0x7FF0000000000000UL) | (ulong)(x).negative << 63)

// It must not change x, since Mesa's rusticl would change the caller's too.
Soft negated(Soft x) { return soft(x.digits, x.exponent, !x.negative); }

// Where the signs differ, both numbers must be exact.
Soft soft_sum(Soft a, Soft b) {
    int exponent = max(a.exponent, b.exponent);
    long first = shift_sticky(a.digits, exponent - a.exponent), second = shift_sticky(b.digits, exponent - b.exponent);
    long sum = (a.negative ? -first : first) + (b.negative ? -second : second);
    return soft(abs(sum), exponent, sum < 0);
}

Soft soft_product(Soft x, uint factor) {
    ulong low = x.digits * factor, high = mul_hi(x.digits, (ulong)factor);
    int excess = 64 - (int)clz(high);
    return soft(high == 0 ? low : high << (64 - excess) | shift_sticky(low, excess), x.exponent + excess, x.negative);
}

// The divisor must be from 1 to 2^31 - 1.
Soft soft_quotient(Soft x, uint divisor) {
    ulong whole = x.digits / divisor;
    int room = (int)clz(whole) - (64 - SOFT_BITS);
    ulong rest = (x.digits % divisor) << room;
    return soft(whole << room | rest / divisor | (rest % divisor != 0), x.exponent - room, x.negative);
}
