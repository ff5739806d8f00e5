#define SHADE 0.0f
