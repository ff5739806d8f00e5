//go:build linux

package steering

import "testing"

// living has four ages, of which each step takes one fewer: from more than all, down to fewer than none.
const living = `buffers.ages = { type = "float", values = [3, 1, 2, 8] }
buffers.tags = { type = "int", values = [-3, 1, 2, 9] }
buffers.alive = { type = "int", size = 1, fill = 6 }
buffers.mean = { type = "float", size = 1 }
buffers.least = { type = "int", size = 1 }
buffers.fixed = { type = "uint", size = 2 }
buffers.fitted = { type = "uint", size = 2 }
step = [
	{ fill = { buffer = "alive", value = "value(alive) - 1" } },
	{ reduce = { of = "ages", by = "mean", into = "mean", count = "value(alive)" } },
	{ reduce = { of = "tags", by = "min", into = "least", count = "value(alive)" } },
	{ histogram = { of = "ages", into = "fixed", range = [0, 10], count = "value(alive)" } },
	{ histogram = { of = "ages", into = "fitted", count = "value(alive)" } },
]
[probes]
mean_age = { of = "ages", reduce = "mean", count = "value(alive)" }
oldest = { of = "ages", reduce = "max", count = "value(alive)" }
mean_tag = { of = "tags", reduce = "mean", count = "5 - step" }
reduced_mean = "value(mean)"
reduced_least = "value(least)"
in_fixed = "10 * value(fixed, 0) + value(fixed, 1)"
in_fitted = "10 * value(fitted, 0) + value(fitted, 1)"`

func TestPassesAndProbesTakeOnlyTheFirstElements(t *testing.T) {
	b := newBox(t)
	b.Write("scene.toml", living)
	b.expect(0, "render scene.toml --steps 7 --every 1 --probes p.csv")
	for name, want := range map[string][]float64{
		"mean_age":      {3.5, 3.5, 3.5, 2, 2, 3, 0, 0},
		"oldest":        {8, 8, 8, 3, 3, 3, 0, 0},
		"mean_tag":      {2.25, 2.25, 0, -1, -3, 0, 0, 0},
		"reduced_mean":  {0, 3.5, 3.5, 2, 2, 3, 0, 0},
		"reduced_least": {0, -3, -3, -3, -3, -3, 0, 0},
		"in_fixed":      {0, 31, 31, 30, 20, 10, 0, 0},
		"in_fitted":     {0, 31, 31, 12, 11, 1, 0, 0},
	} {
		b.allNear(name, b.column("p.csv", name), want, 1e-6)
	}

	b.Write("scene.toml", living+"\n"+`wrong = { of = "ages", reduce = "sum", count = -1 }`)
	b.expect(2, "check scene.toml", `scene.toml:23: count is -1\n  Give how many`)
}

func TestTrailsOfCompactedParticlesAreRefused(t *testing.T) {
	b := newBox(t)
	const scene = `buffers.pos = { type = "float2", values = [[0, 0], [1, 1]] }
buffers.life = { type = "int", values = [0, 1] }
buffers.alive = { type = "uint", size = 1 }
layers = { type = "points", position = "pos", trails = 10 }
`
	const passes = ` = { passes = [{ compact = { keep = "life", values = "pos", count = "alive" } }] }`
	b.Write("scene.toml", scene+"step"+passes)
	b.expect(2, "check scene.toml", `scene.toml:4: a trail follows an index, and compact moves`)
	b.Write("scene.toml", scene+"init"+passes)
	b.expect(0, "check scene.toml")
}
