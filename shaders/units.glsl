// Shaders compute only with floats near 1, whatever the scene's numbers are. Each position and value goes
// through a function of this file first. kernels/engine/units.h does the same for kernels, and has the
// layout of the units. The results are `precise`, or a compiler might reorder the subtractions.

uniform vec4 world[2];

// Returns a position in the view's units.
vec3 place_of(vec3 position) {
#ifdef POSITIONS_IN_UNITS
    return position;
#else
    precise vec3 place = position * world[0].w - world[0].xyz - world[1].xyz;
    return place;
#endif
}

// Returns a length without overflow or underflow.
float length_of(vec3 v) {
    float largest = max(max(abs(v.x), abs(v.y)), abs(v.z));
    float factor = largest > exp2(40.0) ? exp2(-80.0) : largest < exp2(-40.0) ? exp2(80.0) : 1.0;
    precise vec3 tame = v * factor;
    precise float size = sqrt(dot(tame, tame)) / factor;
    return size;
}

struct Units {
    float scale, offset, pivot, slope;
    uint origin;
    bool logarithmic;
};

Units units_of(uvec4 first, uvec4 second) {
    vec4 floats = uintBitsToFloat(first);
    return Units(floats.x, floats.y, floats.z, floats.w, second.x, second.w != 0u);
}

// Stated units are uniforms, and automatic ones are in a buffer.
#define STATED_UNITS(words) units_of(words[0], words[1])
#define STORED_UNITS(words) units_of(texelFetch(words, 0), texelFetch(words, 1))

// Returns the sample of a component of an element or, for the component -1, of the length of its xyz.
float sample_of(vec4 element, int component, Units u) {
    precise float result = (component < 0 ? length_of(element.xyz) : element[max(component, 0)]) * u.scale - u.offset;
    return result;
}

// Returns the sample of a number that is stored as its square root, with its sign.
float sample_of_root(float stored, Units u) {
    precise float root = stored * u.scale, result = root * abs(root) - u.offset;
    return result;
}

float sample_of(uvec4 element, int component, Units u) {
    uint top = max(element[component], u.origin);
    return (float(top - u.origin) - float(top - element[component])) * u.scale;
}

// Flipping the sign bit puts signed integers in the order of unsigned ones.
float sample_of(ivec4 element, int component, Units u) {
    u.origin ^= 0x80000000u;
    return sample_of(uvec4(element) ^ 0x80000000u, component, u);
}

// Returns where a sample lies in its range, from 0 to 1, on a linear scale.
float share_of(float value, Units u) { return (value - u.pivot) * u.slope; }
