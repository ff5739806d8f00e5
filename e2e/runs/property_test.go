//go:build linux

package runs

import (
	"fmt"
	"image"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"pgregory.net/rapid"
)

// campaign is one simulation of chaos.toml, which is stopped and resumed.
type campaign struct {
	Outputs         []string // These are flags, with OUT for the folder of the files.
	Every           int
	Checkpoint      string
	CheckpointEvery string
	Legs            []leg // The last one ends by itself.
}

// leg is one command of a campaign. If it has a signal, that comes some time after its steps.
type leg struct {
	Steps  int
	Signal syscall.Signal
	To     reach
}

func drawCampaign(t *rapid.T) campaign {
	c := campaign{
		Every:           rapid.SampledFrom([]int{3, 1, 7, 2, 0, 12}).Draw(t, "every"),
		Checkpoint:      rapid.SampledFrom([]string{"c", "c%09d"}).Draw(t, "checkpoint"),
		CheckpointEvery: rapid.SampledFrom([]string{"10", "", "21", "6", "150ms"}).Draw(t, "checkpoint-every"),
	}
	choices := []string{"--probes OUT/p.csv", "--save field=OUT/end.csv", "--save pos=OUT/end.npy", "--report OUT/report.json"}
	pictures := []string{"-o OUT/end.png", ""}
	if c.Every > 0 {
		choices = append(choices, "--save field=OUT/grid/f%03d.vti", "--save pos=OUT/pos%d.npy")
		pictures = []string{"-o OUT/v.mp4", "-o OUT/p%04d.png", "-o OUT/v.gif", "-o OUT/v.webm", ""}
	}
	c.Outputs = []string{rapid.SampledFrom(pictures).Draw(t, "pictures")}
	for _, flag := range choices {
		if rapid.Bool().Draw(t, flag) {
			c.Outputs = append(c.Outputs, flag)
		}
	}
	steps := rapid.IntRange(0, 30)
	for range rapid.IntRange(1, 3).Draw(t, "stops") {
		c.Legs = append(c.Legs, leg{
			Steps:  steps.Draw(t, "steps"),
			Signal: rapid.SampledFrom([]syscall.Signal{syscall.SIGKILL, 0, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP}).Draw(t, "signal"),
			To:     rapid.SampledFrom([]reach{toGroup, toParent, toAll}).Draw(t, "to"),
		})
	}
	c.Legs = append(c.Legs, leg{Steps: steps.Draw(t, "steps")})
	return c
}

// command has all flags but the steps and --resume.
func (c campaign) command(dir string) string {
	words := fmt.Sprintf("chaos.toml --every %d --checkpoint OUT/%s %s", c.Every, c.Checkpoint, strings.Join(c.Outputs, " "))
	if c.CheckpointEvery != "" {
		words += " --checkpoint-every " + c.CheckpointEvery
	}
	return strings.ReplaceAll(words, "OUT", dir)
}

// For more cases, or others: go test ./e2e/runs -run Campaign -rapid.checks 200 -rapid.seed 1000
func TestAnyCampaignGivesAllThatAnUnbrokenRunGives(t *testing.T) {
	// A signal to a whole job would also end the driver's linker, so every kernel is compiled first.
	newFolder(t, "chaos.toml").must("chaos.toml --steps 2 --every 1 -o p%d.png --probes p.csv --checkpoint c")
	rapid.Check(t, func(draws *rapid.T) {
		c := drawCampaign(draws)
		passed := t.Run("", func(t *testing.T) {
			t.Logf("%+v", c)
			f := folderFor(t, "chaos.toml")
			course := f.carryOut(c)
			f.must(fmt.Sprint(c.command("whole"), " --steps ", course.end))
			f.compareCampaign(c, course)
		})
		if !passed {
			draws.Fail()
		}
	})
}

// course is how a campaign has gone.
type course struct {
	end    int
	breaks []int // A leg ended, or the next one began, at each of these steps.
	killed bool

	// cutShort says that a leg ended before it had caught up with one that was killed.
	cutShort bool
}

// carryOut runs the legs as a restart script would: from the latest checkpoint, if there is one.
func (f folder) carryOut(c campaign) (went course) {
	furthest := -1
	for _, leg := range c.Legs {
		command, start := c.command("parts"), 0
		if found, _ := filepath.Glob(f.Path("parts/c*")); found != nil { // The pattern is valid.
			latest := found[len(found)-1]
			command += " --resume parts/" + filepath.Base(latest)
			start = f.stepOf(latest)
		}
		restartsAndStops := went.killed && start == 0 && leg.Signal != 0
		reached, saved := f.runLeg(command, start, leg)
		f.t.Logf("%+v went from step %d to %d, and saved step %d", leg, start, reached, saved)
		went.cutShort = went.cutShort || saved < furthest || restartsAndStops
		went.killed = went.killed || leg.Signal == syscall.SIGKILL
		went.breaks = append(went.breaks, start, reached)
		went.end = reached
		furthest = max(furthest, reached)
	}
	return went
}

