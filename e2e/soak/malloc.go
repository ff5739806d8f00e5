//go:build linux && soak

package soak

// #include <malloc.h>
import "C"

// trimC gives the C heap's free pages back, which would pass for a leak, and tells the bytes in use.
func trimC() int64 {
	C.malloc_trim(0)
	heap := C.mallinfo2()
	return int64(heap.uordblks + heap.hblkhd) // Large blocks are mapped apart from the arenas.
}
