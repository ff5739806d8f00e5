// The Navier-Stokes equations in a periodic square of side 2π, by the pseudo-spectral method.
//
// The state is the Fourier transform of the vorticity. Derivatives are exact there, and products are
// taken on the grid. `modes` holds the wave vectors with k.x >= 0: the others are their conjugates.
//
// The velocity is one complex field, u + iv. Its square holds both u² - v² and 2uv, which are all that
// advection needs (Basdevant's form). So a stage costs two transforms.

#include "tandem/random.h"

float2 times(float2 a, float2 b) { return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

float2 conjugate(float2 a) { return (float2)(a.x, -a.y); }

// The wave vector of this work-item's element of a transform.
int2 wave_vector(int n) {
    int2 k = (int2)(get_global_id(0), get_global_id(1));
    return select(k, k - n, 2 * k > n);
}

// Where a wave vector lies in a transform whose rows have a width: n, or n / 2 + 1 for a real field.
int element(int2 k, int width, int n) { return (k.y < 0 ? k.y + n : k.y) * width + (k.x < 0 ? k.x + n : k.x); }

int mode_index(int2 k, int n) { return element(k, n / 2 + 1, n); }

float squared(int2 k) { return k.x * k.x + k.y * k.y; }

// Only wavenumbers below n / 3 are kept, so that no product of two can alias onto a third (the 2/3 rule).
bool is_kept(int2 k, int n) {
    int square = k.x * k.x + k.y * k.y;
    return square > 0 && square <= (n * n - 1) / 9;
}

// A mode of a random real field that has an energy of 1 on average, in a ring of wavenumbers around `peak`.
float2 random_mode(int2 k, int n, float peak, float width, ulong seed, ulong step, uint stream) {
    bool is_twin = k.x == 0 && k.y < 0;
    float2 normal = random_normal(seed, (ulong)k.x << 32 | (uint)(is_twin ? -k.y : k.y), step, stream).xy;
    float wavenumber = sqrt(squared(k)), away = (wavenumber - peak) / width;
    float spectrum = exp(-away * away / 2) / (width * sqrt(2 * M_PI_F));
    return (float)n * n * sqrt(spectrum * wavenumber / (2 * M_PI_F)) * (is_twin ? conjugate(normal) : normal);
}

kernel void sow(global float2 *modes, int n, float eddies, float speed, ulong seed) {
    int2 k = wave_vector(n);
    modes[mode_index(k, n)] = is_kept(k, n) ? speed * M_SQRT1_2_F * random_mode(k, n, eddies, eddies / 4, seed, 0, 0) : 0;
}

kernel void truncate(global float2 *modes, int n) {
    int2 k = wave_vector(n);
    if (!is_kept(k, n)) modes[mode_index(k, n)] = 0;
}

// The transform of u + iv is that of the vorticity times (k.x + i k.y) / k².
kernel void induce(global float2 *flow, global const float2 *trial, int n) {
    int2 k = wave_vector(n);
    float2 velocity = 0;
    if (is_kept(k, n)) {
        float2 vorticity = k.x >= 0 ? trial[mode_index(k, n)] : conjugate(trial[mode_index(-k, n)]);
        velocity = times(convert_float2(k), vorticity) / squared(k);
    }
    flow[element(k, n, n)] = velocity;
}

kernel void square(global float2 *flow) {
    int i = get_global_id(0);
    flow[i] = times(flow[i], flow[i]);
}

// How fast advection changes the vorticity: ∂x∂y (u² - v²) + (∂y² - ∂x²) uv, from the transform of (u + iv)².
float2 advection(global const float2 *flow, int2 k, int n) {
    float2 here = flow[element(k, n, n)], opposite = conjugate(flow[element(-k, n, n)]);
    float2 difference = (here + opposite) / 2, product = times(here - opposite, (float2)(0, -0.25f));
    return (float)(k.x * k.x - k.y * k.y) * product - (float)(k.x * k.y) * difference;
}

// One of the four stages of Runge and Kutta's step. Viscosity and drag are exact factors, and so set no limit to dt.
kernel void advance(global float2 *modes, global float2 *trial, global float2 *sum, global const float2 *flow,
                    int n, int stage, float dt, float viscosity, float drag) {
    int2 k = wave_vector(n);
    if (!is_kept(k, n)) return;
    int i = mode_index(k, n);
    float2 change = dt * advection(flow, k, n);
    float fade = exp(-(viscosity * squared(k) + drag) * dt / 2); // in half a step

    if (stage == 0) {
        sum[i] = fade * change;
        trial[i] = fade * (modes[i] + change / 2);
    } else if (stage == 1) {
        sum[i] += 2 * change;
        trial[i] = fade * modes[i] + change / 2;
    } else if (stage == 2) {
        sum[i] += 2 * change;
        trial[i] = fade * (fade * modes[i] + change);
    } else {
        modes[i] = fade * fade * modes[i] + (fade * sum[i] + change) / 6;
    }
}

// Random kicks, new at each step, put in energy at a mean rate of `power`.
kernel void kick(global float2 *modes, int n, float power, float forced, float dt, ulong seed, ulong step) {
    int2 k = wave_vector(n);
    if (!is_kept(k, n) || sqrt(squared(k)) > forced + 5) return;
    modes[mode_index(k, n)] += sqrt(power * dt) * random_mode(k, n, forced, 1, seed, step, 1);
}

// The mouse pushes a round patch of fluid along, which adds the curl of that push to the vorticity.
kernel void stir(global float2 *modes, int n, float2 mouse, float2 mouse_move, float dt) {
    int2 k = wave_vector(n);
    if (!is_kept(k, n)) return;
    float2 wave = convert_float2(k), pull = mouse_move * (2 * M_PI_F / n) / dt;
    float2 push = 20 * dt * pull / max(length(pull), 1.0f);
    float radius = 0.1f, patch = radius * radius / (2 * M_PI_F) * exp(-radius * radius * squared(k) / 2);
    float phase = -2 * dot(wave, mouse - 0.5f) / n;
    modes[mode_index(k, n)] += (float)n * n * patch * (wave.x * push.y - wave.y * push.x) * (float2)(-sinpi(phase), cospi(phase));
}

// Each mode's part of the mean energy, v² / 2, and of the mean enstrophy, vorticity² / 2.
kernel void weigh(global float *wavenumbers, global float *energies, global float *enstrophies, global const float2 *modes, int n) {
    int2 k = wave_vector(n);
    int i = mode_index(k, n);
    float2 amplitude = modes[i] / ((float)n * n);
    wavenumbers[i] = sqrt(squared(k));
    enstrophies[i] = dot(amplitude, amplitude) * (k.x > 0 ? 1 : 0.5f); // It stands for its conjugate too.
    energies[i] = enstrophies[i] / max(squared(k), 1.0f);
}