// runLeg gives the step that the leg has reached, and that of its last checkpoint.
func (f folder) runLeg(command string, start int, leg leg) (reached, saved int) {
	if leg.Signal == 0 {
		f.must(fmt.Sprint(command, " --steps ", leg.Steps))
		return start + leg.Steps, start + leg.Steps
	}
	p := f.start(command + forever)
	f.await(p, "its steps", func() bool { return strings.Count(p.Stdout(), "\n") > leg.Steps }) // The kernel prints each step.
	result := f.stop(p, leg.Signal, leg.To)
	if leg.Signal != syscall.SIGKILL {
		step := f.interruptedAt(result)
		return step, step
	}
	if found, _ := filepath.Glob(f.Path("parts/c*")); found != nil {
		saved = f.stepOf(found[len(found)-1])
	}
	// The last lines of the kernel may have been lost with the process, but no row has.
	reached = max(saved, start+strings.Count(result.Stdout, "\n"))
	return reached, saved
}

// compareCampaign wants the folder parts to hold all that the folder whole does, and nothing stray.
func (f folder) compareCampaign(c campaign, went course) {
	whole := f.written("whole")
	for _, name := range whole {
		switch kind := filepath.Ext(name); {
		case name == "report.json":
			f.compareReports()
		case name == "p.csv":
			f.compareRows(went.breaks)
		case kind == ".mp4" || kind == ".webm" || kind == ".gif":
			f.compareVideos(name, span(0, went.end, c.Every))
		case kind == "" && c.CheckpointEvery == "150ms" && c.Checkpoint != "c" && f.stepOf("whole/"+name) != went.end:
			// The clock has chosen this checkpoint's step.
		default:
			f.expectSame("parts/"+name, "whole/"+name)
		}
	}
	for _, name := range f.written("parts") {
		base := filepath.Base(name)
		switch {
		case slices.Contains(whole, name):
		case c.Checkpoint != "c" && name[0] == 'c' && (c.CheckpointEvery == "150ms" || slices.Contains(went.breaks, f.stepOf("parts/"+name))):
		case went.killed && strings.HasPrefix(base, ".tandem-") && strings.HasSuffix(base, ".tmp"):
			// The kill came in the moment before a file's rename.
		case went.cutShort:
			// What the killed leg wrote beyond that may stay, but nothing that is hidden or unfinished.
			if strings.HasPrefix(base, ".") || strings.Contains(name, ".parts") && !strings.HasPrefix(name, "earlier-") {
				f.t.Errorf("%s is left over", name)
			}
		default:
			f.t.Errorf("%s is left over", name)
		}
	}
}

func (f folder) compareReports() {
	var parts, whole struct {
		Scenes [1]struct {
			Steps  int
			Probes map[string]float64
		}
	}
	f.JSON("parts/report.json", &parts)
	f.JSON("whole/report.json", &whole)
	if fmt.Sprint(parts) != fmt.Sprint(whole) || len(whole.Scenes[0].Probes) == 0 {
		f.t.Errorf("the report has %v, want %v", parts, whole)
	}
}

// compareRows allows one more row at each break.
func (f folder) compareRows(breaks []int) {
	header, rows := f.table("parts/p.csv")
	wantHeader, want := f.table("whole/p.csv")
	last := -1
	for _, row := range rows {
		step := f.integer(row[0])
		switch {
		case step <= last:
			f.t.Fatalf("the row of step %d follows that of step %d", step, last)
		case len(want) > 0 && slices.Equal(row, want[0]):
			want = want[1:]
		case !slices.Contains(breaks, step):
			f.t.Fatalf("the row %q stands where the unbroken run has %q", row, want[:min(1, len(want))])
		}
		last = step
	}
	if len(want) > 0 || !slices.Equal(header, wantHeader) {
		f.t.Errorf("under %q, these rows are missing: %q", header, want)
	}
}

// compareVideos wants the right steps, and below the dial the unbroken run's pictures. Those of a
// GIF are exact. The other kinds lose some detail, and not the same after a cut.
func (f folder) compareVideos(name string, steps []int) {
	parts, whole := f.frames("parts/"+name), f.frames("whole/"+name)
	if len(parts) != len(steps) || len(whole) != len(steps) {
		f.t.Fatalf("there are %d frames, and %d in the unbroken run; want %d", len(parts), len(whole), len(steps))
	}
	tolerance := 100
	if filepath.Ext(name) == ".gif" {
		tolerance = 0
	}
	for i, step := range steps {
		if shown, off := dialOf(parts[i]), largestDifference(parts[i], whole[i]); shown != step || off > tolerance {
			f.t.Fatalf("frame %d shows step %d, want %d; it is up to %d levels from the unbroken run's", i, shown, step, off)
		}
	}
}

// largestDifference is in levels of 255, in any channel.
func largestDifference(a, b image.Image) (largest int) {
	first, second := a.(*image.RGBA).Pix, b.(*image.RGBA).Pix
	for i := range first {
		off := int(first[i]) - int(second[i])
		largest = max(largest, off, -off)
	}
	return largest
}
