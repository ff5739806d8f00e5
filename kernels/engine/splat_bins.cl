// Adds the light of points no larger than a pixel to the same sums as splat.cl, with a quarter of its atomics.
//
// The pixels are dealt out among BINS bins, a few at a time, so that any picture loads the bins evenly. A
// work-group sorts PAGE_POINTS points into a page, which has a sector of SLOTS records for each bin. A point that
// finds its sector full is added to its pixel at once. After a round of ROUND_PAGES pages, a group for each bin
// sums the bin's records in local memory. Which way a point takes may differ from run to run, but no sum does.
//
// A record is 48 bits: red, green, blue and the pixel's number in its bin, 12 bits each. A sector is 32 bytes,
// the least that the memory moves: the records' low 32 bits, then their high 16, then the count of its points.

#include "color.h"
#include "sprite.h"
#include "tally.h"

#define SLOTS 5
#define FIELD_MASK 4095

// This many neighbouring sums go to one bin, so that they share a cache line too.
#define RUN 16

uint bin_of(uint place) { return place / RUN % BINS; }
uint number_in_bin(uint place) { return place / (RUN * BINS) * RUN + place % RUN; }
uint place_of(uint bin, uint number) { return (number / RUN * BINS + bin) * RUN + number % RUN; }

// Where a sector's first uint4 is. Those of one bin lie together for 16 pages, so that they are read in long runs.
uint sector_of(uint page, uint bin) { return 2 * ((page / 16 * BINS + bin) * 16 + page % 16); }

typedef JOIN(POSITION_EXACT, 4) Position;

// Positions and pages pass through the cache once. NVIDIA's can be told so, and then keeps the sums instead.
Position load_position(POSITION_TYPE position, ulong i) {
#if defined(__NV_CL_C_VERSION) && FLOAT4_POSITIONS
    float4 p;
    asm("ld.global.cs.v4.f32 {%0, %1, %2, %3}, [%4];" : "=f"(p.x), "=f"(p.y), "=f"(p.z), "=f"(p.w) : "l"(position + i));
    return p;
#else
    return POSITION_EXACT_LOAD(i);
#endif
}

void store_quad(global uint4 *to, uint4 quad) {
#ifdef __NV_CL_C_VERSION
    asm volatile("st.global.cs.v4.u32 [%0], {%1, %2, %3, %4};" : : "l"(to), "r"(quad.x), "r"(quad.y), "r"(quad.z), "r"(quad.w));
#else
    *to = quad;
#endif
}

// Finds the pixel of a point. It returns false if the point is out of view, hidden, or no number.
static bool find_pixel(uint *pixel, Position position, float8 world, float16 camera, int2 window BEHIND_PARAM) {
    float4 clip = camera_clip(camera, JOIN(place_, POSITION_EXACT)(position, world));
    float3 unit = to_unit(clip);
    float2 at = unit.xy * convert_float2(window);
    if (!(in_front(clip, camera) && at.x >= 0 && at.y >= 0 && at.x < window.x && at.y < window.y)) return false;
    int2 p = convert_int2(at);
    *pixel = p.y * window.x + p.x;
    return !(depth_of(unit) > OPAQUE_DEPTH(p));
}

// Pages are not worth writing if they would be mostly empty, as when most points are out of view,
// or when points that follow each other share their pixels.
bool worth_binning(uint kept) { return kept >= PAGE_POINTS / 2; }

