// With which = 0, every access is in bounds.

#define AT(p, i) p[i]
#define ONLY(n) (which == n)
#define DEFINE_GET(T) T get_##T(global const T *from, int i) { return from[i]; }

typedef struct { float x, y; } Pair;
typedef global const float *Floats;
enum { EIGHT = 8 };
constant float primes[] = {2, 3, 5};

DEFINE_GET(float) // which 1: read past the end of in in step 1: at offset 8,

#ifdef __OPENCL_VERSION__
float total(Floats p, int count) {
    float sum = 0;
    for (Floats end = &p[count]; p < end;) sum += *p++; // which 2: read past the end of in in step 1: at offset 8,
    return sum;
}
#else
#error The driver defines that macro.
#endif

float left_of(local float *cell, int reach) { return cell[-reach]; } // which 17: read before the start of the array square in step 1: at offset -1,

kernel void inner(global float *to, int i) { to[i] = 5; } // which 3: wrote past the end of out in step 1: at offset 8,

kernel void reach(global const float *in, global float *out, volatile global int *counts, global Pair *pairs,
                  global const half *halves, constant float *table, local float *tile, int which) {
    local float square[2][2];
    float own[2] = {[0] = in[0], [1] = in[SECOND]};
    Pair pair = (Pair){.x = in[0], .y = 0};

    out[0] = total(in, EIGHT + ONLY(2));
    out[1] = get_float(in, 1 + 7 * ONLY(1));
    inner(out, 3 + 5 * ONLY(3));
    AT(out, 2 + ONLY(4) * 100000) = 3; // which 4: wrote past the end of out in step 1: at offset 100002,
    pair.y = *(in - ONLY(5)); // which 5: read before the start of in in step 1: at offset -1,
    pair.y += (pairs + 2 * ONLY(6))->x; // which 6: read past the end of pairs in step 1: at offset 2,
    float4 four = vload4(1, in + ONLY(7)); // which 7: read past the end of in in step 1: at offset 8,
    vstore2((float2)(four[3], 1), 2 + 2 * ONLY(8), out); // which 8: wrote past the end of out in step 1: at offsets 8 to 9,
    atomic_inc(&counts[1 + ONLY(9)]); // which 9: wrote past the end of counts in step 1: at offset 2,
    tile[3 + ONLY(10)] = pair.y; // which 10: wrote past the end of tile in step 1: at offset 4,
    square[0][1 + ONLY(11)] = tile[3]; // which 11: wrote past the end of the array square[0] in step 1: at offset 2,
    out[6] = square[0][1] + table[7 + ONLY(12)]; // which 12: read past the end of in in step 1: at offset 8,
    out[6] += left_of(square[0] + 1, 2 * ONLY(17)) - square[0][1];
    out[7] = own[1 + ONLY(13)]; // which 13: read past the end of the array own in step 1: at offset 2,
    out[7] *= primes[-ONLY(14)]; // which 14: read before the start of the array primes in step 1: at offset -1,
    out[7] /= vload_half(3 + ONLY(15), halves); // which 15: read past the end of halves in step 1: at offset 4,
    if (ONLY(16)) out[(global float *)pairs - out] = 0; // which 16: wrote
    if (which < 0) out[sizeof(own) / sizeof own[100]] = ((float *)&four)[1];
}
