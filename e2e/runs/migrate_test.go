//go:build linux

package runs

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"tandem/e2e/internal/harness"
)

const splitPass = `{ kernel = "split", over = "memory" }`

// newMigration has split.toml as s.toml, and a checkpoint of its earlier version as old: step 5, with n = 3.
func newMigration(t *testing.T) folder {
	f := newFolder(t)
	f.copy(f.Fixture("unsplit.toml"), "s.toml")
	f.must("s.toml --steps 5 --set n=3 --checkpoint old")
	f.copy(f.Fixture("split.toml"), "s.toml")
	return f
}

// expectBuffer resumes s.toml with the given arguments, and looks at one buffer.
func (f folder) expectBuffer(words, name string, want ...float64) {
	f.t.Helper()
	f.must("s.toml " + words + " --save " + name + "=" + name + ".npy")
	if got := f.Array(name + ".npy").Values; !slices.Equal(got, want) {
		f.t.Errorf("after %s, %s is %v, want %v", words, name, got, want)
	}
}

func TestMigrationDropsSplitsAndKeepsBuffers(t *testing.T) {
	f := newMigration(t)
	said := f.must("s.toml --resume old --steps 2 --checkpoint new").Stderr
	if !strings.Contains(said, "old: migrated to the scene's present buffers by the [[migrate]] entry at s.toml:25\n") || strings.Count(said, "old: ") != 1 {
		t.Errorf("the run says %q", said)
	}
	f.expectBuffer("--resume new --steps 0", "u", 7, 8, 9)
	f.expectBuffer("--resume new --steps 0", "memory", 7, 7, 7)
	f.expectBuffer("--resume old --steps 2 --check-bounds", "tens", 70, 71, 72)
	if said := f.must("s.toml --resume new --steps 1 --checkpoint new").Stderr; strings.Contains(said, "migrated") {
		t.Errorf("a checkpoint that fits was migrated: %q", said)
	}
}

func TestMigrationOfFormat1(t *testing.T) {
	f := newFolder(t, "stored.toml")
	f.copy(f.Fixture("format1/c"), "c")
	f.edit("stored.toml", "pos = { type = \"float2\", values = [[1, 1]] }", "pos = { type = \"float2\", values = [[1, 1]] }\nsum = { type = 'float', size = 1 }")
	f.edit("stored.toml", "code = '''", "code = '''\nkernel void add(global const float2 *pos, global float *sum, float drift) { *sum = pos->x + pos->y + 100 * drift; }")
	f.Write("stored.toml", f.text("stored.toml")+"[[migrate]]\npasses = { kernel = 'add', over = 1 }\n")
	f.must("stored.toml --resume c --steps 0 --save sum=sum.npy").Expect(t, 0, `migrated`)
	if got := f.Array("sum.npy").Values[0]; got != 7+1+300 { // stored_test.go describes the run.
		t.Errorf("the sum is %v", got)
	}
}

func TestMigrationTakesPassesOfAnyKind(t *testing.T) {
	for name, c := range map[string]struct {
		passes string
		tens   []float64
	}{
		"the clock":     {`{ fill = { buffer = "tens", value = "step + time + n" } }`, []float64{13, 13, 13}},
		"a copy":        {`{ copy = ["next", "tens"] }`, []float64{4, 5, 6}},
		"a swap":        {`{ swap = ["next", "tens"] }, { scan = { of = "next", into = "tens", inclusive = true } }`, []float64{50, 101, 153}},
		"working space": {`{ sort = { keys = "next", values = ["tens"] } }, { scan = { of = "u", into = "tens" } }`, []float64{0, 5, 11}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newMigration(t)
			f.edit("s.toml", splitPass, splitPass+", "+c.passes)
			f.expectBuffer("--resume old --steps 0", "tens", c.tens...)
		})
	}
}

func TestMigrationOfADrawnBufferByASwap(t *testing.T) {
	f := newMigration(t)
	f.edit("s.toml", splitPass, splitPass+`, { swap = ["next", "tens"] }`)
	f.edit("s.toml", `size = "n"`, `size = ["n", 1]`)
	const layer = "[[layers]]\ntype = 'image'\nsource = 'tens'\ncolor = { map = 'grey', range = [0, 10] }\n"
	f.Write("migrated.toml", f.text("s.toml")+layer)
	f.Write("want.toml", "buffers.tens = { type = 'float', values = [[4, 5, 6]] }\n"+layer)
	f.copy(f.Fixture("unsplit.toml"), "s.toml")
	f.edit("s.toml", `size = "n"`, `size = ["n", 1]`)
	f.must("s.toml --steps 5 --set n=3 --checkpoint rows")
	f.copy("migrated.toml", "s.toml")
	f.must("s.toml --resume rows --steps 0 --size 48x16 -o got.png")
	f.must("want.toml --steps 0 --size 48x16 -o want.png")
	if !harness.Same(f.Picture("got.png"), f.Picture("want.png")) {
		t.Error("the picture does not show the swapped contents")
	}
}

