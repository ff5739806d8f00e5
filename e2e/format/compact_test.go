//go:build linux

package format

import "testing"

func TestCompactIsNumPys(t *testing.T) { onEachDevice(t, againstNumPy("compact")) }

func TestCompactOfEveryTypeIsNumPys(t *testing.T) { onDevices(t, againstNumPy("compact_types"), "own") }

func TestCompactInInitAndDerive(t *testing.T) {
	b := newBox(t)
	b.render(`
init = [{ compact = { keep = "u", values = "u", count = "alive" } }]
derive = [{ copy = ["u", "shown"] }, { compact = { keep = "chosen", values = "shown", count = "some" } }]
[buffers]
u = { type = "int", values = [0, 7, 0, 8, 9] }
chosen = { type = "int", values = [0, 1, 1, 0, 0] }
shown = { type = "int", size = 5 }
alive = { type = "uint", size = 1 }
some = { type = "uint", size = 1 }`, "--save u=u.npy --save shown=shown.npy --save alive=alive.npy --save some=some.npy")
	b.holds("u.npy", 7, 8, 9, 0, 0)
	b.holds("alive.npy", 3)
	b.holds("shown.npy", 8, 9, 7, 0, 0)
	b.holds("some.npy", 2)
}

func TestWrongCompactions(t *testing.T) {
	b := newBox(t)
	b.Write("scene.toml", `step = [
  { compact = { keep = "pos", values = "u", count = "one" } },
  { compact = { keep = "u", values = ["pos", "pos"], count = "one" } },
  { compact = { keep = "u", values = "three", count = "one" } },
  { compact = { keep = "u", values = "pos", count = "three" } },
  { compact = { keep = "u", values = "pos", count = "u" } },
  { compact = { keep = "one", count = "one" } },
  { compact = { keep = "u", values = "pos" } },
]
[buffers]
u = { type = "float", size = 5 }
pos = { type = "float2", size = 5 }
one = { type = "int", size = 1 }
three = { type = "int", size = 3 }`)
	b.fails(2, "check scene.toml", ":2: pos is a float2 buffer", ":3: the compact names pos twice", ":4: three, an int buffer of 3, does not go with u",
		":5: three is an int buffer of 3", "size = 1", ":6: u is a float buffer", ":7: the compact names one twice", ":8: ")
}
