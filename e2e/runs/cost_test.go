//go:build linux

package runs

import (
	"fmt"
	"regexp"
	"testing"
)

// bytesMoved runs render, and counts what it and its children pass to read and write.
func (f folder) bytesMoved(words string) int {
	f.t.Helper()
	r := f.Shell("tandem render " + words + " && cat /proc/$$/io; exit") // A shell inherits the counts of its children.
	r.Expect(f.t, 0, `^wchar`)
	counts := regexp.MustCompile(`rchar: (\d+)\nwchar: (\d+)`).FindStringSubmatch(r.Stdout)
	return f.integer(counts[1]) + f.integer(counts[2])
}

// Writing the table or the index anew at each of 100 checkpoints would move 50 times its size.
func TestCheckpointsDoNotRewriteTheOutputs(t *testing.T) {
	t.Parallel()
	for file, c := range map[string]struct {
		flags string
		steps int
	}{"p.csv": {"--probes p.csv", 50_000}, "u.pvd": {"--every 1 --save u=u%d.vti", 2000}} {
		t.Run(file, func(t *testing.T) {
			f := newFolder(t, "tiny.toml")
			command := fmt.Sprint("tiny.toml ", c.flags, " --steps ", c.steps)
			f.must("tiny.toml --steps 1 --checkpoint warm") // The driver's compiler reads a great deal.
			once := f.bytesMoved(command + " --checkpoint once")
			f = folderFor(t, "tiny.toml") // In the same folder, the run would also compare its files with the earlier ones.
			often := f.bytesMoved(fmt.Sprint(command, " --checkpoint often --checkpoint-every ", c.steps/100))
			size := len(f.Read(file))
			if once < size || often-once > 10*size {
				t.Errorf("for a file of %d bytes, the run moves %d with one checkpoint, and %d with 100", size, once, often)
			}
		})
	}
}

// BenchmarkLongRun shows whether a step costs more in a longer run, with checkpoints and without.
func BenchmarkLongRun(b *testing.B) {
	for _, steps := range []int{200_000, 800_000} {
		for _, every := range []int{steps, 2000} {
			b.Run(fmt.Sprintf("steps=%d/checkpoints=%d", steps, steps/every), func(b *testing.B) {
				for b.Loop() {
					folderFor(b, "tiny.toml").must(fmt.Sprint("tiny.toml --probes p.csv --checkpoint c --steps ", steps, " --checkpoint-every ", every))
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*steps), "ns/step")
			})
		}
	}
}
