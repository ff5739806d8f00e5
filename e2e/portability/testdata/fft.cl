// The inputs of fft.toml, and the checks of its results.

#include "tandem/random.h"

ulong own_index(ulong width, ulong ny) { return (get_global_id(2) * ny + get_global_id(1)) * width + get_global_id(0); }

// The impulse is at five sevenths of each axis.
ulong impulse_at(ulong n) { return n * 5 / 7; }

float impulse_here(ulong nx, ulong ny, ulong nz) {
    return get_global_id(0) == impulse_at(nx) && get_global_id(1) == impulse_at(ny) && get_global_id(2) == impulse_at(nz);
}

float2 noise_at(ulong i) { return random_uniform(0, (uint)i, (uint)(i >> 32), 0).xy - 0.5f; }

// The share of a turn by which the impulse delays frequency k.
float turns(ulong k, ulong n) { return (float)(k * impulse_at(n) % n) / n; }

kernel void start(global float *impulse, global float2 *noise, ulong nx, ulong ny, ulong nz) {
    ulong i = own_index(nx, ny);
    impulse[i] = impulse_here(nx, ny, nz);
    noise[i] = noise_at(i);
}

kernel void judge(global const float *impulse, global const float2 *wave, global const float2 *noise, global float *errors, ulong nx, ulong ny, ulong nz) {
    ulong i = own_index(nx, ny);
    float error = fabs(impulse[i] - impulse_here(nx, ny, nz)) + distance(noise[i], noise_at(i));
    if (get_global_id(0) <= nx / 2) {
        float angle = -2 * (turns(get_global_id(0), nx) + turns(get_global_id(1), ny) + turns(get_global_id(2), nz));
        error += distance(wave[own_index(nx / 2 + 1, ny)], (float2)(cospi(angle), sinpi(angle)));
    }
    errors[i] = error;
}
