kernel void size_atoms(global const int *type, global const float *radii, global float *radius, int types) {
    size_t i = get_global_id(0);
    radius[i] = radii[clamp(type[i], 1, types) - 1];
}
