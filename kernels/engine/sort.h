// The digits of a radix sort's keys. KEY is the unsigned type of a key's size.

#pragma once

#define SIGN ((KEY)1 << (8 * sizeof(KEY) - 1))

// No key sorts after this one.
#define LAST_KEY (REAL || SIGNED ? ~SIGN : ~(KEY)0)

// Signed and floating-point keys are mapped to unsigned ones in the same order.
uint digit(KEY key, int shift, uint mask) {
#if REAL
    key ^= key & SIGN ? ~(KEY)0 : SIGN;
#elif SIGNED
    key ^= SIGN;
#endif
    return (uint)(key >> shift) & mask;
}
