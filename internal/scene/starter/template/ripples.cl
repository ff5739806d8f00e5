// The wave equation on a grid. A cell holds the water's height in x and its rate of change in y.

// 1 at the centre, and 0 from ten cells away.
float bump(float2 p, float2 centre) {
    float2 d = p - centre;
    float squared = d.x * d.x + d.y * d.y;
    return squared < 100 ? exp(-squared / 8) : 0;
}

// The paddles circle the middle. Placing them once a step spares every cell the sines.
kernel void circle(global float2 *paddle, int paddles, int n, float time) {
    int i = get_global_id(0);
    float angle = 2 * M_PI_F * i / paddles + 0.6f * time / n;
    paddle[i] = n * (0.5f + 0.13f * (float2)(cos(angle), sin(angle)));
}

// Tandem supplies mouse (in cells) and buttons, as it does time. The other arguments are the scene's.
kernel void ripple(global const float2 *water, global float2 *next, global const float2 *paddle,
                   int paddles, int n, float speed, float bob, float damping,
                   float2 mouse, int buttons) {
    int x = get_global_id(0), y = get_global_id(1);
    float2 p = (float2)(x, y) + 0.5f, cell = water[y * n + x];

    // The neighbours pull a cell towards their own height.
    float around = water[y * n + max(x - 1, 0)].x + water[y * n + min(x + 1, n - 1)].x
                 + water[max(y - 1, 0) * n + x].x + water[min(y + 1, n - 1) * n + x].x;
    float force = speed * speed * (around - 4 * cell.x);

    // The paddles push the water, and so does the mouse while a button is down.
    for (int i = 0; i < paddles; i++) force += bob * bump(p, paddle[i]);
    if (buttons) force += bob * bump(p, mouse);

    // A round beach swallows the waves, which would otherwise echo from the edges.
    float beach = smoothstep(0.4f, 0.55f, length(p / n - 0.5f));
    cell.y = (cell.y + force) * (1 - damping);
    cell.x += cell.y;
    next[y * n + x] = cell * (1 - 0.1f * beach);
}
