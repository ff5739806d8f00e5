// The wave equation on a grid. A cell holds the water's height in x and its rate of change in y.

#define SPEED 0.5f // cells per step; above 0.7 the scheme blows up

// 1 at the centre, and fading over a few cells.
float bump(float2 p, float2 centre) {
    float2 d = p - centre;
    return exp(-dot(d, d) / 8);
}

// Tandem supplies time, mouse (in cells) and buttons. The other arguments are the scene's.
kernel void ripple(global const float2 *water, global float2 *next, int n, int paddles,
                   float wavelength, float damping, float time, float2 mouse, int buttons) {
    int x = get_global_id(0), y = get_global_id(1);
    float2 p = (float2)(x, y) + 0.5f, cell = water[y * n + x];

    // The neighbours pull a cell towards their own height.
    float around = water[y * n + max(x - 1, 0)].x + water[y * n + min(x + 1, n - 1)].x
                 + water[max(y - 1, 0) * n + x].x + water[min(y + 1, n - 1) * n + x].x;
    float force = SPEED * SPEED * (around - 4 * cell.x);

    // The paddles bob as they circle the middle, and so does the mouse while a button is down.
    float bob = 0.2f * cos(2 * M_PI_F * SPEED * time / wavelength);
    for (int i = 0; i < paddles; i++) {
        float angle = 2 * M_PI_F * i / paddles + 0.6f * time / n;
        force += bob * bump(p, n * (0.5f + 0.13f * (float2)(cos(angle), sin(angle))));
    }
    if (buttons) force += bob * bump(p, mouse);

    // A round beach swallows the waves, which would otherwise echo from the edges.
    float beach = smoothstep(0.4f, 0.55f, length(p / n - 0.5f));
    cell.y = (cell.y + force) * (1 - damping);
    cell.x += cell.y;
    next[y * n + x] = cell * (1 - 0.1f * beach);
}
