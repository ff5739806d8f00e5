// Kernels that make a post layer's picture.

constant sampler_t exact = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

#define PIXEL (int2)(get_global_id(0), get_global_id(1))

kernel void same(read_only image2d_t frame, write_only image2d_t shown) { write_imagef(shown, PIXEL, read_imagef(frame, exact, PIXEL)); }

// Turns the frame upside down, so that each pixel comes from another tile.
kernel void turn(read_only image2d_t frame, write_only image2d_t shown, int2 window) {
    write_imagef(shown, PIXEL, read_imagef(frame, exact, window - 1 - PIXEL));
}

kernel void paint(write_only image2d_t shown, float4 color) { write_imagef(shown, PIXEL, color); }

// Writes the depth in 256ths of the unit to red and green, and makes infinity blue.
kernel void measure(read_only image2d_t depth, write_only image2d_t shown, float unit) {
    float d = read_imagef(depth, exact, PIXEL).x, steps = round(d / unit * 256);
    float3 levels = d == INFINITY ? (float3)(0, 0, 255) : (float3)(floor(steps / 256), fmod(steps, 256), 0);
    write_imagef(shown, PIXEL, (float4)(levels / 255, 1));
}

// Finds the depth in the middle of the view.
kernel void focus(read_only image2d_t depth, global float *middle, int2 window) { *middle = read_imagef(depth, exact, window / 2).x; }

// Keeps the brightest that each pixel has been.
kernel void expose(read_only image2d_t frame, read_only image2d_t shown, write_only image2d_t next) {
    write_imagef(next, PIXEL, fmax(read_imagef(frame, exact, PIXEL), read_imagef(shown, exact, PIXEL)));
}

kernel void move(global float4 *p, float4 by) { p[get_global_id(0)] += by; }
