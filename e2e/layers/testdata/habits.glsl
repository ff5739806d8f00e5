#version 300 es
// Each check is a habit of shaders that were written for a browser. The picture is green if all hold.
precision highp float;
precision mediump int;
uniform float iTime;
uniform highp sampler2D iChannel1;

#define V vec3
#define TWO 2
#define COUNT(n) for (float i; i < n; \
    i++) count++
#define GIVEN given = 3.0

const int THREE = 3;
struct Ray { V origin, direction; };
struct Hit { Ray Ray; mediump int steps[TWO]; };
float count, color;
vec2 uv;
mat2 turn;

float noise2(vec2 p) { return p.x; }
vec3 fma(vec3 a) { return a; }
vec4 to_linear(vec4 c) { return c; }
void add(in float a, out float sum, out vec2 pair) { sum += a; pair.x += a; }

// A variable that had no value would keep that of the last turn of the loop.
bool starts_at_zero() {
    bool all_zero = true;
    for (int again; again < 2 + iFrame; ++again) {
        float a, b = max(1.0, 2.0), list[THREE], GIVEN;
        V p;
        Hit hit;
        a += 1.0, p += 1.0, list[2] += 1.0, hit.Ray.origin += 1.0, hit.steps[1]++;
        all_zero = all_zero && a + b + given + p.z + list[2] + hit.Ray.origin.y + float(hit.steps[1]) == 10.0;
    }
    return all_zero;
}

void mainImage(out vec4 O, vec2 U) {
    float precise = 5.0, packed = noise2(vec2(2)), main = fma(V(1)).x, one = 1.0 + iTime;
    add(one, precise, uv);
    COUNT(4.0);
    bool good = starts_at_zero() && precise + packed + main + count + uv.x + turn[0].x == 9.0 && HW_PERFORMANCE == 1;
    good = good && packHalf2x16(vec2(one, -2.5)) == 0xC1003C00u && unpackHalf2x16(0x00017BFFu) == vec2(65504.0, 1.0 / 16777216.0);
    good = good && packHalf2x16(vec2(1e6, 3.0 / 16777216.0) * one) == 0x00037C00u && unpackHalf2x16(0xC100u).x == -2.5;
    good = good && packSnorm2x16(vec2(-one, 0.25)) == 0x20008001u && unpackSnorm2x16(0x7FFF8000u) == vec2(-1, 1);
    O += good ? vec4(0, 7, -1, 0) : vec4(1, 0, 0, 0);
    O.b += sqrt(-one);
}

#define vec4 nonsense
