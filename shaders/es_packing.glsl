// GLSL ES 3.00 has these functions, which the desktop's GLSL gained only in 4.20.

uint tandem_es_packSnorm2x16(vec2 v) {
    uvec2 words = uvec2(ivec2(round(clamp(v, -1.0, 1.0) * 32767.0))) & 0xFFFFu;
    return words.x | words.y << 16;
}

vec2 tandem_es_unpackSnorm2x16(uint bits) {
    return max(vec2(ivec2(bits << 16, bits) >> 16) / 32767.0, -1.0);
}

uint tandem_to_half(float v) {
    uint sign_bit = floatBitsToUint(v) >> 16 & 0x8000u, size = floatBitsToUint(v) & 0x7FFFFFFFu;
    if (size > 0x7F800000u) return 0x7E00u;
    if (size < 0x38800000u) return sign_bit | uint(roundEven(abs(v) * 16777216.0)); // The half is denormal.
    // The exponent's bias goes from 127 to 15, and a tie rounds to even.
    return sign_bit | min((size - 0x38000000u + 0xFFFu + (size >> 13 & 1u)) >> 13, 0x7C00u);
}

float tandem_from_half(uint bits) {
    uint size = bits & 0x7FFFu;
    float v = uintBitsToFloat((size << 13) + (size < 0x7C00u ? 0x38000000u : 0x70000000u));
    if (size < 0x400u) v = float(size) / 16777216.0;
    return (bits & 0x8000u) == 0u ? v : -v;
}

uint tandem_es_packHalf2x16(vec2 v) { return tandem_to_half(v.x) | tandem_to_half(v.y) << 16; }

vec2 tandem_es_unpackHalf2x16(uint bits) { return vec2(tandem_from_half(bits), tandem_from_half(bits >> 16)); }
