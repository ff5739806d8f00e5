package hostmem

import (
	"os"
	"syscall"
)

// Lowest is the lowest of the machine's memory, the control groups' limits and the resource limits.
// What is in use already is not taken off, so less than this may still fail.
func Lowest() Limit {
	limit := Limit{Bytes: unlimited}
	var swap int64
	var machine syscall.Sysinfo_t
	if syscall.Sysinfo(&machine) == nil {
		swap = int64(machine.Totalswap) * int64(machine.Unit)
		limit = Limit{int64(machine.Totalram)*int64(machine.Unit) + swap, "this machine's memory and swap"}
	}
	limit = lower(limit, cgroupLimit(os.DirFS("/"), swap))
	limit = lower(limit, resourceLimit(syscall.RLIMIT_DATA, "`ulimit -d`"))
	return lower(limit, resourceLimit(syscall.RLIMIT_AS, "`ulimit -v`"))
}

func resourceLimit(resource int, source string) Limit {
	var limit syscall.Rlimit
	if syscall.Getrlimit(resource, &limit) != nil {
		return Limit{Bytes: unlimited}
	}
	return Limit{int64(min(limit.Cur, unlimited)), source}
}
