//go:build linux

package windows

import (
	"fmt"
	"image/color"
	"os"
	"strings"
	"testing"

	"tandem/e2e/internal/harness"
	"tandem/internal/engine"
)

// bench is a running scene whose files the test edits, shared through the stand-in.
// With its panel shown, the places below hold.
type bench struct {
	desk
	p *harness.Process
	w harness.Window
}

var quarterRed = color.NRGBA{64, 0, 0, 255}

func newBench(t *testing.T) *bench {
	b := &bench{desk: newDesk(t)}
	b.share()
	if err := os.CopyFS(b.Path("."), os.DirFS("testdata/bench")); err != nil {
		t.Fatal(err)
	}
	return b
}

func (b *bench) open(scene, title string, args ...string) *bench {
	b.p = b.Start(append([]string{"run", scene, "--report=report.json"}, args...)...)
	b.w = b.x.Window(title)
	b.w.Key("Tab")
	b.await("the panel", b.hasPanel)
	return b
}

func (b *bench) hasPanel() bool { return b.w.Has("Scene tab") }

func openBench(t *testing.T) *bench {
	b := newBench(t).open("bench.toml", "Bench")
	b.awaitCell(7, 0, quarterRed)
	return b
}

func (b *bench) await(what string, cond func() bool) {
	b.t.Helper()
	harness.Eventually(b.t, what, cond)
}

// centre is the middle of one of the 8 x 8 cells.
func centre(x, y int) (int, int) { return 300 + 25 + 50*x, 415 - 50*y }

func (b *bench) awaitCell(x, y int, want color.NRGBA) {
	b.t.Helper()
	b.await(fmt.Sprint("cell ", x, y, " to be ", want), func() bool { return b.w.Pixel(centre(x, y)) == want })
}

// awaitSaid waits for text to have been written so many times.
func (b *bench) awaitSaid(text string, times int) {
	b.t.Helper()
	b.await(fmt.Sprintf("%q, %d times", text, times), func() bool { return strings.Count(b.p.Stderr(), text) >= times })
}

// awaitAlarm waits for the red box of an error to come or go.
func (b *bench) awaitAlarm(shown bool) {
	b.t.Helper()
	b.await(fmt.Sprint("an error on show: ", shown), func() bool {
		c := b.w.Pixel(316, 70)
		return shown == (c.R > 90 && c.R < 120 && c.G > 10 && c.G < 40)
	})
}

func (b *bench) edit(file, from, to string) {
	b.t.Helper()
	text := string(b.Read(file))
	if !strings.Contains(text, from) {
		b.t.Fatalf("%s lacks %q:\n%s", file, from, text)
	}
	b.Write(file, strings.Replace(text, from, to, 1))
}

// paint inks the cell 1, 2.
func (b *bench) paint() {
	b.t.Helper()
	x, y := centre(1, 2)
	b.w.Click(1, x, y)
	b.await("ink", func() bool { return b.w.Pixel(x, y).G == 255 })
}

func (b *bench) close() engine.Report {
	b.t.Helper()
	b.w.Close()
	return b.finish(b.p)[0]
}

// slide puts the level at three quarters.
func (b *bench) slide() {
	b.t.Helper()
	b.w.Pull(b.w.In("level slider", 0.25, 0.5), b.w.In("level slider", 0.74, 0.5))
	b.awaitCell(7, 0, color.NRGBA{191, 0, 0, 255})
}
