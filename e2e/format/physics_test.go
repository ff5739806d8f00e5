//go:build linux

package format

import (
	"bytes"
	"fmt"
	"testing"
)

// laplacian is that on an n by n grid that wraps.
func laplacian(u []float64, n, cell int) float64 {
	at := func(dx, dy int) float64 { return u[(cell/n+dy+n)%n*n+(cell%n+dx+n)%n] }
	return at(1, 0) + at(-1, 0) + at(0, 1) + at(0, -1) - 4*at(0, 0)
}

func TestHeat(t *testing.T) {
	b := newBox(t)
	const n, steps = 16, 25
	b.must(fmt.Sprintf("render heat.toml --steps %d --set n=%d --save u=u.npy", steps, n))
	u := make([]float64, n*n)
	u[n/2*n+n/2] = 1
	for range steps {
		next := make([]float64, len(u))
		for i := range u {
			next[i] = u[i] + 0.2*laplacian(u, n, i)
		}
		u = next
	}
	b.allNear("u", b.Array("u.npy").Values, u, 1e-7)
	b.must("test heat.toml --update")
	b.says(b.must("test heat.toml").Stdout, "conserves heat", "1 passed, 0 failed")
}

func TestLoneBodyCoasts(t *testing.T) {
	b := newBox(t)
	b.WriteArray("pos.npy", "1, 3", 1, 2, 3)
	b.WriteArray("vel.npy", "1, 3", 1, 0, -2)
	b.must("render nbody --load pos=pos.npy --load vel=vel.npy --set softening=0 --set dt=0.25 --steps 8 --save pos=end.npy")
	b.holds("end.npy", 3, 2, -1, 1)
}

func TestSameSeedSameBytes(t *testing.T) {
	b := newBox(t)
	run := func(flags string) []byte {
		b.must("render nbody --set n=200 --steps 12 --save pos=pos.npy " + flags)
		return b.Read("pos.npy")
	}
	want := run("")
	for _, flags := range []string{"", "--set steps_per_frame=5 --probes p.csv", "--every 5 --size 32x32 -o frame%d.png"} {
		if !bytes.Equal(run(flags), want) {
			t.Errorf("the result differs with %q", flags)
		}
	}
	if bytes.Equal(run("--set seed=2"), want) {
		t.Error("another seed gives the same result")
	}
}
