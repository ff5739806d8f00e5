// The sum of a histogram's bin, which is exact. So it does not depend on the order of its terms.
//
// A sum is an integer of WORDS words in two's complement, lowest first. It counts units of 2^LOWEST, the smallest
// weight that there is, and is long enough for any sum of the largest. With REAL_WEIGHTS one more word follows, which
// notes the weights that are not finite. STRIDE is the words of a bin in all.

#pragma once

#include "overflow.h"
#include "soft_float.h"

#define STRIDE (WORDS + REAL_WEIGHTS)
#define PLUS_INFINITY 1u
#define MINUS_INFINITY 2u // A NaN sets both.

#if REAL_WEIGHTS
#define LOWEST (JOIN(FORMAT_, TERM)).y
#else
#define LOWEST 0
#endif

// With LOCAL_WORDS, each group has sums of its own in that much local memory.
#if LOCAL_WORDS
typedef volatile local uint *Sums;
#else
typedef volatile global uint *Sums;
#endif

// Adds a term that has not been normalised. The item whose atomic makes a word wrap round carries to the next one.
void add_term(Sums sum, Soft term) {
    uint shift = (term.exponent - LOWEST) % 32;
    uint digit = term.digits << shift;
    ulong higher = term.digits >> (32 - shift);
    for (uint word = (term.exponent - LOWEST) / 32; word < WORDS && (digit | higher) != 0; word++) {
        if (digit != 0) {
            uint old = atomic_add(sum + word, term.negative ? -digit : digit);
            higher += term.negative ? old < digit : old + digit < digit;
        }
        digit = higher;
        higher >>= 32;
    }
}

#ifdef TERM
void add_weight(Sums sum, TERM weight) {
#if REAL_WEIGHTS
    if (!isfinite(weight)) {
        atomic_or(sum + WORDS, (weight < 0 ? 0 : PLUS_INFINITY) | (weight > 0 ? 0 : MINUS_INFINITY));
        return;
    }
#endif
    add_term(sum, JOIN(split_, TERM)(weight));
}
#endif

void add_count(Sums sum, uint count) {
    if (WORDS == 1) atomic_add(sum, count);
    else add_term(sum, split_ulong(count));
}

// Adds word i of a group's own sums to those of all groups.
void hand_in(volatile global uint *sums, uint i, uint digit) {
    if (digit == 0) return;
    uint word = i % STRIDE;
    if (word == WORDS) atomic_or(sums + i, digit);
    for (; word + 1 < WORDS; word++, i++) {
        if (atomic_add(sums + i, digit) + digit >= digit) return;
        digit = 1;
    }
    if (word + 1 == WORDS) atomic_add(sums + i, digit);
}

#if INTO_REAL
Soft soft_total(global const uint *sum) {
    bool negative = sum[WORDS - 1] >> 31;
    Soft total = soft(0, 0, false);
    uint carry = negative;
    for (int word = 0; word < WORDS; word++) {
        uint digit = (negative ? ~sum[word] : sum[word]) + carry;
        carry &= digit == 0;
        total = soft_sum(total, soft(digit, LOWEST + 32 * word, false));
    }
    total.negative = negative;
    return total;
}

// Rounds a sum to the type INTO, and says whether that holds it.
bool read_sum(global const uint *sum, INTO *result) {
#if REAL_WEIGHTS
    if (sum[WORDS] != 0) {
        float not_a_number = as_float(0x7FC00000); // The bits of NAN differ between devices.
        *result = sum[WORDS] == PLUS_INFINITY ? INFINITY : sum[WORDS] == MINUS_INFINITY ? -INFINITY : not_a_number;
        return true;
    }
#endif
    Soft total = soft_total(sum);
    *result = JOIN(INTO, _of)(total);
    return isfinite(*result) && (total.digits == 0 || packed(total, JOIN(FORMAT_, INTO)) != 0);
}
#else
bool read_sum(global const uint *sum, INTO *result) {
    uint words[4];
    for (int word = 0; word < 4; word++) words[word] = word < WORDS ? sum[word] : -(sum[WORDS - 1] >> 31);
    ulong low = upsample(words[1], words[0]), high = upsample(words[3], words[2]);
    *result = (INTO)low;
    return HOLDS(*result, low, high);
}
#endif
