// Each multiplication waits for the one before, so even the fastest core needs a quarter of a second.
kernel void stall(volatile global uint *data, int step) {
    uint x = data[0];
    for (int i = 0; i < 400000000; i++) x = x * x + i;
    data[0] = x;
    while (step == 3) data[1]++;
}
