// Keeps an automatic range from flickering. `range` is (is set, step, low, high).

// How far one end moves out, given by how much the data is outside it; `span` is the data's.
float widening(float outside, float span) {
    if (outside > 0) return outside + span / 10;     // at once, with room to grow
    return outside < -span / 3 ? outside / 12 : 0;   // gently, and only when much is unused
}

kernel void steady(global const float4 *summary, global float4 *range, int logarithmic, ulong now) {
    float2 data = summary[0].zw, shown = range[0].zw;
    float moment = now % (1 << 24);
    if (!(data.x <= data.y)) { // nothing is finite
        if (!range[0].x) range[0] = (float4)(0, moment, logarithmic ? (float2)(1, 10) : (float2)(0, 1));
        return;
    }
    bool holds = shown.x <= data.x && data.y <= shown.y;
    if (!range[0].x || shown.x == shown.y) {
        shown = data;
    } else if (moment != range[0].y || !holds) { // a picture of the same step, from elsewhere, keeps its colours
        float2 d = logarithmic ? log(data) : data, s = logarithmic ? log(shown) : shown;
        float2 move = (float2)(-widening(s.x - d.x, d.y - d.x), widening(d.y - s.y, d.y - d.x));
        shown = logarithmic ? shown * exp(move) : shown + move;
        // The room does not cross zero: speeds stay positive.
        if (data.x >= 0) shown.x = fmax(shown.x, 0.0f);
        if (data.y <= 0) shown.y = fmin(shown.y, 0.0f);
    }
    range[0] = (float4)(1, moment, shown);
}
