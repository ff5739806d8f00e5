// A layer's `clip`, which keeps what is in a box and behind a plane. internal/plan/clip.go has its
// layout, and shaders/clip.glsl does the same for shaders. Without CLIP, everything is kept.

#pragma once
#include "view.h"

#ifdef CLIP
bool is_clipped(float3 point, float16 clip) { return any(point < clip.s012 | point > clip.s456) || dot(point, clip.s89a) > clip.sb; }

// The part of a ray that is kept and ahead of the camera; empty unless x < y.
float2 kept_span(Ray ray, float16 clip) {
    float2 span = through_box(ray, clip.s012, clip.s456);
    float room = clip.sb - dot(ray.origin, clip.s89a), rate = dot(ray.direction, clip.s89a);
    if (rate < 0) span.x = fmax(span.x, room / rate);
    if (rate > 0) span.y = fmin(span.y, room / rate);
    return rate == 0 && room < 0 ? (float2)0 : span;
}

// The normal of the cut that a point lies on.
float3 cut_normal(float3 point, float16 clip) {
    float3 inside = fmin(point - clip.s012, clip.s456 - point);
    float least = fmin(fmin(inside.x, inside.y), inside.z);
    if (clip.sb - dot(point, clip.s89a) <= least) return clip.s89a;
    return inside.x == least ? (float3)(1, 0, 0) : inside.y == least ? (float3)(0, 1, 0) : (float3)(0, 0, 1);
}
#else
bool is_clipped(float3 point, float16 clip) { return false; }
float2 kept_span(Ray ray, float16 clip) { return (float2)(0, INFINITY); }
#endif

// The part of a ray that is in a box, kept, and ahead of the camera.
float2 through_kept_box(Ray ray, float3 low, float3 high, float16 clip) {
    float2 inside = through_box(ray, low, high), kept = kept_span(ray, clip);
    return (float2)(fmax(inside.x, kept.x), fmin(inside.y, kept.y));
}
