// Picks the samples of a series that a plot needs, so that the host reads only those. The series is
// `count` elements of y from `first` on. Its x is a buffer too if X_TYPE is defined, and otherwise evenly spaced.
//
// Each sample goes out as the bits of its x, or else its index, and those of its y. A place that has no
// sample of its own repeats another.

#include "units.h"

float pick_float(float4 v, int component) { return PICK(v, component); }
long pick_long(long4 v, int component) { return COMPONENT(v, component); }
ulong pick_ulong(ulong4 v, int component) { return COMPONENT(v, component); }

ulong bits_float(float v) { return as_uint(v); }
ulong bits_long(long v) { return as_ulong(v); }
ulong bits_ulong(ulong v) { return v; }
#ifdef DOUBLES
ulong bits_double(double v) { return as_ulong(v); }
#endif

#define Y(i) JOIN(pick_, Y_EXACT)(Y_EXACT_LOAD(first + (i)), Y_COMPONENT)
#ifdef X_TYPE
#define SERIES_PARAMS X_TYPE x, Y_TYPE y, ulong first, ulong count
#define SERIES_ARGS x, y, first, count
#define X(i) JOIN(pick_, X_EXACT)(X_EXACT_LOAD(first + (i)), X_COMPONENT)
#define X_BITS(i) JOIN(bits_, X_EXACT)(X(i))
#else
// This x is in units of the spacing: `spacing` holds its first value, and 1 or -1.
#define SERIES_PARAMS float2 spacing, Y_TYPE y, ulong first, ulong count
#define SERIES_ARGS spacing, y, first, count
#define X(i) (spacing.s0 + spacing.s1 * (float)(i))
#define X_BITS(i) (first + (i))
#endif
#define SAMPLE_BITS(i) (ulong2)(X_BITS(i), JOIN(bits_, Y_EXACT)(Y(i)))

// Whether an axis has a place for a value.
#define SHOWS(v, logarithmic) (isfinite(v) && (!(logarithmic) || (v) > 0))
#define IS_GAP(i) !(SHOWS((X_REAL)X(i), logs.x) && SHOWS((Y_REAL)Y(i), logs.y))

// What is evenly spaced along an axis. It is halved, so that no difference overflows.
#define SPACED(v, logarithmic) ((logarithmic) ? log(v) : (v) / 2)

#ifdef ALL

kernel void take_all(SERIES_PARAMS, global ulong2 *samples) {
    ulong i = get_global_id(0);
    if (i < count) samples[i] = SAMPLE_BITS(i);
}

#endif
#ifdef COLUMNS

// The series is cut wherever x enters another column of pixels, and into PARTS equal parts besides. The
// parts keep the work even, and follow a curve whose x is not in order.

// The first sample that has passed a value of x. Even if x is not in order, a later value gives no earlier sample.
ulong search(SERIES_PARAMS, X_REAL value, bool rising) {
    ulong low = 0, high = count;
    while (low < high) {
        ulong middle = low + (high - low) / 2;
        X_REAL there = X(middle);
        if (rising ? there > value : there <= value)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

// Finds where each column ends. The columns share out what the axis's stated range has of the series.
kernel void find_columns(SERIES_PARAMS, int2 logs, JOIN(X_REAL, 2) x_range, int columns, global ulong *cuts) {
    int column = get_global_id(0);
    if (column > columns) return;
    X_REAL start = X(0), end = X(count - 1);
    bool rising = start <= end;
    X_REAL low = fmax(fmin(start, end), x_range.s0), high = fmin(fmax(start, end), x_range.s1);
    if (logs.x && low <= 0) {
        ulong past_zero = search(SERIES_ARGS, 0, rising);
        low = X(rising ? min(past_zero, count - 1) : max(past_zero, (ulong)1) - 1);
    }
    if (!(low < high && SHOWS(low, logs.x) && isfinite(high))) {
        cuts[column] = 0;
        return;
    }
    X_REAL share = (X_REAL)(rising ? column : columns - column) / columns;
    X_REAL from = SPACED(low, logs.x), to = SPACED(high, logs.x), at = from + share * (to - from);
    cuts[column] = search(SERIES_ARGS, logs.x ? exp(at) : 2 * at, rising);
}

ulong part_start(ulong count, int part) { return count * part / PARTS; }

// The cut of a rank, among those of the columns and of the parts together.
ulong cut_of(global const ulong *cuts, int columns, ulong count, int rank) {
    // This searches for how many of the lower cuts are the columns'.
    int low = max(0, rank - (PARTS + 1)), high = min(rank, columns + 1);
    while (low < high) {
        int middle = (low + high) / 2;
        if (cuts[middle] < part_start(count, rank - middle - 1))
            low = middle + 1;
        else
            high = middle;
    }
    ulong of_column = low <= columns ? cuts[low] : count;
    return min(of_column, part_start(count, min(rank - low, PARTS)));
}

#define NONE ULONG_MAX

// The least and the greatest of some values, and where they are. Of equal values the earliest counts.
#define EXTREMES(Name, T)                                                                           \
    typedef struct {                                                                                \
        ulong least_at, greatest_at;                                                                \
        T least, greatest;                                                                          \
    } Name;                                                                                         \
    Name merge_##Name(Name a, Name b) {                                                             \
        if (b.least_at == NONE) return a;                                                           \
        if (a.least_at == NONE) return b;                                                           \
        if (b.least < a.least || (b.least == a.least && b.least_at < a.least_at)) {                 \
            a.least = b.least;                                                                      \
            a.least_at = b.least_at;                                                                \
        }                                                                                           \
        if (b.greatest > a.greatest || (b.greatest == a.greatest && b.greatest_at < a.greatest_at)) { \
            a.greatest = b.greatest;                                                                \
            a.greatest_at = b.greatest_at;                                                          \
        }                                                                                           \
        return a;                                                                                   \
    }                                                                                               \
    Name add_##Name(Name a, T value, ulong at) {                                                    \
        Name b = {at, at, value, value};                                                            \
        return merge_##Name(a, b);                                                                  \
    }

