#include "structs.h"

kernel void make(global Car *cars, global struct Tight *tight, global Roomy *roomy) {
    int i = get_global_id(0), key = i * 37 % get_global_size(0);
    global Car *c = cars + i;
    c->tag = -i;
    c->pos = (float3)(i, 2 * i, -0.5f * i);
    c->mass = key + 0.25f;
    c->engine.id = 4000000000u + i;
    c->engine.gear = -1 - i % 5;
    for (int k = 0; k < 2; k++) c->wheels[k] = (Wheel){10 * i + k, 0.5f * i - k};
    for (int k = 0; k < 3; k++) c->vel[k] = i + 100 * k;
    for (int k = 0; k < 2 * STEPS; k++) c->history[k / 2][k % 2] = 1000 * i + k;
    c->odometer = (1L << 60) + i;
    c->state = i % 2 ? DRIVING : PARKED;
    c->sold = i % 3 == 0;
    c->code = 0xFFFFFFFF; // As a price this is NaN.
    tight[i].flag = i;
    tight[i].weight = 1.5f * i;
    tight[i].count = 300 * i;
    tight[i].at = (float2)(i, -i);
    roomy[i].key = key;
}

kernel void drive(global Car *cars) {
    global Car *c = cars + get_global_id(0);
    c->pos += (float3)(c->vel[0], c->vel[1], c->vel[2]);
}

kernel void crash(global Car *cars, int step) {
    if (step == 2 && get_global_id(0) == 7) cars[7].wheels[1].angle = NAN;
}

kernel void overload(global struct Tight *tight) {
    if (get_global_id(0) == 9) tight[9].at.y = INFINITY;
}

kernel void overtake(global Car *cars) { cars[get_global_id(0) + 1].tag = 1; }

kernel void peek(global const Car *cars, global float *plain) { plain[get_global_id(0)] = cars[get_global_id(0) + 1].pos.x; }

kernel void twice(global const float *from, global float *plain) { plain[get_global_id(0)] = 2 * from[get_global_id(0)]; }

kernel void weigh(global const Car *cars, global Roomy *shown) { shown[get_global_id(0)].key = 3 * cars[get_global_id(0)].mass; }

// A later macro must not rename the member.
#define mass 1