// Counts how many points the first page of each round would keep.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void survey(POINT_PARAMS, global uint *kept BEHIND_PARAM) {
    local uint counts[BINS];
    uint item = get_local_id(0), pixels = window.x * window.y;
    for (uint bin = item; bin < BINS; bin += GROUP) counts[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    ulong first = (ulong)get_group_id(0) * ROUND_PAGES * PAGE_POINTS;
    for (ulong i = first + item; i < min(first + PAGE_POINTS, count); i += GROUP) {
        uint pixel;
        if (!find_pixel(&pixel, POSITION_EXACT_LOAD(i), world, camera, window BEHIND_ARG)) continue;
        atomic_inc(counts + bin_of(sum_place(pixel, pixels, count)));
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    if (item > 0) return;
    uint total = 0;
    for (uint bin = 0; bin < BINS; bin++) total += min(counts[bin], (uint)SLOTS);
    kept[get_group_id(0)] = total;
}

// Each group fills one page. In a round that is not worth binning, it adds all its points to their pixels.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void fill_pages(POINT_PARAMS, COLOR_PARAMS, float4 gain, global uint2 *sums, global uint4 *carries,
                global const uint *kept, uint round_number, global uint4 *pages BEHIND_PARAM) {
    local union {
        uint4 quads[2 * BINS];
        uint words[BINS][8];
        ushort shorts[BINS][16];
    } page;
    local uint counts[BINS];
    uint item = get_local_id(0), pixels = window.x * window.y;
    ulong first = ((ulong)round_number * ROUND_PAGES + get_group_id(0)) * PAGE_POINTS;
    uint points = min(count - first, (ulong)PAGE_POINTS);
    // Each position is loaded one turn ahead, so that the wait for it passes in work.
    Position next = load_position(position, first + min(item, points - 1));
    bool binning = worth_binning(kept[round_number]);
#pragma unroll
    for (uint k = 0; k < BINS / GROUP; k++) counts[item + k * GROUP] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll 1
    for (uint j = item; j < points; j += GROUP) {
        ulong i = first + j;
        Position current = next;
#if COLOR_IN_POSITION // The compiler cannot tell that the two arguments are one buffer.
        float4 element = (float4)BY_SAMPLER(current, BY_COMPONENT, BY_UNITS);
#else
        float4 element = ELEMENT(i);
#endif
        if (j + GROUP < points) next = load_position(position, i + GROUP);
        uint pixel;
        if (!find_pixel(&pixel, current, world, camera, window BEHIND_ARG)) continue;
        float4 color = shade(element, COLOR_ARGS);
        int4 light = tally_round((float4)(color.xyz * gain.xyz * (color.w * (size * size)), 0), dither_of(i));
        light.w = 0; // The compiler cannot tell that it is.
        uint place = sum_place(pixel, pixels, ULONG_MAX), bin = bin_of(place);
        bool fits = (light.x | light.y | light.z) <= FIELD_MASK;
        uint slot = binning && fits ? atomic_inc(counts + bin) : SLOTS;
        if (slot < SLOTS) {
            uint3 fields = as_uint3(light.xyz);
            page.words[bin][slot] = fields.x | fields.y << 12 | fields.z << 24;
            page.shorts[bin][2 * SLOTS + slot] = fields.z >> 8 | number_in_bin(place) << 4;
        } else {
            tally_add(sums + place, carries + pixel, light);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    if (!binning) return;
#pragma unroll
    for (uint k = 0; k < 2 * BINS / GROUP; k++) {
        uint j = item + k * GROUP, bin = j / 2;
        uint4 quad = page.quads[j];
        if (j % 2) quad.w = (quad.w & 0xffff) | counts[bin] << 16;
        store_quad(pages + sector_of(get_group_id(0), bin) + j % 2, quad);
    }
}

uint8 load_sector(global const uint4 *pages, uint page, uint bin) {
    uint at = sector_of(page, bin);
    return (uint8)(pages[at], pages[at + 1]);
}

// Each group sums one bin of a round, and adds that to the bin's pixels. A round is too short to overflow an int.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void sum_bins(global const uint4 *pages, uint page_count, global const uint *kept, uint round_number,
              int2 window, global uint2 *sums, global uint4 *carries) {
    local int red[BIN_PIXELS], green[BIN_PIXELS], blue[BIN_PIXELS];
    if (!worth_binning(kept[round_number])) return;
    uint item = get_local_id(0), bin = get_group_id(0);
    uint8 next = load_sector(pages, min(item, page_count - 1), bin); // Sectors too are loaded one turn ahead.
    for (uint n = item; n < BIN_PIXELS; n += GROUP) red[n] = green[n] = blue[n] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint page = item; page < page_count; page += GROUP) {
        uint8 s = next;
        if (page + GROUP < page_count) next = load_sector(pages, page + GROUP, bin);
        uint low[SLOTS] = {s.s0, s.s1, s.s2, s.s3, s.s4};
        uint high[SLOTS] = {s.s5 & 0xffff, s.s5 >> 16, s.s6 & 0xffff, s.s6 >> 16, s.s7 & 0xffff};
        uint points = s.s7 >> 16;
#pragma unroll
        for (uint slot = 0; slot < SLOTS; slot++) {
            if (slot >= points) continue;
            uint n = high[slot] >> 4;
            atomic_add(red + n, low[slot] & FIELD_MASK);
            atomic_add(green + n, low[slot] >> 12 & FIELD_MASK);
            atomic_add(blue + n, low[slot] >> 24 | (high[slot] & 15) << 8);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    uint pixels = window.x * window.y;
    for (uint n = item; n < BIN_PIXELS; n += GROUP) {
        uint place = place_of(bin, n);
        if (place < pixels) tally_add(sums + place, carries + summed_pixel(place, pixels), (int4)(red[n], green[n], blue[n], 0));
    }
}
