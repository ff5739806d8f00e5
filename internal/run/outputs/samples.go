package outputs

import (
	"bufio"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"tandem/internal/files/output"
)

// samples is the CSV file of the probes. A probe's name is an identifier, which needs no quotes
// and starts no formula in a spreadsheet.
type samples struct {
	file    *output.Growing
	columns []string // These follow step and time. A resumed file may have some that the scene has lost.
	lastRow int      // This is the step of the last row, or -1.
}

const clockColumns = "step,time"

// openSamples starts the file. A resumed run keeps the rows from before its start.
func (s *Set) openSamples() error {
	if s.Probes == "" {
		return nil
	}
	old := table{lastStep: -1}
	var redone func() bool
	keepEarlier := true
	if s.stops.resumed {
		var isOurs bool
		old, isOurs = surveyTable(s.Probes)
		keepEarlier = !isOurs || old.lastStep > s.stops.start
		redone = func() bool { return isOurs && s.samples.lastRow >= old.lastStep }
	}
	columns := slices.Clone(old.columns)
	for _, p := range s.session.Plan.ListedProbes() {
		if !slices.Contains(columns, p.Name) {
			columns = append(columns, p.Name)
		}
	}
	file, err := output.Grow(s.Probes, keepEarlier, func(w io.Writer) error {
		if _, err := io.WriteString(w, clockColumns+","+strings.Join(columns, ",")+"\n"); err != nil || old.columns == nil {
			return err
		}
		return copyRows(w, s.Probes, s.stops.start, len(columns)-len(old.columns))
	}, "")
	if err != nil {
		return err
	}
	s.samples = &samples{file: file, columns: columns, lastRow: -1}
	s.replaced(file.Earlier, redone)
	return nil
}

// table is what an earlier run's file holds.
type table struct {
	columns  []string
	lastStep int
}

// surveyTable reports whether the file is one of samples, with nothing else in it.
func surveyTable(path string) (t table, isOurs bool) {
	isOurs = true
	err := eachLine(path, func(line string) error {
		if t.columns == nil {
			names, found := strings.CutPrefix(line, clockColumns+",")
			t.columns = strings.Split(names, ",")
			isOurs = found
			return nil
		}
		step, isRow := stepOf(line)
		isOurs = isOurs && isRow && strings.Count(line, ",") == len(t.columns)+1
		t.lastStep = max(t.lastStep, step)
		return nil
	})
	if err != nil || !isOurs || t.columns == nil {
		return table{lastStep: -1}, false
	}
	return t, true
}

// copyRows copies the rows before a step, with an empty cell for each new column.
func copyRows(w io.Writer, path string, before, newColumns int) error {
	ending := strings.Repeat(",", newColumns) + "\n"
	return eachLine(path, func(line string) error {
		if step, isRow := stepOf(line); !isRow || step >= before {
			return nil
		}
		_, err := io.WriteString(w, line+ending)
		return err
	})
}

func stepOf(row string) (step int, isRow bool) {
	first, _, _ := strings.Cut(row, ",")
	step, err := strconv.Atoi(first)
	return step, err == nil
}

// eachLine skips empty lines. It reads only a plain file, since a pipe would block.
func eachLine(path string, use func(line string) error) error {
	if !output.IsFile(path) {
		return os.ErrNotExist
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	lines := bufio.NewScanner(transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	lines.Buffer(nil, 1<<30)
	for lines.Scan() {
		if lines.Text() == "" {
			continue
		}
		if err := use(lines.Text()); err != nil {
			return err
		}
	}
	return lines.Err()
}

// WriteRow samples the probes and adds their row, unless the present step has one.
func (s *Set) WriteRow() error {
	step := s.session.Steps()
	if s.samples == nil || s.samples.lastRow == step {
		return nil
	}
	if err := s.session.Views()[0].Sample(); err != nil {
		return err
	}
	cells := make([]string, len(s.samples.columns))
	for _, p := range s.session.Plan.Probes {
		cells[slices.Index(s.samples.columns, p.Name)] = formatNumber(s.session.Probe(p))
	}
	row := strconv.Itoa(step) + "," + formatNumber(s.session.Time()) + "," + strings.Join(cells, ",") + "\n"
	if err := s.samples.file.Append(row); err != nil {
		return err
	}
	s.samples.lastRow = step
	return nil
}

// formatNumber writes v exactly, and a count without an exponent.
func formatNumber(v float64) string {
	if v == float64(int64(v)) {
		return strconv.FormatInt(int64(v), 10)
	}
	return strconv.FormatFloat(v, 'g', -1, 64)
}
