// Comes before a user's source that --check-bounds has rewritten, so every global name here is one that C reserves.
// An access that is out of bounds is noted, and then sent to a place where it does no harm.
// __TANDEM_LOCALS is the most arrays and arguments in local memory that one kernel has.

// These are OpenCL's own numbers for the address spaces.
#define __TANDEM_GLOBAL 0x119B
#define __TANDEM_LOCAL 0x119C
#define __TANDEM_CONSTANT 0x119D

// A piece of memory. Its id is the index of its argument or, for an array, -1 less the array's site.
typedef struct {
    ulong start, bytes, space;
    long id;
} __tandem_slot;

// The host gives a launch the sizes of its arguments in this, and gets back the first access that was
// out of bounds. compute/bounds.go has the same layout.
typedef struct {
    uint failed, site;
    long id, bytes;    // These are of the memory that was missed.
    long offset, size; // These are of the access, in bytes.
    long call;         // The kernel last called a function on this line.
    ulong item[3];
    long count; // So many slots follow, one for each argument.
} __tandem_table;

#define __TANDEM_SLOTS ((__global __tandem_slot *)(__tandem->table + 1))

// Every function with an access gets this. It is private, since local memory may lie elsewhere for each work-group.
typedef struct {
    __global __tandem_table *table;
    int call, count;
    __tandem_slot locals[__TANDEM_LOCALS + 1];
} __tandem_bounds;

#define __TANDEM_BOUNDS __private __tandem_bounds *__tandem
#define __TANDEM_KERNEL __global __tandem_table *__tandem_given, int __tandem_outermost
#define __TANDEM_BEGIN __tandem_bounds __tandem[1]; __tandem->table = __tandem_given, __tandem->call = -1, __tandem->count = 0
#define __TANDEM_ARGUMENT(index, pointer) if (__tandem_outermost) __tandem_locate(__tandem, index, (size_t)pointer)
#define __TANDEM_ARRAY(site, array) __tandem_add_local(__tandem, -1 - site, (size_t)array, sizeof(array))
#define __TANDEM_NO_ROOT (~(ulong)0)

// This is the length of an array, or 0 for a pointer or a vector. The brackets round the divisor keep clang
// from warning that x may be a pointer.
#define __TANDEM_LENGTH(x) (__builtin_types_compatible_p(__typeof__(x), __typeof__(x + 0)) ? 0 : sizeof(x) / (sizeof(x[0])))

void __tandem_add_local(__TANDEM_BOUNDS, long id, ulong start, ulong bytes) {
    __tandem_slot slot = {start, bytes, __TANDEM_LOCAL, id};
    __tandem->locals[__tandem->count++] = slot;
}

// Only a kernel knows where its arguments are. Every work-item writes the same address, and most find it there.
void __tandem_locate(__TANDEM_BOUNDS, int index, ulong start) {
    __global __tandem_slot *slot = __TANDEM_SLOTS + index;
    if (slot->space == __TANDEM_LOCAL) __tandem_add_local(__tandem, index, start, slot->bytes);
    else if (slot->start != start) slot->start = start;
}

void __tandem_fail(__TANDEM_BOUNDS, uint site, long id, long bytes, long offset, long size) {
    __global __tandem_table *table = __tandem->table;
    if (table->failed || atomic_xchg(&table->failed, 1)) return;
    table->site = site;
    table->id = id;
    table->bytes = bytes;
    table->offset = offset;
    table->size = size;
    table->call = __tandem->call;
    table->item[0] = get_global_id(0);
    table->item[1] = get_global_id(1);
    table->item[2] = get_global_id(2);
}

// A negative index is huge as a ulong. Signed comparisons of 64 bits go wrong on rusticl 22.3 with llvmpipe.
long __tandem_index(__TANDEM_BOUNDS, uint site, ulong length, long index) {
    if (length == 0 || (ulong)index < length) return index;
    __tandem_fail(__tandem, site, -1 - (long)site, length, index, 1);
    return 0;
}

// Finds the memory that an access misses. The result has no bytes if the access is in bounds.
//
// The root is the pointer that the address was worked out from. If it lies in a known piece of memory, so must
// the access. Otherwise any piece will do, and the nearest is taken to be meant. Constant memory also holds
// the program's own arrays, and local memory its single variables, so there only a root can tell.
__attribute__((noinline)) __tandem_slot __tandem_missed(__TANDEM_BOUNDS, ulong root, ulong size, ulong address, ulong space) {
    __tandem_slot meant = {0, 0, 0, 0};
    ulong nearest = ~(ulong)0;
    int count = space == __TANDEM_LOCAL ? __tandem->count : __tandem->table->count;
    for (int i = 0; i < count; i++) {
        __tandem_slot slot = space == __TANDEM_LOCAL ? __tandem->locals[i] : __TANDEM_SLOTS[i];
        if (slot.space != space) continue;
        ulong end = slot.start + slot.bytes;
        ulong beyond = address < slot.start ? slot.start - address : address + size > end ? address + size - end : 0;
        if (root - slot.start < slot.bytes) {
            meant = slot, nearest = beyond;
            break;
        }
        if (space == __TANDEM_GLOBAL && beyond < nearest) meant = slot, nearest = beyond;
    }
    if (nearest == 0) meant.bytes = 0;
    return meant;
}

// Each address space has a __tandem_reach, which returns the pointer if it is in bounds.
#define __TANDEM_REACH(qualifier, space)                                                                              \
    __attribute__((overloadable)) qualifier void *__tandem_reach(__TANDEM_BOUNDS, uint site, ulong root, ulong size,  \
                                                                 const volatile qualifier void *pointer) {            \
        __tandem_slot missed = __tandem_missed(__tandem, root, size, (size_t)pointer, space);                         \
        if (missed.bytes == 0) return (qualifier void *)pointer;                                                      \
        long offset = (size_t)pointer - missed.start;                                                                 \
        __tandem_fail(__tandem, site, missed.id, missed.bytes, offset, size);                                         \
        return (qualifier char *)pointer - offset;                                                                    \
    }

__TANDEM_REACH(__global, __TANDEM_GLOBAL)
__TANDEM_REACH(__local, __TANDEM_LOCAL)
__TANDEM_REACH(__constant, __TANDEM_CONSTANT)

// This one is for private memory and, from OpenCL C 2.0 on, for generic pointers.
__attribute__((overloadable)) void *__tandem_reach(__TANDEM_BOUNDS, uint site, ulong root, ulong size, const volatile void *pointer) {
    return (void *)pointer;
}
