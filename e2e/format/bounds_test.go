//go:build linux

package format

import (
	"fmt"
	"strings"
	"testing"
)

// overrun has a kernel that writes off elements too far, from the step late on.
const overrun = `step = [{ kernel = "calm", over = "b" }, { kernel = "k", over = "a" }, { swap = ["a", "b"] }]
params = { off = 1, late = 1 }
buffers.a = { type = "int", size = 1024 }
buffers.b = { type = "int", size = 1024, watch = false }
program.code = '''
kernel void calm(global int *b) { b[get_global_id(0)]++; }
kernel void k(global int *a, long off, int late, int step) { a[get_global_id(0) + (step + 1 >= late) * off] = 7; }'''
`

func TestAWriteOutsideABufferIsCaughtByDefault(t *testing.T) {
	b := newBox(t)
	b.Write("o.toml", overrun)
	for flags, want := range map[string]string{
		"--steps 2":                 "o.toml:1: the kernel k wrote past the end of a in step 1: at offset 1024, where the valid ones are 0 to 1023",
		"--steps 2 --set off=4":     "at offsets 1024 to 1027,",
		"--steps 2 --set off=-2":    "the kernel k wrote before the start of a in step 1: at offsets -2 to -1,",
		"--steps 2 --set off=16000": "at offsets 16000 to 17023,",
		"--steps 90 --set late=77":  "the kernel k wrote past the end of a in step 77",
	} {
		b.fails(1, "render o.toml --save a=a.npy --checkpoint c "+flags, want)
		if b.exists("a.npy") || b.exists("c") {
			t.Fatalf("with %s, a spoilt state was saved", flags)
		}
	}
	b.must("render o.toml --steps 90 --set off=0 --save a=a.npy")
	b.Display()
	b.fails(1, "run o.toml --frames 3", "the kernel k wrote past the end of a in step 1")
}

func TestEveryStageAndKindOfWriteIsGuarded(t *testing.T) {
	b := newBox(t)
	for _, c := range []struct{ stage, kind, size, statement, flags, want string }{
		{"init", "uchar", "1001", "v[i + 1] = 0", "", "past the end of v before the first step: at offset 1001,"},
		{"prepare", "float", "8", "v[i + 1] += 1", "", "past the end of v before the first step: at offset 8,"},
		{"step", "float4", "8", "v[i + 1].w *= 2", "--steps 1", "past the end of v in step 1: at offset 8,"},
		{"step", "float", "8", "v[i + 1] = u[i + 1]", "--steps 1", "past the end of v in step 1: at offset 8,"},
		{"derive", "float", "8", "v[i + 1] = 1", "--steps 3 --save v=v.npy", "past the end of v in a [[derive]] pass at step 3: at offset 8,"},
		{"derive", "uchar4", `"window"`, "v[i + 1] = 1", "--size 4x4 -o v.png", "past the end of v in a [[derive]] pass at step 0: at offset 16,"},
	} {
		scene := fmt.Sprintf(`%s = [{ kernel = "k", over = "len(v)" }]
buffers = { u = { type = "float", size = 8 }, v = { type = %q, size = %s } }
program.code = "kernel void k(global const float *u, global %[2]s *v) { int i = get_global_id(0); %[4]s; }"
`, c.stage, c.kind, c.size, c.statement)
		if c.size == `"window"` {
			scene += `layers = [{ type = "image", source = "v" }]`
		}
		b.Write("s.toml", scene)
		b.fails(1, "render s.toml "+c.flags, "s.toml:1: the kernel k wrote "+c.want)
		if b.exists("v.npy") || b.exists("v.png") {
			t.Fatal("a spoilt buffer was saved")
		}
	}
}

func TestACrashIsTracedToAStrayWrite(t *testing.T) {
	b := newBox(t)
	b.Write("o.toml", overrun)
	b.fails(1, "render o.toml --steps 9 --set late=5 --set off=2^44",
		"o.toml:7: the kernel k wrote past the end of a in step 5: at offset 175921860", "The run then crashed")
}

// accesses.cl has one way to go out of bounds for each value of which, on the line that says what is to be reported.
func TestCheckBoundsCatchesEveryWayToReachMemory(t *testing.T) {
	b := newBox(t)
	cases := 0
	for i, line := range strings.Split(string(b.Read("accesses.cl")), "\n") {
		if _, comment, found := strings.Cut(line, "// which "); found {
			which, want, _ := strings.Cut(comment, ": ")
			b.fails(1, "render accesses.toml --steps 1 --check-bounds --set which="+which, fmt.Sprintf("accesses.cl:%d: the kernel reach %s", i+1, want))
			cases++
		}
	}
	b.fails(1, "render accesses.toml --steps 1 --check-bounds --set which=1", "the work-item (0) of the pass at accesses.toml:12, in a call at accesses.cl:35.")
	if cases < 10 {
		t.Errorf("only %d cases were found", cases)
	}
}

func TestCheckBoundsChangesNoResult(t *testing.T) {
	b := newBox(t)
	b.must("render accesses.toml --steps 1 --save out=plain.npy")
	b.must("render accesses.toml --steps 1 --save out=checked.npy --check-bounds")
	b.holds("checked.npy", b.Array("plain.npy").Values...)
	b.holds("checked.npy", 36, 2, 3, 5, 8, 1, 12, 2)
	// These use the built-in headers, local memory, atomics and structs.
	b.must("test --check-bounds format1/headers.toml")
	b.must("render boids --set n=256 --steps 1 --check-bounds")
	b.Write("fails.toml", string(b.Read("accesses.toml"))+"[probes]\ntotal = { of = 'out', at = 0 }\n[[tests]]\nsteps = 1\nset = { which = 1 }\nexpect = { total = 36 }")
	b.must("test fails.toml")
	b.fails(1, "test fails.toml --check-bounds", "the kernel reach read past the end of in")
}

func TestABufferMustSuitThePointerToAStruct(t *testing.T) {
	b := newBox(t)
	scene := func(buffer, over, args, body string) {
		b.Write("s.toml", fmt.Sprintf(`step = [{ kernel = "k", over = %s, args = { %s } }]
buffers.px = { %s }
program.code = "typedef struct { float r, g, b; } Rgb; kernel void k(global Rgb *px) { int i = get_global_id(0); %s px[i].b = 1; }"`, over, args, buffer, body))
	}
	scene(`type = "float", size = 30`, `"px"`, "", "")
	b.fails(2, "check s.toml", "s.toml:1:", "structs of 12 bytes", "elements have 4", "room for 10 structs, and the kernel takes 30")
	scene(`type = "float", size = 2`, "1", "", "if (i > 0) return;")
	b.fails(2, "check s.toml", "room for 0 structs")
	scene(`type = "float3", size = 30`, `"px"`, "", "")
	b.fails(2, "check s.toml", "structs of 12 bytes", "elements have 16", `{ type = "uchar", value = "px" }`)

	scene(`type = "float3", size = 30`, `"px"`, `px = { type = "uchar", value = "px" }`, "")
	b.must("check s.toml")
	for over, body := range map[string]string{"2": "", "6": "if (i >= 2) return;", "4": "i /= 2;"} {
		scene(`type = "float", size = 6`, over, "", body)
		b.must("render s.toml --steps 1 --save px=px.npy")
		b.holds("px.npy", 0, 0, 1, 0, 0, 1)
	}
}
