kernel void innocent(global int *data) { data[1]++; }

kernel void culprit(volatile global int *data, int step, int wild, int endless, int buttons) {
    if (step + 1 == wild || buttons) data[1L << 44] = 1;
    while (step + 1 == endless) data[0]++;
}