func TestMigrationOfAnImageAndOfPlanes(t *testing.T) {
	f := newFolder(t)
	f.Write("s.toml", `images.grey = { format = "r32f", values = [[1, 2], [3, 4]] }
		buffers.stack = { type = "int", size = [1, 2, 1], planes = 2, values = [5, 6, 7, 8] }`)
	f.must("s.toml --steps 1 --checkpoint old")
	f.Write("s.toml", `buffers.grey = { type = "float", size = [2, 2] }
		buffers.row = { type = "int", size = 4 }
		program.code = "kernel void flatten(constant int *stack, global int *row) { row[get_global_id(0)] = stack[3 - get_global_id(0)]; }"
		`)
	const image, stack = `images.old_grey = { was = "grey", format = "r32f", size = "size(grey)" }`, `buffers.stack = { type = "int", size = [1, 2, 1], planes = 2 }`
	f.render("s.toml --resume old --checkpoint new").Expect(t, 2, regexp.QuoteMeta(image), regexp.QuoteMeta(stack))
	f.Write("s.toml", f.text("s.toml")+"[[migrate]]\n"+image+"\n"+stack+"\npasses = [{ copy = ['old_grey', 'grey'] }, { kernel = 'flatten', over = 4 }]")
	f.expectBuffer("--resume old --steps 0", "grey", 1, 2, 3, 4)
	f.expectBuffer("--resume old --steps 0", "row", 8, 7, 6, 5)
}

// The entry for the oldest layout comes first, and has the same old buffers as the other: none.
func TestEachLayoutGetsItsOwnMigration(t *testing.T) {
	f := newFolder(t)
	const first, second = "buffers.a = { type = 'int', size = 1 }\n", "buffers.b = { type = 'int', size = 1 }\n"
	f.Write("s.toml", first)
	f.must("s.toml --steps 1 --checkpoint one")
	f.Write("s.toml", first+second+"init = { fill = { buffer = 'b', value = 9 } }")
	f.must("s.toml --steps 1 --checkpoint two")
	f.Write("s.toml", first+second+`buffers.c = { type = "int", size = 1 }
		buffers.table = { type = "int", values = [4] }
		[[migrate]]
		passes = [{ fill = { buffer = "b", value = 1 } }, { fill = { buffer = "c", value = 1 } }]
		[[migrate]]
		passes = [{ fill = { buffer = "c", value = 2 } }]`)
	f.expectBuffer("--resume one --steps 0", "c", 1)
	f.expectBuffer("--resume two --steps 0", "c", 2)
	f.expectBuffer("--resume two --steps 0", "b", 9)
	f.expectBuffer("--resume two --steps 0", "table", 4)
}

func TestRefusalDraftsAMigrationThatFits(t *testing.T) {
	f := newMigration(t)
	scene, _, _ := strings.Cut(f.text("s.toml"), "[[migrate]]")
	f.Write("s.toml", scene)
	refusal := f.render("s.toml --resume old --checkpoint new")
	refusal.Expect(t, 2, `^old: the checkpoint does not fit the scene: it has no buffer tens; the scene has no buffer next; memory is a float2 buffer of 3 there`)
	_, draft, _ := strings.Cut(refusal.Stderr, "add a migration to the scene:\n")
	f.Write("s.toml", scene+draft)
	f.expectBuffer("--resume old --steps 1", "u", 6, 7, 8)
	f.expectBuffer("--resume old --steps 1", "tens", 10, 10, 10)
}

func TestBadMigrationsAreRefused(t *testing.T) {
	f := newMigration(t)
	for _, c := range []struct {
		old, with string
		code      int
		want      string
	}{
		{`"float2", size = "n"`, `"float2", size = 4`, 2, `^old: the checkpoint does not fit the scene`},
		{`buffers.next = { type = "float", size = "n" }`, "", 2, `^old: the checkpoint does not fit the scene`},
		{splitPass, `{ fill = { buffer = "memory" } }`, 2, `^s.toml:25: tens carries state, .*\n.*fill = \{ buffer = "tens"`},
		{splitPass, splitPass + `, { copy = ["next", "u"] }`, 2, `^s.toml:25: .* would replace u, which old has\n.*was = "u"`},
		{`buffers.pairs = { was = "memory",`, `buffers.memory = {`, 2, `^s.toml:27: "memory" is already the name .*\n.*old_memory = \{ was = "memory"`},
		{`was = "memory"`, `was = "next"`, 2, `^s.toml:27: this entry lists the checkpoint's next twice`},
		{`"float2", size = "n"`, `"float2"`, 2, `^s.toml:27: .*size`},
		{`"float2", size = "n"`, `"float2", size = "window"`, 2, `^s.toml:27: pairs is window-sized`},
		{`"float2", size = "n"`, `"float2", size = "n", fill = 1`, 2, `^s.toml:27: unknown key "fill"`},
		{`over = "u"`, `over = "next"`, 2, `^s.toml:24: unknown name "next"`},
		{`kernel = "split"`, `kernel = "spilt"`, 2, `^s.toml:28: unknown kernel "spilt"`},
		{`tens[i] = pairs[i].y`, `tens[i + 1] = pairs[i].y`, 1, `^s.toml:28: the kernel split wrote past the end of tens while migrating the checkpoint: at offset 3,`},
		{`tens[i] = pairs[i].y`, `tens[i] = sqrt(51 - pairs[i].y)`, 1, `^s.toml:25: tens turned NaN while migrating the checkpoint: first at offset 2`},
	} {
		f.copy(f.Fixture("split.toml"), "s.toml")
		f.edit("s.toml", c.old, c.with)
		if err := f.render("s.toml --resume old --checkpoint new").Check(c.code, c.want); err != nil {
			t.Errorf("with %s: %v", c.with, err)
		}
	}
	f.copy(f.Fixture("split.toml"), "s.toml")
	f.edit("s.toml", "pairs[i].y", "pairs[i + 1].y")
	f.render("s.toml --resume old --checkpoint new --check-bounds").Expect(t, 1, `^s.toml:14: the kernel split read past the end of pairs while migrating`)
	f.expectFiles("old", "s.toml")
}

