//go:build linux

package runs

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestParamsAfterAResume(t *testing.T) {
	for name, c := range map[string]struct {
		before, value, after string
		count                float64
	}{
		"the checkpoint's value stays":   {"--set rate=2", "1", "", 40},
		"an edit wins":                   {"", "5", "", 60},
		"an edit wins over an old --set": {"--set rate=2", "5", "", 70},
		"--set wins over both":           {"--set rate=2", "5", "--set rate=3", 50},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFolder(t, "count.toml")
			f.must("count.toml --steps 10 --checkpoint c " + c.before)
			f.edit("count.toml", "value = 1,", "value = "+c.value+",")
			f.must("count.toml --steps 4 --resume c --checkpoint c " + c.after)
			f.must("count.toml --steps 6 --resume c --checkpoint c")
			f.expectCount("count.toml", "c", 20, c.count)
			f.expectFiles("c")
		})
	}
}

func TestEditOfATableOrADefineWinsOverTheCheckpoint(t *testing.T) {
	for _, c := range []struct{ old, with string }{
		{"values = [1]", "values = [7]"},
		{"values = [1]", "size = 1, fill = 7"},
		{"STEP = 1", "STEP = 7"},
	} {
		t.Run(c.with, func(t *testing.T) {
			f := newFolder(t, "defs.toml")
			f.must("defs.toml --steps 10 --checkpoint c")
			f.edit("defs.toml", c.old, c.with)
			f.must("defs.toml --steps 10 --resume c --checkpoint c")
			f.expectCount("defs.toml", "c", 20, 80)
		})
	}
}

func TestEditOfATablesFileWinsOverTheCheckpoint(t *testing.T) {
	f := newFolder(t, "defs.toml")
	f.edit("defs.toml", "values = [1]", `file = "gain.npy"`)
	f.WriteArray("gain.npy", "1,", 1)
	f.must("defs.toml --steps 10 --checkpoint c")
	f.WriteArray("gain.npy", "1,", 7)
	f.must("defs.toml --steps 10 --resume c --checkpoint c")
	f.expectCount("defs.toml", "c", 20, 80)
}

func TestEditOfTheStartLeavesTheResumedState(t *testing.T) {
	f := newFolder(t, "count.toml")
	f.must("count.toml --steps 10 --checkpoint c")
	f.edit("count.toml", "size = [8, 8]", "size = [8, 8], fill = 100")
	f.expectCount("count.toml", "c", 10, 10)
}

func TestLoadedTableOutlastsResumesWithoutItsFlag(t *testing.T) {
	f := newFolder(t, "defs.toml")
	f.WriteArray("gain.npy", "1,", 3)
	f.must("defs.toml --steps 10 --checkpoint c --load gain=gain.npy")
	for _, load := range []string{"", "--load gain=gain.npy", ""} {
		f.must("defs.toml --steps 10 --resume c --checkpoint c " + load)
	}
	f.expectCount("defs.toml", "c", 40, 120)
}

func TestResumeTakesOnlyTheLoadThatTheRunBeganWith(t *testing.T) {
	f := newFolder(t, "count.toml")
	f.WriteArray("three.npy", "8, 8", slices.Repeat([]float64{3}, 64)...)
	f.WriteArray("nine.npy", "8, 8", slices.Repeat([]float64{9}, 64)...)
	const refusal = `its run did not begin with this file`
	f.must("count.toml --steps 10 --checkpoint plain")
	f.render("count.toml --resume plain --load u=three.npy").Expect(t, 2, `^--load u=three.npy: .*`+refusal)

	f.must("count.toml --steps 10 --checkpoint c --load u=three.npy")
	f.render("count.toml --resume c --load u=nine.npy").Expect(t, 2, refusal)
	f.must("count.toml --steps 5 --resume c --checkpoint c --load u=three.npy")
	f.must("count.toml --steps 5 --resume c --checkpoint c --load u=three.npy")
	f.expectCount("count.toml", "c", 20, 23)

	f.copy("nine.npy", "three.npy")
	f.render("count.toml --resume c --load u=three.npy").Expect(t, 2, refusal)
}

