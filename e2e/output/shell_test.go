//go:build linux

package output

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"tandem/e2e/internal/harness"
)

// example is the block of docs/output.md that starts with these words.
func example(t *testing.T, start string) string {
	page, err := os.ReadFile("../../docs/output.md")
	found := regexp.MustCompile("(?s)```\\w+\n(" + start + ".*?)```").FindSubmatch(page)
	if found == nil {
		t.Fatalf("the manual has no such example (%v)", err)
	}
	return string(found[1])
}

func TestSweepOfTheManual(t *testing.T) {
	b := newBench(t)
	b.Setenv("PARALLEL_HOME", t.TempDir())
	b.Shell(example(t, "parallel")).Expect(t, 0)
	ends := map[string]bool{}
	for _, point := range [][2]string{{"0.026", "0.055"}, {"0.026", "0.061"}, {"0.05", "0.055"}, {"0.05", "0.061"}} {
		name := "sweep/" + point[0] + "-" + point[1]
		ends[string(b.Read(name+".csv"))] = true
		if params := b.notes(name + ".png")["Parameters"]; !strings.Contains(params, "F = "+point[0]+"\nk = "+point[1]+"\n") {
			t.Errorf("%s has the parameters\n%s", name, params)
		}
	}
	if len(ends) != 4 {
		t.Errorf("four runs gave %d results", len(ends))
	}
}

// Only the script is tried, not Slurm.
func TestArrayScriptOfTheManualGoesOn(t *testing.T) {
	b := newBench(t)
	b.Write("array.sh", example(t, "#!/bin/bash"))
	b.Shell("export SLURM_ARRAY_TASK_ID=1 STEPS=3; bash array.sh && bash array.sh").Expect(t, 0)
	if h := b.header("sweep/0.034.checkpoint"); h.Step != 6 || h.Params["F"] != "0.034" {
		t.Errorf("the checkpoint is %+v", h)
	}
}

func TestProgressShowsOnATerminalAlone(t *testing.T) {
	b := newBench(t)
	b.bring("terminal.py")
	b.Shell(python+" terminal.py tandem render walk.toml --steps 2000000000").Expect(t, 1,
		`\r\[-+\] +0% +\d+ of 2000000000 steps  [\d:]+ left.*\r +\rinterrupted at step \d+\r$`)
	// Its clock passes the second that the bar waits.
	p := b.start("walk.toml --steps 2000000000 --checkpoint c --checkpoint-every 1500ms")
	harness.Eventually(t, "a checkpoint", func() bool { return b.exists("c") })
	p.Interrupt()
	p.Wait().Expect(t, 1, `\Ainterrupted at step`)
}

// A limit on the size of files stands in for a full disk. It leaves room for the supervisor's own.
func TestFullDiskKeepsTheEarlierFiles(t *testing.T) {
	b := newBench(t)
	b.Write("big.toml", `buffers.u = { type = "float4", size = 400000, fill = 0.123 }`)
	for name, flag := range map[string]string{"out/a": "--checkpoint=", "out/b.csv": "--save u=", "out/c.vtp": "--save u="} {
		b.Write(name, "earlier")
		b.Shell("ulimit -f 4096; tandem render big.toml "+flag+name).Expect(t, 1, `\A`+name+`: cannot write the file: file too large`)
		if got := string(b.Read(name)); got != "earlier" {
			t.Errorf("%s holds %.20q", name, got)
		}
	}
	b.holds("out", "a", "b.csv", "c.vtp")
	b.render("big.toml --checkpoint /dev/full").Expect(t, 1, `\A/dev/full: cannot write the file: no space left on device\n  Free some space`)
}
