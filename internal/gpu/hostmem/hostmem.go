// Package hostmem finds how much of the host's memory this process may use.
package hostmem

import (
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
)

// Limit is a cap on the process's memory.
type Limit struct {
	Bytes  int64
	Source string // This completes "the limit is set by".
}

// unlimited stands for no limit. Two of them can be added without overflow.
const unlimited = 1 << 61

func lower(a, b Limit) Limit {
	if b.Bytes < a.Bytes {
		return b
	}
	return a
}

// cgroupLimit is the lowest limit of the process's control groups and of their ancestors, with the
// swap that each may use. The file system is the root, and the machine has swap bytes of swap.
func cgroupLimit(root fs.FS, swap int64) Limit {
	limit := Limit{unlimited, "the control group of its container or job"}
	memberships, _ := fs.ReadFile(root, "proc/self/cgroup") // Without the file there are no groups.
	for line := range strings.Lines(string(memberships)) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		if len(fields) != 3 {
			continue
		}
		controllers := fields[1]
		// In a container, the group's own folder may be mounted as the top one, which the walk reaches last.
		for group := path.Join("/", fields[2]); ; group = path.Dir(group) {
			if controllers == "" { // This is version 2.
				dir := path.Join("sys/fs/cgroup", group)
				limit.Bytes = min(limit.Bytes, readBytes(root, dir, "memory.max")+min(swap, readBytes(root, dir, "memory.swap.max")))
			} else if slices.Contains(strings.Split(controllers, ","), "memory") {
				dir := path.Join("sys/fs/cgroup/memory", group)
				limit.Bytes = min(limit.Bytes, readBytes(root, dir, "memory.limit_in_bytes")+swap, readBytes(root, dir, "memory.memsw.limit_in_bytes"))
			}
			if group == "/" {
				break
			}
		}
	}
	return limit
}

// readBytes reads a control group's limit. A missing file and the word "max" are no limit.
func readBytes(root fs.FS, dir, name string) int64 {
	text, _ := fs.ReadFile(root, path.Join(dir, name))
	bytes, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64)
	if err != nil {
		return unlimited
	}
	return min(bytes, unlimited)
}
