package outputs

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/files/output"
)

// samples is the CSV file of the probes. A probe's name is an identifier, which needs no quotes
// and starts no formula in a spreadsheet.
type samples struct {
	file    *output.Growing
	columns []string // These follow step and time. A resumed file may have some that the scene has lost.
	lastRow int      // This is the step of the last row, or -1.

	// startCells are those that a resumed file had for the run's first step, whose row is written again.
	startCells []string
}

// clockPrefix is put before the name of the column step or time if a probe has that name. No probe's name has a point.
const clockPrefix = "tandem."

// header returns the file's first line, given the columns of the probes.
func header(columns []string) string {
	clock := []string{"step", "time"}
	for i, name := range clock {
		if slices.Contains(columns, name) {
			clock[i] = clockPrefix + name
		}
	}
	return strings.Join(append(clock, columns...), ",") + "\n"
}

// probeColumns returns the columns of the probes in a header, and reports whether the line is one.
func probeColumns(line string) (columns []string, isHeader bool) {
	names := strings.Split(line, ",")
	if len(names) < 3 {
		return names, false
	}
	return names[2:], strings.TrimPrefix(names[0], clockPrefix) == "step" && strings.TrimPrefix(names[1], clockPrefix) == "time"
}

// openSamples starts the file. A resumed run keeps the rows from before its start.
func (s *Set) openSamples() error {
	if s.Probes == "" {
		return nil
	}
	old := table{lastStep: -1}
	var redone func() bool
	keepEarlier := true
	if s.stops.resumed {
		period, err := s.rowPeriod()
		if err != nil {
			return err
		}
		var isOurs bool
		old, isOurs = surveyTable(s.Probes, s.stops.start, period)
		agrees, err := s.checkStartRow(old)
		if err != nil {
			return err
		}
		isSound := isOurs && agrees && !old.torn
		keepEarlier = !isSound || old.lastStep > s.stops.start
		redone = func() bool { return isSound && !old.hasOtherSteps && s.samples.lastRow >= old.lastStep }
	}
	columns := slices.Clone(old.columns)
	for _, p := range s.session.Plan.ListedProbes() {
		if !slices.Contains(columns, p.Name) {
			columns = append(columns, p.Name)
		}
	}
	file, err := output.Grow(s.Probes, keepEarlier, func(w io.Writer) error {
		if _, err := io.WriteString(w, header(columns)); err != nil || old.columns == nil {
			return err
		}
		return old.copyRows(w, s.Probes, s.stops.start, len(columns)-len(old.columns))
	}, "")
	if err != nil {
		return err
	}
	s.samples = &samples{file: file, columns: columns, lastRow: -1, startCells: old.startCells}
	s.replaced(file.Earlier, redone)
	return nil
}

// rowPeriod is a number whose multiples are the steps at which this run has rows, as far as is known beforehand.
func (s *Set) rowPeriod() (int, error) {
	if s.EveryTime > 0 && s.stops.sameNumbers { // It has rows wherever the run before had any.
		return 1, nil
	}
	return s.NextStop(1)
}

// checkStartRow compares the resumed state's probes with the row that the file has for that step, and
// tells of those that differ. The tolerance is for another device, which rounds in its own way.
func (s *Set) checkStartRow(old table) (agrees bool, err error) {
	if old.startCells == nil {
		return true, nil
	}
	if err := s.session.Windows()[0].Sample(); err != nil {
		return false, err
	}
	agrees = true
	for _, p := range s.session.Plan.ListedProbes() {
		column := slices.Index(old.columns, p.Name)
		if column < 0 {
			continue
		}
		was, err := strconv.ParseFloat(old.startCells[column], 64)
		if now := s.session.Probe(p); err == nil && math.Abs(now-was) > 1e-4*math.Abs(now) {
			fmt.Fprintf(s.machine.Log, "%s: %s is %s at step %d, where the file has %s. So its earlier rows are of another run, or from before an edit\n",
				s.Probes, p.Name, s.session.ProbeText(p), s.stops.start, old.startCells[column])
			agrees = false
		}
	}
	return agrees, nil
}

// WriteRow samples the probes and adds their row, unless the present step has one.
func (s *Set) WriteRow() error {
	step := s.session.Steps()
	if s.samples == nil || s.samples.lastRow == step {
		return nil
	}
	if err := s.session.Windows()[0].Sample(); err != nil {
		return err
	}
	cells := make([]string, len(s.samples.columns))
	if step == s.stops.start {
		copy(cells, s.samples.startCells)
	}
	for _, p := range s.session.Plan.Probes {
		cells[slices.Index(s.samples.columns, p.Name)] = s.session.ProbeText(p)
	}
	row := strconv.Itoa(step) + "," + elem.FromFloat(s.session.Time()).String() + "," + strings.Join(cells, ",") + "\n"
	if err := s.samples.file.Append(row); err != nil {
		return err
	}
	s.samples.lastRow = step
	return nil
}
