kernel void innocent(global int *data) { data[1]++; }

// Its wild write is through a private pointer, which --check-bounds does not see.
kernel void culprit(volatile global int *data, int step, int wild, int endless, int buttons) {
    if (step + 1 == wild || buttons) *(volatile int *)(1L << 46) = 1;
    while (step + 1 == endless) data[0]++;
}
