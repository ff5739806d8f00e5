// Bluestein's algorithm, for a length with a large prime factor. With the chirp c[j] = exp(-πi j² / length),
// the transform of x is c times the convolution of c x with the conjugate of c. That convolution is done
// in `work`, whose axis has `padded` elements, by transforms between these kernels.

#include "fft.h"

INLINED INDEX own_element(void) { return (INDEX)get_group_id(0) * get_local_size(0) + get_local_id(0); }

// The filter is the conjugate of the chirp, at both the positive and the negative offsets. The roots are of order 2 × length.
kernel void make_chirp(global COMPLEX *chirp, global COMPLEX *filter, global const COMPLEX *roots, uint root_bits, INDEX length, INDEX padded) {
    INDEX i = own_element();
    if (i >= padded) return;
    ulong j = min(i, padded - i);
    COMPLEX c = 0;
    if (j < length) c = root(roots, root_bits, j * j % (2 * (ulong)length));
    if (i < length) chirp[i] = c;
    filter[i] = (COMPLEX)(c.x, -c.y);
}

kernel void pad(global const REAL *from, int from_layout, global COMPLEX *work, global const COMPLEX *chirp,
                INDEX length, INDEX padded, INDEX stride, INDEX slabs, REAL sign) {
    INDEX element = own_element(), slab = element / (padded * stride), i = element - slab * padded * stride;
    if (slab >= slabs) return;
    COMPLEX z = 0;
    if (i < length * stride) z = product(load(from, from_layout, slab, length * stride, i) * (COMPLEX)(1, sign), chirp[i / stride]);
    work[element] = z;
}

kernel void apply_filter(global COMPLEX *work, global const COMPLEX *filter, INDEX padded, INDEX stride, INDEX slabs) {
    INDEX element = own_element();
    if (element < padded * stride * slabs) work[element] = product(work[element], filter[element / stride % padded]);
}

kernel void unpad(global const COMPLEX *work, global REAL *to, int to_layout, global const COMPLEX *chirp,
                  INDEX length, INDEX padded, INDEX stride, INDEX slabs, REAL sign, REAL scale) {
    INDEX element = own_element(), slab = element / (length * stride), i = element - slab * length * stride;
    if (slab >= slabs) return;
    COMPLEX z = product(work[slab * padded * stride + i], chirp[i / stride]);
    store(to, to_layout, slab, length * stride, i, z * (COMPLEX)(scale, sign * scale));
}
