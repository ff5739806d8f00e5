// Line integral convolution: noise on a plane, averaged along the streamlines of a field's vectors in that plane.
//
// The noise is fixed to the field, in octaves whose texels are powers of two of `texel_unit`. An octave's
// streaks depend on nothing but the place, and the camera only chooses which octaves a pixel shows.

#include "clip.h"
#include "color.h"
#include "light.h"

// The unit vectors `across`, `along` and `normal` are the plane's axes. The view's origin lies at `anchor` in
// the noise. `grain` is in pixels, `reach` is the length of a streak in grains, and `phase` is in turns.
#define FLOW_PARAMS SOURCE_PARAMS, FIELD_PARAMS, float3 across, float3 along
#define FLOW_ARGS SOURCE_ARGS, FIELD_ARGS, across, along
#define STREAK_PARAMS global const char *noise, float2 anchor, float reach, float phase
#define STREAK_ARGS noise, anchor, reach, phase
#define PARAMS FLOW_PARAMS, STREAK_PARAMS, COLOR_PARAMS, float3 normal, float at, float texel_unit, float grain, float contrast, float16 clip
#define ARGS FLOW_ARGS, STREAK_ARGS, COLOR_ARGS, normal, at, texel_unit, grain, contrast, clip

// Samples lie this many texels apart. Any further, and they would show as beads along a streak.
#define STRIDE (0.75f * TEXELS_PER_GRAIN)

// Floats near zero keep more of a texel's fraction.
float2 in_one_period(float2 texel) { return texel - NOISE_SIDE * floor(texel / NOISE_SIDE); }

// render/lic_noise.go makes the noise. It has a mean of 0 and a variance of 1.
float noise_at(global const char *noise, float2 texel) {
    float2 corner = floor(texel), f = texel - corner;
    int2 a = convert_int2(corner) & (NOISE_SIDE - 1), b = (a + 1) & (NOISE_SIDE - 1);
    global const char *below = noise + a.y * NOISE_SIDE, *above = noise + b.y * NOISE_SIDE;
    float left = mix((float)below[a.x], (float)above[a.x], f.y), right = mix((float)below[b.x], (float)above[b.x], f.y);
    return mix(left, right, f.x) * (1.0f / NOISE_LEVELS);
}

// The direction of the flow in the plane, at a place in cells. It is zero where there is none: the vector is
// zero or not finite, or it crosses the plane so squarely that only its rounding errors lie in it.
float2 heading(float3 p, FLOW_PARAMS) {
    CORNERS_ROUND(float4, VECTOR_CELL, SOURCE, p);
    float4 mixed = TRILINEAR(AS_IT_IS);
    float3 v = (float3)(mixed.xy, DIMS == 3 ? mixed.z : 0);
    v *= tamer(v);
    float2 within = (float2)(dot(v, across), dot(v, along));
    float square = dot(within, within);
    return square > 1e-10f * dot(v, v) && square < INFINITY ? within * rsqrt(square) : (float2)0;
}

// The weight of a sample, at a share of the way from a streak's middle to its end. Moving streaks have a wave on top of that.
float weight_at(float share, float phase) {
    float bell = (1 - share * share) * (1 - share * share);
    return MOVING ? bell * native_cos(2 * M_PI_F * (share / WAVELENGTH + phase)) : bell;
}

// One octave's streaks at a point, where the flow has the heading `first`. The result has a variance near 1.
float convolve(float3 point, float2 first, float texel, FLOW_PARAMS, STREAK_PARAMS) {
    float2 start = in_one_period((float2)(dot(point, across), dot(point, along)) / texel) + in_one_period(anchor / texel);
    float3 cell = to_cells(point, FIELD_ARGS), cells_per_texel = texel * cell_density(FIELD_ARGS);
    float steps = fmax(reach * (TEXELS_PER_GRAIN / STRIDE), 1.0f);
    int samples = (int)ceil(steps);
    float middle = weight_at(0, phase), sum = middle * noise_at(noise, start), squares = middle * middle;
    for (int way = -1; way <= 1; way += 2) {
        float2 gone = 0, now = (float)way * first, before = now;
        for (int i = 1; i < samples; i++) {
            gone += STRIDE * (1.5f * now - 0.5f * before); // Adams-Bashforth is of second order, with one reading of the field.
            float weight = weight_at(way * i / steps, phase);
            sum += weight * noise_at(noise, start + gone);
            squares += weight * weight;
            // A streak that ended at a wall or a sink would be shorter than its neighbours, and grainy. So it goes straight on.
            float2 next = heading(cell + (gone.x * across + gone.y * along) * cells_per_texel, FLOW_ARGS);
            float agreement = dot(next, now);
            before = now;
            now = agreement > 0 ? next : agreement < 0 ? -next : now;
        }
    }
    const float gain = 1.15f; // Neighbouring samples cancel a little.
    return gain * sum * rsqrt(fmax(squares, 1e-6f));
}

// The width of a pixel on the plane. A slanting plane has coarser streaks, which would otherwise alias.
float footprint(Ray ray, float z, float3 normal, VIEW_PARAMS) {
    float facing = fabs(dot(normal, normalize(ray.direction)));
    return 2 * lens.sd / window.y * (orthographic(camera) ? 1 : z) / clamp(1.3f * facing, 0.1f, 1.0f);
}

// Darkens or lightens a colour by a streak's value. It works on square roots, which the eye sees as nearly even steps.
float3 streaked(float3 color, float value, float contrast) {
    float share = 0.5f + 0.5f * value * rsqrt(1 + value * value);
    float3 plain = sqrt(color), dark = 0.1f * plain, light = fmin(1.55f * plain + 0.2f, fmax(plain, 1.0f));
    float3 root = mix(plain, mix(dark, light, share), contrast);
    return root * root;
}

Hit trace(Ray ray, VIEW_PARAMS, PARAMS) {
    float z = (at - dot(normal, ray.origin)) / dot(normal, ray.direction);
    float3 room = 1e-4f * (high - low); // for a plane on one of the box's faces
    if (DIMS == 2) room = (float3)(0, 0, 1 + fabs(high.z - low.z));
    float2 span = through_kept_box(ray, low - room, high + room, clip);
    if (!(z >= span.x && z <= span.y)) return MISS;
    float3 point = ray.origin + z * ray.direction, p = to_cells(point, FIELD_ARGS);
    float4 color = color_at(p, cells, COLOR_ARGS);
    if (color.w < 0.5f) return MISS;
    float depth = z * 1.0005f; // a little back, behind lines that lie in it
    float2 first = heading(p, FLOW_ARGS);
    if (contrast == 0 || (first.x == 0 && first.y == 0)) return unlit(color.xyz, depth);

    // Between two octaves, one fades into the other. They are unrelated, so their variances add up.
    float level = log2(footprint(ray, z, normal, VIEW_ARGS) * grain / (TEXELS_PER_GRAIN * texel_unit));
    float finer = floor(level), coarse_share = smoothstep(0.2f, 0.8f, level - finer), value = 0;
    for (int coarse = 0; coarse < 2; coarse++) {
        float weight = coarse ? coarse_share : 1 - coarse_share;
        if (weight > 0) value += weight * convolve(point, first, ldexp(texel_unit, (int)finer + coarse), FLOW_ARGS, STREAK_ARGS);
    }
    value *= rsqrt(coarse_share * coarse_share + (1 - coarse_share) * (1 - coarse_share));
    return unlit(streaked(color.xyz, value, contrast), depth);
}

#include "raycast.h"
