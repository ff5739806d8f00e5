package hostmem

import (
	"testing"
	"testing/fstest"
)

func TestCgroupLimit(t *testing.T) {
	const swap, top = 50, "sys/fs/cgroup/"
	for name, c := range map[string]struct {
		groups string
		files  map[string]string
		want   int64
	}{
		"no limit":            {"0::/job/step\n", map[string]string{"job/step/memory.max": "max\n"}, unlimited},
		"an ancestor's":       {"0::/job/step\n", map[string]string{"job/step/memory.max": "max\n", "job/memory.max": "1000\n", "job/memory.swap.max": "0\n"}, 1000},
		"with all swap":       {"0::/job\n", map[string]string{"job/memory.max": "1000\n", "job/memory.swap.max": "max\n"}, 1050},
		"another group's":     {"0::/job\n", map[string]string{"other/memory.max": "1000\n"}, unlimited},
		"version 1":           {"5:cpu:/\n4:memory:/job\n", map[string]string{"memory/job/memory.limit_in_bytes": "1000\n", "memory/job/memory.memsw.limit_in_bytes": "1020\n"}, 1020},
		"version 1, no limit": {"4:memory:/job\n", map[string]string{"memory/job/memory.limit_in_bytes": "9223372036854771712\n"}, unlimited},
		"in a container":      {"4:memory:/docker/abc\n", map[string]string{"memory/memory.limit_in_bytes": "1000\n"}, 1050},
	} {
		root := fstest.MapFS{"proc/self/cgroup": {Data: []byte(c.groups)}}
		for path, text := range c.files {
			root[top+path] = &fstest.MapFile{Data: []byte(text)}
		}
		if got := cgroupLimit(root, swap).Bytes; got != c.want {
			t.Errorf("%s: the limit is %d, want %d", name, got, c.want)
		}
	}
}
