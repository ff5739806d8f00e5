// Orders translucent fragments by depth. kernels/engine/depth_profile.h does the same for kernels, and explains it.

uniform sampler2D depth_ranges;

#define NO_RANGE -1e30
#define DEPTH_SLACK 1e-4

// The weighted sums are only divided by one another. These keep them within the range of a half.
#define WEIGHT_UNIT 256.0
#define LEAST_SHARE 1e-6

struct Slot {
    int bin;
    float at, slack;
    bool hidden;
};

float thickness_of(float alpha) {
    alpha = clamp(alpha, 0.0, 0.9996);
    return alpha < 1e-3 ? alpha : -log(1.0 - alpha);
}

vec4 range_at(ivec2 pixel) { return texelFetch(depth_ranges, pixel, 0); }

Slot slot_of(float z, vec4 range) {
    float nearest = -range.x, slack = DEPTH_SLACK * z, depth = max(min(range.y, -range.z) - nearest, 128.0 * DEPTH_SLACK * nearest + 1e-20);
    float share = clamp((z - nearest) / depth, 0.0, 1.0), bin = min(floor(sqrt(share) * 8.0), 7.0), width = (2.0 * bin + 1.0) / 64.0;
    return Slot(int(bin), (share - bin * bin / 64.0) / width, slack / (depth * width), z - slack > -range.z);
}

vec3 moments_of(float thickness, Slot slot) { return thickness * vec3(1.0, slot.at, slot.at * slot.at); }

// bin_at returns a bin's moments, and the optical depth before it. With JOINED, kernels have added their layers to OpenGL's.
#ifdef JOINED
uniform samplerBuffer joined_profile;

vec4 bin_at(ivec2 pixel, int bin) {
    return texelFetch(joined_profile, (pixel.y * textureSize(depth_ranges, 0).x + pixel.x) * 8 + bin);
}
#else
uniform sampler2D drawn_profile[6];

vec4 bin_at(ivec2 pixel, int bin) {
    vec4 front = texelFetch(drawn_profile[0], pixel, 0), earlier = vec4(lessThan(ivec4(0, 1, 2, 3), ivec4(bin & 3)));
    if (bin < 4) return vec4(front[bin & 3], texelFetch(drawn_profile[2], pixel, 0)[bin & 3], texelFetch(drawn_profile[4], pixel, 0)[bin & 3], dot(front, earlier));
    vec4 back = texelFetch(drawn_profile[1], pixel, 0);
    float before = dot(front, vec4(1.0)) + dot(back, earlier);
    return vec4(back[bin & 3], texelFetch(drawn_profile[3], pixel, 0)[bin & 3], texelFetch(drawn_profile[5], pixel, 0)[bin & 3], before);
}
#endif

float mean_transmittance(float thickness) { return thickness < 1e-2 ? 1.0 - thickness / 2.0 : (1.0 - exp(-thickness)) / thickness; }

// Returns the share of a fragment's light that reaches the eye. Light that only adds has no thickness.
float fragment_share(ivec2 pixel, float z, float thickness) {
    vec4 range = range_at(pixel);
    if (!(range.w > 0.0) || z * (1.0 + DEPTH_SLACK) < -range.x) return 1.0;
    Slot slot = slot_of(z, range);
    vec4 others = bin_at(pixel, slot.bin) - vec4(moments_of(thickness, slot), 0.0);
    float through = slot.hidden ? 0.0 : exp(-others.w);
    if (others.x < 1e-3) return through;
    float mean = others.y / others.x, width = sqrt(12.0 * max(others.z / others.x - mean * mean, 1e-12));
    vec2 before = clamp(0.5 + (slot.at + vec2(-slot.slack, slot.slack) - mean) / width, 0.0, 1.0);
    float rest = thickness > 0.0 ? min(others.x, 8.0) : others.x, beside = (before.y - before.x) * rest;
    float thinned = (thickness + rest) / (thickness + others.x);
    return through * exp(-before.x * rest) * thinned * mean_transmittance(thickness + beside) / mean_transmittance(thickness);
}
