// Comes before a user's source that --check-bounds has rewritten, so every global name here is one that C reserves.
// An access that is out of bounds is noted, and then sent to a place where it does no harm.

// compute/bounds.go has the same layout.
typedef struct {
    ulong start, bytes, space;
} __tandem_slot;

typedef struct {
    uint failed, site;
    long culprit; // This is the slot that was missed, or -1 for an array.
    long offset;  // This is in bytes from the slot's start, or the array's index.
    long extent;  // This is the size of the access in bytes, or the array's length.
    ulong item[3];
    long count;
    __tandem_slot slots[];
} __tandem_bounds;

// These are OpenCL's own numbers for the address spaces.
#define __TANDEM_GLOBAL 0x119B
#define __TANDEM_LOCAL 0x119C
#define __TANDEM_CONSTANT 0x119D

#define __TANDEM_TABLE __global __tandem_bounds *__tandem_table
#define __TANDEM_NO_ROOT (~(ulong)0)

// Only a kernel knows where its buffers are. Every work-item writes the same address, and most find it there.
#define __TANDEM_LOCATE(slot, pointer) \
    if (__tandem_outermost && __tandem_table->slots[slot].start != (size_t)pointer) \
    __tandem_table->slots[slot].start = (size_t)pointer

// This is the length of an array, or 0 for a pointer or a vector.
#define __TANDEM_LENGTH(x) (__builtin_types_compatible_p(__typeof__(x), __typeof__(x + 0)) ? 0 : sizeof(x) / sizeof(x[0]))

void __tandem_fail(__TANDEM_TABLE, uint site, long culprit, long offset, long extent) {
    if (__tandem_table->failed || atomic_xchg(&__tandem_table->failed, 1)) return;
    __tandem_table->site = site;
    __tandem_table->culprit = culprit;
    __tandem_table->offset = offset;
    __tandem_table->extent = extent;
    __tandem_table->item[0] = get_global_id(0);
    __tandem_table->item[1] = get_global_id(1);
    __tandem_table->item[2] = get_global_id(2);
}

long __tandem_index(__TANDEM_TABLE, uint site, long length, long index) {
    if (length == 0 || (index >= 0 && index < length)) return index;
    __tandem_fail(__tandem_table, site, -1, index, length);
    return 0;
}

// Finds the argument that an access misses. It returns -1 if the access is in bounds.
//
// The root is the pointer that the address was worked out from. If it lies in one of the kernel's
// arguments, so must the access. Otherwise any argument will do, and the nearest is taken to be meant.
// Local and constant memory also hold the program's own arrays, so there only a root can tell.
__attribute__((noinline)) long __tandem_missed(__TANDEM_TABLE, ulong root, ulong bytes, ulong address, ulong space) {
    long meant = -1;
    ulong nearest = ~(ulong)0;
    for (long i = 0; i < __tandem_table->count; i++) {
        __tandem_slot slot = __tandem_table->slots[i];
        if (slot.space != space) continue;
        ulong end = slot.start + slot.bytes;
        ulong beyond = address < slot.start ? slot.start - address : address + bytes > end ? address + bytes - end : 0;
        if (root - slot.start < slot.bytes) {
            meant = i, nearest = beyond;
            break;
        }
        if (space == __TANDEM_GLOBAL && beyond < nearest) meant = i, nearest = beyond;
    }
    return nearest == 0 ? -1 : meant;
}

// Each address space has a __tandem_reach, which returns the pointer if it is in bounds.
#define __TANDEM_REACH(qualifier, space)                                                                          \
    __attribute__((overloadable)) qualifier void *__tandem_reach(__TANDEM_TABLE, uint site, ulong root, ulong bytes, \
                                                               const volatile qualifier void *pointer) {        \
        long missed = __tandem_missed(__tandem_table, root, bytes, (size_t)pointer, space);                         \
        if (missed < 0) return (qualifier void *)pointer;                                                       \
        long offset = (size_t)pointer - __tandem_table->slots[missed].start;                        \
        __tandem_fail(__tandem_table, site, missed, offset, bytes);                                                 \
        return (qualifier char *)pointer - offset;                                                              \
    }

__TANDEM_REACH(__global, __TANDEM_GLOBAL)
__TANDEM_REACH(__local, __TANDEM_LOCAL)
__TANDEM_REACH(__constant, __TANDEM_CONSTANT)

// This one is for private memory and, from OpenCL C 2.0 on, for generic pointers.
__attribute__((overloadable)) void *__tandem_reach(__TANDEM_TABLE, uint site, ulong root, ulong bytes, const volatile void *pointer) {
    return (void *)pointer;
}
