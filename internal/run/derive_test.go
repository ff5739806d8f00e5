package run

import (
	"os"
	"path/filepath"
	"testing"

	"tandem/internal/engine"
	"tandem/internal/scene"
)

func TestADerivedBufferKeepsItsStartThroughEditsAndRewinds(t *testing.T) {
	l := newLab(t, "")
	path := filepath.Join(l.dir, "add.toml")
	must(t, os.WriteFile(path, []byte(`program.code = "kernel void add(global float *sum, float rate, int step) { sum[0] += rate + step; }"
buffers.sum = { type = "float", size = 1 }
init = [{ fill = { buffer = "sum", value = 100 } }]
derive = [{ kernel = "add", over = 1 }]
probes.p = { of = "sum", at = 0 }
[params]
rate = 10
`), 0o644))
	c := l.openScene(t, Options{Job: engine.Job{File: scene.File{Path: path}, Blind: true}, Probes: true})
	defer c.close()
	for _, next := range []struct {
		command Command
		want    float64
	}{{Step{1}, 111}, {Step{2}, 113}, {GoTo{2}, 112}, {set("rate", "20"), 122}, {Step{1}, 123}, {Reset{}, 120}} {
		c.do(next.command)
		if got := c.do(Sample{}).Probes["p"]; got != next.want {
			t.Errorf("after %#v the sum is %v, want %v", next.command, got, next.want)
		}
	}
}
