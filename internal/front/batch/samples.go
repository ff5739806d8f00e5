package batch

import (
	"bufio"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"

	"tandem/internal/files/output"
	"tandem/internal/plan"
)

// samples is the probes' CSV file. publish and finish may be called on nil.
type samples struct {
	path, header string
	file         *output.File
}

// openSamples keeps the rows that an earlier run wrote under the same header, before a step.
func openSamples(path string, plan *plan.Plan, step int) (*samples, error) {
	s := &samples{path: path, header: "step,time"}
	for _, p := range plan.ListedProbes() {
		s.header += "," + p.Name // an identifier, which needs no quotes and starts no formula
	}
	return s, s.open(step)
}

func (s *samples) open(before int) error {
	file, err := output.Create(s.path)
	if err != nil {
		return err
	}
	s.file = file
	if _, err = fmt.Fprintln(file, s.header); err == nil && before > 0 && !file.Direct() {
		err = s.copyRows(before)
	}
	if err != nil {
		file.Discard()
	}
	return err
}

func (s *samples) copyRows(before int) error {
	earlier, err := os.Open(s.path)
	if err != nil {
		return nil // there is none
	}
	defer earlier.Close()
	lines := bufio.NewScanner(earlier)
	if lines.Buffer(nil, math.MaxInt32); !lines.Scan() || lines.Text() != s.header {
		return nil
	}
	for lines.Scan() {
		first, _, _ := strings.Cut(lines.Text(), ",")
		if step, err := strconv.Atoi(first); err != nil || step >= before {
			break
		}
		if _, err := fmt.Fprintln(s.file, lines.Text()); err != nil {
			return err
		}
	}
	return lines.Err()
}

// publish puts the rows so far in their place, and goes on.
func (s *samples) publish() error {
	if s == nil || s.file.Direct() {
		return nil
	}
	if err := s.file.Commit(); err != nil {
		return err
	}
	return s.open(math.MaxInt)
}

func (s *samples) finish() error {
	if s == nil {
		return nil
	}
	return s.file.Commit()
}

func (s *samples) discard() { s.file.Discard() }

// sample has take sample the probes, and writes their row.
func (r *run) sample(take func() error) error {
	if err := take(); err != nil || r.samples == nil {
		return err
	}
	row := []string{strconv.Itoa(r.session.Steps()), number(r.session.Time())}
	for _, p := range r.session.Plan.ListedProbes() {
		row = append(row, number(r.session.Probe(p)))
	}
	_, err := fmt.Fprintln(r.samples.file, strings.Join(row, ","))
	return err
}

// number writes v exactly, and a count without an exponent.
func number(v float64) string {
	if v == float64(int64(v)) {
		return strconv.FormatInt(int64(v), 10)
	}
	return strconv.FormatFloat(v, 'g', -1, 64)
}
