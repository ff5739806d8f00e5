// Ripples round three drifting sources. Drag to place the first one.
void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 p = (2.0 * fragCoord - iResolution.xy) / iResolution.y;
    vec2 slope = vec2(0.0);
    for (int i = 0; i < 3; i++) {
        float turn = 2.1 * float(i) + 0.2 * iTime;
        vec2 source = vec2(0.9 * cos(turn), 0.5 * sin(turn));
        if (i == 0 && iMouse.z > 0.0) source = (2.0 * iMouse.xy - iResolution.xy) / iResolution.y;
        float r = distance(p, source);
        slope += (p - source) / (r + 0.05) * sin(28.0 * r - 4.0 * iTime) / (1.0 + 5.0 * r * r);
    }
    vec3 normal = normalize(vec3(-0.9 * slope, 1.0));
    float light = max(dot(normal, normalize(vec3(-0.4, 0.6, 0.7))), 0.0);
    fragColor.rgb = mix(vec3(0.01, 0.05, 0.16), vec3(0.1, 0.55, 0.72), light * light) + 0.7 * pow(light, 40.0);
}
