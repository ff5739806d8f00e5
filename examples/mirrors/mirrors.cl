// A ray tracer for polished balls on a glossy floor. A ball is its centre, with its radius in w.

#include "tandem/camera.h"

#define SUN normalize((float3)(-0.55f, 0.5f, 0.45f))

// Ball 0 rests in the middle, and the others circle it in a wave.
kernel void place(global float4 *balls, int moons, float time) {
    int i = get_global_id(0);
    float angle = 2 * M_PI_F * i / max(moons, 1) + 0.3f * time;
    float4 moon = (float4)(1.9f * cos(angle), 0.62f + 0.3f * sin(2 * angle + time), 1.9f * sin(angle), 0.32f);
    balls[i] = i == 0 ? (float4)(0, 1, 0, 1) : moon;
}

// The share of each colour that a ball reflects when it is seen head-on.
float3 tint(int i, int moons) {
    float3 hue = 0.56f + 0.42f * cospi(2 * ((float)i / max(moons, 1) + (float3)(0, 0.12f, 0.3f)));
    return i == 0 ? (float3)0.85f : hue * sqrt(hue);
}

float3 sky(float3 direction) {
    float height = fmax(direction.y, 0.0f), sun = fmax(dot(direction, SUN), 0.0f);
    float3 dusk = mix((float3)(0.05f, 0.17f, 0.45f), (float3)(1.5f, 0.62f, 0.24f), exp(-6 * height));
    return dusk + (float3)(1, 0.85f, 0.6f) * (0.8f * pown(sun, 12) + 30 * smoothstep(0.992f, 0.996f, sun));
}

// How far a ray goes until it enters a ball.
float distance_to(float4 ball, float3 origin, float3 direction) {
    float along = dot(ball.xyz - origin, direction);
    float3 aside = origin + along * direction - ball.xyz;
    float inside = ball.w * ball.w - dot(aside, aside);
    return inside > 0 && along > 0 ? along - sqrt(inside) : INFINITY;
}

// The floor's own light at a point. Each ball hides a part of the sky, and casts a soft shadow.
float3 floor_light(float3 point, global const float4 *balls, int moons) {
    float open = 1, sunny = 1;
    for (int i = 0; i <= moons; i++) {
        float3 to = balls[i].xyz - point;
        float radius = balls[i].w, along = fmax(dot(to, SUN), 0.0f), blur = 0.01f + 0.07f * along;
        open *= 1 - radius * radius * to.y / pown(length(to), 3);
        sunny *= smoothstep(radius - blur, radius + blur, length(to - along * SUN));
    }
    float rings = smoothstep(-0.15f, 0.15f, sinpi(2 * length(point))) * exp(-0.25f * length(point));
    return (0.012f + 0.14f * rings) * (open * (float3)(0.2f, 0.3f, 0.55f) + sunny * (float3)(0.9f, 0.68f, 0.45f));
}

kernel void trace(global float4 *screen, global int *on_ball, global const float4 *balls, int moons, int bounces, float16 lens, int2 window) {
    int x = get_global_id(0), y = get_global_id(1), at = y * window.x + x;
    float2 pixel = (float2)(x, y) + 0.5f;
    float3 origin = camera_ray_origin(lens, window, pixel), direction = camera_ray_direction(lens, window, pixel);
    float3 light = 0, share = 1;
    for (int bounce = 0; bounce <= bounces; bounce++) {
        int ball = -1;
        float nearest = direction.y < 0 && origin.y > 0 ? -origin.y / direction.y : INFINITY;
        for (int i = 0; i <= moons; i++) {
            float d = distance_to(balls[i], origin, direction);
            if (d < nearest) {
                nearest = d;
                ball = i;
            }
        }
        if (bounce == 0) on_ball[at] = ball >= 0;
        if (isinf(nearest)) {
            light += share * sky(direction);
            break;
        }
        origin += nearest * direction;
        float3 normal = ball < 0 ? (float3)(0, 1, 0) : normalize(origin - balls[ball].xyz);
        // Any surface is a perfect mirror at a grazing angle. This is Schlick's approximation.
        float3 reflected = mix(ball < 0 ? (float3)0.1f : tint(ball, moons), 1, pown(1 + dot(direction, normal), 5));
        if (ball < 0) light += share * (1 - reflected) * floor_light(origin, balls, moons);
        share *= reflected;
        direction -= 2 * dot(direction, normal) * normal;
    }
    // Bright light is compressed to below 1, and an image layer takes its colours as sRGB.
    screen[at] = (float4)(pow(1 - exp(-1.6f * light), 1 / 2.2f), 1);
}
