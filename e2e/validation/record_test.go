//go:build linux

package validation

import (
	"encoding/json"
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"tandem/e2e/internal/validation"
)

// These check a figure and record it as a row of docs/validation.md, under the scene of the last run.
// So what should read well there, and name the size: "Strouhal number, 200 cells high". NaN always fails.

func (l *lab) between(what string, got, low, high float64) {
	l.t.Helper()
	l.figure(what, got, fmt.Sprintf("%.6g to %.6g", low, high), low <= got && got <= high)
}

func (l *lab) atMost(what string, got, limit float64) {
	l.t.Helper()
	l.figure(what, got, fmt.Sprintf("at most %.6g", limit), got <= limit)
}

func (l *lab) atLeast(what string, got, limit float64) {
	l.t.Helper()
	l.figure(what, got, fmt.Sprintf("at least %.6g", limit), got >= limit)
}

func (l *lab) exactly(what string, got, want float64) {
	l.t.Helper()
	l.figure(what, got, fmt.Sprint(want), got == want)
}

func (l *lab) figure(what string, got float64, expected string, holds bool) {
	l.t.Helper()
	measured := fmt.Sprintf("%.4g", got)
	if got == math.Trunc(got) && math.Abs(got) < 1e9 {
		measured = fmt.Sprint(int(got))
	}
	l.record.Figures = append(l.record.Figures, validation.Figure{Scene: l.scene, What: what, Measured: measured, Expected: expected, Holds: holds})
	l.t.Logf("%s: %s: %.7g, want %s", l.scene, what, got, expected)
	if !holds {
		l.t.Errorf("%s misses: %s", l.scene, what)
	}
}

// plot records curves of ours against known points.
func (l *lab) plot(p validation.Plot) { l.record.Plots = append(l.record.Plots, p) }

// writeRecord keeps misses too: they are reported as misses.
func (l *lab) writeRecord() {
	if *results == "" || len(l.record.Figures)+len(l.record.Plots) == 0 {
		return
	}
	path, err := filepath.Abs(filepath.Join(*results, strings.ReplaceAll(l.t.Name(), "/", "-")+".json"))
	if err != nil {
		l.t.Fatal(err)
	}
	text, err := json.Marshal(l.record)
	if err != nil { // a curve has a NaN, and the figures must still be shown
		l.t.Error(err)
		l.record.Plots = nil
		text, _ = json.Marshal(l.record)
	}
	l.Write(path, string(text))
}

// worstGap is the largest difference between two lists. It is NaN if they hold one, or differ in length.
func worstGap(a, b []float64) (worst float64) {
	if len(a) != len(b) || len(a) == 0 {
		return math.NaN()
	}
	for i := range a {
		worst = max(worst, math.Abs(a[i]-b[i]))
	}
	return worst
}
