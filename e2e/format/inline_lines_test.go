//go:build linux

package format

import "testing"

// TOML joins the lines that end in a backslash, and \n splits one, so the code's lines are not the file's.
func TestAnErrorInInlineCodeHasItsLineInTheScene(t *testing.T) {
	b := newBox(t)
	b.Write("inline.toml", `init = [{ kernel = "k", over = 1 }]
buffers.u = { type = "float", size = 1 }
program.code = """
#define TWICE(x) \
   ((x) + \
    (x))
kernel void k(global float *u) {
  u[0] = oops;
  u[0] = 1;\n\n\n\n\n
  u[0] = again;
}
"""`)
	b.fails(2, "check inline.toml", "inline.toml:8:", "inline.toml:10:")
}