func TestSceneWhoseNameIsNotUTF8Resumes(t *testing.T) {
	f := newFolder(t, "defs.toml")
	const name = "caf\xe9.toml"
	f.copy("defs.toml", name)
	f.must(name + " --steps 3 --checkpoint c")
	f.edit(name, "STEP = 1", "STEP = 2") // With other code, the file's name is what tells the scene.
	f.must(name + " --steps 3 --resume c --checkpoint c")
	f.expectCount(name, "c", 6, 9)
}

func TestAddedProbeKeepsTheOldRows(t *testing.T) {
	f := newFolder(t, "heat.toml")
	f.must("heat.toml --steps 400 --probes p.csv --checkpoint c")
	_, before := f.table("p.csv")
	f.edit("heat.toml", "[probes]", "[probes]\ntwice = '2 * step'")
	f.must("heat.toml --steps 8 --probes p.csv --resume c")
	header, after := f.table("p.csv")
	if strings.Join(header, ",") != "step,time,total,twice" || len(before) != 101 || len(after) != 103 {
		t.Fatalf("%d rows became %d, under %q", len(before), len(after), header)
	}
	for i, row := range after {
		twice := ""
		if i >= 100 {
			twice = fmt.Sprint(8 * i)
		}
		if row[0] != fmt.Sprint(4*i) || row[3] != twice || i <= 100 && !slices.Equal(row[:3], before[i]) {
			t.Errorf("row %d is %q", i, row)
		}
	}
	f.expectFiles("c", "p.csv")
}

func TestRemovedProbeKeepsItsOldValues(t *testing.T) {
	f := newFolder(t, "count.toml")
	f.must("count.toml --steps 2 --set dt=1 --probes p.csv --checkpoint c")
	f.edit("count.toml", `mean = { of = "u", reduce = "mean" }`, `total = { of = "u", reduce = "sum" }`)
	f.must("count.toml --steps 1 --probes p.csv --resume c")
	f.expectText("p.csv", "step,time,mean,total\n0,0,0,\n1,1,1,\n2,2,2,128\n3,3,,192\n")
}

// A power cut can leave a part of a row after the last checkpoint.
func TestTornLastRowCostsNoOther(t *testing.T) {
	f := newFolder(t, "count.toml")
	f.must("count.toml --steps 12 --probes p.csv --checkpoint c")
	f.Write("p.csv", f.text("p.csv")+"1")
	f.must("count.toml --steps 2 --probes p.csv --resume c")
	f.expectRows("p.csv", span(0, 14, 1))
}

func TestHistoryOfAProbeAfterAResume(t *testing.T) {
	const mean = `mean = { of = "u", reduce = "mean" }`
	for name, c := range map[string]struct{ before, after, value, note string }{
		"laid out anew": {mean + "\nx = 'lowest(mean)'", "x = 'lowest(mean)'\nmean = {reduce='mean',of='u'}", "0", ""},
		"edited":        {mean + "\nx = 'lowest(mean)'", "mean = { of = 'u', reduce = 'sum' }\nx = 'lowest(mean)'", "640", "first, lowest and highest of mean begin at step 10"},
		"used by one":   {mean + "\nm = '1 * mean'\nx = 'first(m)'", "mean = { of = 'u', reduce = 'sum' }\nm = '1 * mean'\nx = 'first(m)'", "640", "of m begin at step 10"},
		"added":         {mean, mean + "\nx = 'first(mean)'", "10", "first, lowest and highest of mean begin at step 10"},
		"now tracked":   {mean + "\nx = 'first(mean)'", mean + "\nx = 'first(mean) + lowest(mean)'", "10", "c: lowest and highest of mean begin at step 10"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFolder(t, "count.toml")
			f.edit("count.toml", mean, c.before)
			f.must("count.toml --steps 10 --checkpoint c")
			f.edit("count.toml", c.before, c.after)
			r := f.must("count.toml --steps 2 --resume c --probes p.csv")
			header, rows := f.table("p.csv")
			if got := rows[2][slices.Index(header, "x")]; got != c.value || !strings.Contains(r.Stderr, c.note) || c.note == "" && r.Stderr != "" {
				t.Errorf("x is %s, want %s, after %q", got, c.value, r.Stderr)
			}
		})
	}
}
