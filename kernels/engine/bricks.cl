#include "bricks.h"

// Notes the side that each brick is on. It is UNKNOWN for one that the surface may pass through.
kernel void survey(SOURCE_PARAMS, int3 cells, float level, global uchar *bricks) {
    int3 count = brick_count(cells), brick = (int3)(get_global_id(0), get_global_id(1), get_global_id(2));
    if (brick.x >= count.x || brick.y >= count.y) return;
    int below = 1, above = 1;
    for (int z = -1; z < BRICK; z++)
        for (int y = -1; y < BRICK; y++)
            for (int x = -1; x < BRICK; x++) {
                float sample = SAMPLE_CELL(SOURCE, clamp(brick * BRICK + (int3)(x, y, z), (int3)0, cells - 1));
                below &= sample < level;
                above &= sample >= level;
            }
    bricks[((size_t)brick.z * count.y + brick.y) * count.x + brick.x] = below ? BELOW : above ? ABOVE : UNKNOWN;
}
