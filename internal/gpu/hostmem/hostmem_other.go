//go:build !linux

package hostmem

// Lowest is no limit here, because Windows and macOS grow their swap as it is needed.
func Lowest() Limit { return Limit{Bytes: unlimited} }
