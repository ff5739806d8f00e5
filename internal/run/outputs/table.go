package outputs

import (
	"bufio"
	"io"
	"os"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"tandem/internal/files/output"
)

// table is what a resumed run finds in the CSV file of the probes.
type table struct {
	columns    []string // These follow step and time.
	lastStep   int
	startCells []string // These are the columns' cells at the run's first step, if that has a row.

	// hasOtherSteps says that there are later rows than that, at steps where this run writes none.
	hasOtherSteps bool
	// torn says that the last line is no whole row, as after a power cut.
	torn bool
}

// surveyTable reports whether the file is one of samples, with nothing else in it. The run begins
// at the step start, and writes a row at each multiple of period.
func surveyTable(path string, start, period int) (t table, isOurs bool) {
	isOurs = true
	err := eachLine(path, func(line string) error {
		if t.columns == nil {
			t.columns, isOurs = probeColumns(line)
			return nil
		}
		isOurs = isOurs && !t.torn
		step, isRow := t.stepOf(line)
		t.torn = !isRow
		if !isRow {
			return nil
		}
		// This judges the row before, since the last one is the end of a run and may be at any step.
		t.hasOtherSteps = t.hasOtherSteps || t.lastStep > start && t.lastStep%period != 0
		t.lastStep = max(t.lastStep, step)
		if step == start {
			t.startCells = strings.Split(line, ",")[2:]
		}
		return nil
	})
	if err != nil || !isOurs || t.columns == nil {
		return table{lastStep: -1}, false
	}
	return t, true
}

// copyRows copies the rows before a step, with an empty cell for each new column.
func (t table) copyRows(w io.Writer, path string, before, newColumns int) error {
	ending := strings.Repeat(",", newColumns) + "\n"
	return eachLine(path, func(line string) error {
		if step, isRow := t.stepOf(line); !isRow || step >= before {
			return nil
		}
		_, err := io.WriteString(w, line+ending)
		return err
	})
}

// stepOf reports whether a line is a whole row.
func (t table) stepOf(line string) (step int, isRow bool) {
	first, _, _ := strings.Cut(line, ",")
	step, err := strconv.Atoi(first)
	return step, err == nil && strings.Count(line, ",") == len(t.columns)+1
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