EXTREMES(Xs, X_REAL)
EXTREMES(Ys, Y_EXACT)

// A group takes the samples between two cuts. It picks the first, the last, the first gap, and the
// extremes of y and of a buffer's x. It writes them in their order.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void pick_extremes(SERIES_PARAMS, int2 logs, int columns,
                                                                             global const ulong *cuts, global ulong2 *samples) {
    local Xs all_xs[GROUP];
    local Ys all_ys[GROUP];
    local ulong gaps[GROUP];
    int piece = get_group_id(0), item = get_local_id(0);
    ulong begin = min(cut_of(cuts, columns, count, piece), count - 1);
    ulong end = max(cut_of(cuts, columns, count, piece + 1), begin + 1);

#ifdef CPU  // A CPU runs the items one after another, so each reads a run of its own.
    ulong each = (end - begin + GROUP - 1) / GROUP;
    ulong from = begin + item * each, to = min(from + each, end), stride = 1;
#else
    ulong from = begin + item, to = end, stride = GROUP;
#endif
    Xs xs = {NONE, NONE, 0, 0};
    Ys ys = {NONE, NONE, 0, 0};
    ulong gap = NONE;
    for (ulong i = from; i < to; i += stride) {
        if (IS_GAP(i)) {
            gap = min(gap, i);
            continue;
        }
        ys = add_Ys(ys, Y(i), i);
        if (PICKS > 5) xs = add_Xs(xs, X(i), i);
    }
    all_xs[item] = xs;
    all_ys[item] = ys;
    gaps[item] = gap;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item != 0) return;

    for (int other = 1; other < GROUP; other++) {
        xs = merge_Xs(xs, all_xs[other]);
        ys = merge_Ys(ys, all_ys[other]);
        gap = min(gap, gaps[other]);
    }
    ulong picks[6] = {gap, ys.least_at, ys.greatest_at, xs.least_at, xs.greatest_at, end - 1};
    ulong at = begin;
    for (int k = 0; k < PICKS; k++) {
        samples[piece * PICKS + k] = SAMPLE_BITS(at);
        ulong next = end - 1;
        for (int p = 0; p < 6; p++)
            if (picks[p] > at) next = min(next, picks[p]);
        at = next;
    }
}

#endif
#ifdef CELLS

// Markers that no line joins may lie anywhere. A grid of CELLS by CELLS is laid over what shows of
// them, and each cell picks its earliest sample.

kernel void clear_cells(global uint *cells) { cells[get_global_id(0)] = UINT_MAX; }

// Defines a function that gives a value's cell along an axis, or -1. It takes the ends of the data and of the stated range.
#define CELL_FUNCTION(name, T)                                                               \
    int name(T v, T least, T greatest, JOIN(T, 2) range, int logarithmic) {                  \
        T low = fmax(least, range.s0), high = fmin(greatest, range.s1);                      \
        if (v < low || v > high) return -1;                                                  \
        T from = SPACED(low, logarithmic), width = SPACED(high, logarithmic) - from;         \
        return width > 0 ? clamp((int)(CELLS * ((SPACED(v, logarithmic) - from) / width)), 0, CELLS - 1) : 0; \
    }

CELL_FUNCTION(column_of, X_REAL)
CELL_FUNCTION(row_of, Y_REAL)

// The summaries have the least value in z, and the greatest in w.
kernel void claim_cells(SERIES_PARAMS, int2 logs, JOIN(X_REAL, 2) x_range, JOIN(Y_REAL, 2) y_range,
#ifdef X_TYPE
                        global const JOIN(X_EXACT, 4) *x_summary,
#endif
                        global const JOIN(Y_EXACT, 4) *y_summary, global uint *cells) {
    ulong i = get_global_id(0);
    if (i >= count || IS_GAP(i)) return;
#ifdef X_TYPE
    X_REAL least = x_summary->z, greatest = x_summary->w;
#else
    X_REAL least = fmin(X(0), X(count - 1)), greatest = fmax(X(0), X(count - 1));
    if (logs.x && least <= 0) least = fmin(X(i), 0.5f);
#endif
    int column = column_of(X(i), least, greatest, x_range, logs.x);
    int row = row_of(Y(i), y_summary->z, y_summary->w, y_range, logs.y);
    if (column < 0 || row < 0) return;
    global uint *cell = cells + row * CELLS + column;
    if (*cell > i) atomic_min(cell, (uint)i);
}

kernel void take_cells(SERIES_PARAMS, global const uint *cells, global ulong2 *samples) {
    size_t cell = get_global_id(0);
    ulong i = cells[cell] == UINT_MAX ? 0 : cells[cell];
    samples[cell] = SAMPLE_BITS(i);
}

#endif
