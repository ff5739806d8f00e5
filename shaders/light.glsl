// Shades a surface with lights that move with the camera. kernels/engine/view.h does the same for kernels.

// The point is in the camera's space, the normal is not, and either side may be seen.
vec3 lit(vec3 color, vec3 point, vec3 normal) {
    vec3 sight = orthographic() ? vec3(0.0, 0.0, 1.0) : normalize(point);
    normal = dot(normal, normal) > 0.0 ? normalize((vec4(normal, 0.0) * lens).xyz) : -sight;
    if (dot(normal, sight) > 0.0) normal = -normal;
    const vec3 key = vec3(-0.42, 0.62, -0.663);
    float facing = min(-dot(normal, sight), 1.0), gloss = pow(max(dot(normal, normalize(key - sight)), 0.0), 60.0);
    float diffuse = 0.16 + 0.07 * normal.y + 0.64 * max(dot(normal, key), 0.0) + 0.2 * facing;
    return color * diffuse + 0.13 * gloss + 0.05 * pow(1.0 - facing, 4.0);
}
