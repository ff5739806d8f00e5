//go:build linux

package format

import (
	"bytes"
	"fmt"
	"math"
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

// Chenciner and Montgomery, Ann. Math. 152 (2000) 881. After a third of the period, each body
// is where another started.
func TestFigureEight(t *testing.T) {
	b := newBox(t)
	const x, y, vx, vy, period = 0.97000436, -0.24308753, -0.93240737, -0.86473146, 6.32591398
	start := []float64{x, y, 0, 1, -x, -y, 0, 1, 0, 0, 0, 1}
	b.WriteArray("pos.npy", "3, 4", start...)
	b.WriteArray("vel.npy", "3, 2", -vx/2, -vy/2, -vx/2, -vy/2, vx, vy)
	command := fmt.Sprint("render nbody --load pos=pos.npy --load vel=vel.npy --set softening=0 --set steps_per_frame=100 --save pos=end.npy --set dt=", period/3000)
	b.must(command + " --steps 1000")
	b.allNear("pos after a third of the period", b.Array("end.npy").Values, []float64{0, 0, 0, 1, x, y, 0, 1, -x, -y, 0, 1}, 2e-4)
	b.must(command + " --steps 3000 --report report.json")
	b.allNear("pos after the period", b.Array("end.npy").Values, start, 2e-4)
	b.near("the energy", b.report().probe("energy"), 0.75*(vx*vx+vy*vy)-2.5/math.Hypot(x, y), 1e-5)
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
