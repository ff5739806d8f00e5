#pragma once

typedef struct Wheel Wheel;
struct Wheel { short teeth; float angle; };
typedef float Triple[3];
typedef enum { PARKED, DRIVING } State;

// It has padding after tag and at its end, and a member that a define decides on.
typedef struct {
    char tag;
    float3 pos;
    REAL mass;
    struct { unsigned int id; signed char gear; } engine;
    Wheel wheels[2];
    Triple vel;
    int history[STEPS][2];
#if STEPS > 2
    long odometer;
#else
    char odometer;
#endif
    State state;
    bool sold;
    union { float price; uint code; };
} Car;

// No number in it lies where it would in memory of its own.
struct __attribute__((packed)) Tight { uchar flag; float weight; ushort count; float2 at; };

typedef struct { float key; } __attribute__((aligned(64))) Roomy;
