// Appends a number to the journal, whose first element counts them.
kernel void note(global float *journal, float number) { journal[1 + (int)journal[0]++] = number; }

// Adds 1 to the first elements, as many as it runs over.
kernel void mark(global float *marks) { marks[get_global_id(0)] += 1; }

kernel void scale(global float *a, float factor) { a[0] *= factor; }

// One step of Heron's method for the square root of 2.
kernel void heron(global float *a, global float *change) {
    float next = (a[0] + 2 / a[0]) / 2;
    change[0] = fabs(next - a[0]);
    a[0] = next;
}

// Euler's method for da/dt = -a².
kernel void decay(global float *a, float dt) { a[0] -= dt * a[0] * a[0]; }
