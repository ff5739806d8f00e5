package run

import (
	"os"
	"path/filepath"
	"testing"

	"tandem/internal/engine"
	"tandem/internal/scene"
)

func TestAReloadRestartsWhenAStructHasChanged(t *testing.T) {
	l := newLab(t, *interop)
	path := filepath.Join(l.dir, "pairs.toml")
	must(t, os.WriteFile(path, []byte(`program.code = """
typedef struct { int a, b; } Pair;
kernel void count(global Pair *pairs, int rate) { pairs->a += rate; pairs->b += 100; }"""
buffers.pairs = { type = "Pair", size = 1 }
step = [{ kernel = "count", over = 1 }]
probes.a = { of = "pairs.a", at = [0] }
[params]
rate = 1
`), 0o644))
	c := l.openScene(t, Options{Job: engine.Job{File: scene.File{Path: path}, Blind: l.gl == nil}, Probes: true})
	defer c.close()
	expectAfterAStep := func(step int, a float64) {
		t.Helper()
		c.do(Step{1})
		if reply := c.do(Sample{}); reply.Step != step || reply.Probes["a"] != a {
			t.Fatalf("a is %v at step %d, want %v at step %d", reply.Probes["a"], reply.Step, a, step)
		}
	}
	expectAfterAStep(1, 1)
	c.do(set("rate", "2"))
	expectAfterAStep(2, 3)
	c.replace("pairs.toml", "+= 100", "+= 200")
	c.do(Reload{})
	expectAfterAStep(3, 5)
	c.replace("pairs.toml", "int a, b;", "int b, a;")
	c.do(Reload{})
	expectAfterAStep(1, 2)
	c.replace("pairs.toml", "int b, a;", "int b, c;")
	c.refused(Reload{}, "pairs.toml:3")
	expectAfterAStep(2, 4)
}