func TestMigrationRefusesDamageInAnyOldBuffer(t *testing.T) {
	f := newMigration(t)
	// The file ends with next and memory, each followed by its checksum.
	for name, fromEnd := range map[string]int{"memory": 4 + 1, "next": 4 + 24 + 4 + 1} {
		contents := f.Read("old")
		contents[len(contents)-fromEnd] ^= 1
		f.Write("damaged", string(contents))
		f.render("s.toml --resume damaged --checkpoint new").Expect(t, 2, `^damaged: the checkpoint is damaged: the buffer `+name+` fails`)
	}
}

func TestMigratedNaNThatWasGivenIsNoBlowUp(t *testing.T) {
	f := newFolder(t)
	f.Write("s.toml", `buffers = { u = { type = "float", values = [1, nan] }, v = { type = "float", size = 2 } }
		step = [{ copy = ["u", "v"] }, { swap = ["u", "v"] }]`)
	f.must("s.toml --steps 2 --checkpoint old")
	f.Write("s.toml", `buffers = { a = { type = "float", size = 2 }, b = { type = "float", size = 2 } }
		step = [{ copy = ["a", "b"] }, { swap = ["a", "b"] }]
		[[migrate]]
		buffers = { u = { type = "float", size = 2 }, v = { type = "float", size = 2 } }
		passes = [{ copy = ["u", "a"] }, { fill = { buffer = "b" } }]`)
	f.must("s.toml --resume old --steps 3 --checkpoint new")
	f.must("s.toml --resume new --steps 3 --checkpoint new")
}

func TestBlowUpAfterAMigrationIsFoundByAReplay(t *testing.T) {
	f := newMigration(t)
	f.Config(settings + "limits.history = 0\n") // With no snapshot, the replay starts from the file.
	f.edit("s.toml", "tens[i] += 10", "tens[i] += tens[i] == 81 ? NAN : 10")
	f.render("s.toml --resume old --steps 100 --checkpoint new").Expect(t, 1, `tens turned NaN in step 9, in the pass advance: first at .*1`)
}

func TestOnlyAMigrationThatRunsTakesMemory(t *testing.T) {
	f := newMigration(t)
	f.Write("s.toml", f.text("s.toml")+"[[migrate]]\nbuffers.huge = { type = 'float', size = [1000000, 1000000] }\npasses = { fill = { buffer = 'huge' } }\n")
	f.MustRun("check", "s.toml")
	f.expectBuffer("--steps 1", "tens", 10, 10, 10, 10)
	f.expectBuffer("--resume old --steps 1", "tens", 60, 61, 62)
	f.edit("s.toml", "global const float2 *pairs", "global const float4 *pairs")
	f.Run("check", "s.toml").Expect(t, 2, "^s.toml:28: the argument `float4 \\*pairs` of split is given pairs")
}

// The passes work on copies of the buffers that they swap.
func TestMigrationThatDoesNotFitInMemoryIsRefused(t *testing.T) {
	f := newMigration(t)
	const large = "{ type = 'uchar', size = [1024, 1024, 1536], scratch = true }\n"
	f.edit("s.toml", "[buffers]\n", "[buffers]\na = "+large+"b = "+large)
	f.edit("s.toml", splitPass, splitPass+`, { swap = ["a", "b"] }`)
	f.Under("sh", "-c", `ulimit -d 5242880; exec "$@"`, "sh")
	f.render("s.toml --resume old --checkpoint new").Expect(t, 3, `needs 6.0 GiB of memory.*\n.*for migrating the checkpoint 3.0 GiB`)
}

func TestWindowMigratesAndReloads(t *testing.T) {
	f := newMigration(t)
	w := f.open("Split", "s.toml --size 64x64 --resume old --checkpoint new")
	step := w.pause()
	f.edit("s.toml", splitPass, splitPass+`, { fill = { buffer = "tens" } }`)
	w.awaitSaid("reloaded")
	w.stepTo(step + 1)
	w.close().Expect(t, 0, `^old: migrated`)
	tens := float64(10 * (step + 1))
	f.expectBuffer("--resume new --steps 0", "tens", tens, tens+1, tens+2)
}
