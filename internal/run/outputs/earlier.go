package outputs

import (
	"fmt"
	"io"
	"slices"

	"tandem/internal/fault"
	"tandem/internal/files/output"
)

// earlier is a file that an output has taken the place of. It is set aside at once, and dropped only
// when the run is sure to have superseded it.
type earlier struct {
	output.Earlier

	// redone reports whether a resumed run has written again all that it cut from the file. It is nil
	// in a new run, which replaces a file for good only when it is complete.
	redone func() bool

	// Only a numbered file has these.
	series string
	number int
}

// Branch says that this run goes another way than the one that wrote the files in its place: it was
// resumed with other params or code, or has set a checkpoint aside. It then supersedes none of them.
func (s *Set) Branch() { s.branched = true }

func (s *Set) supersedes(e earlier, complete bool) bool {
	switch {
	case s.branched:
		return false
	case e.redone == nil:
		return complete
	}
	return e.redone()
}

// replaced notes a file that has been set aside.
func (s *Set) replaced(file output.Earlier, redone func() bool) {
	if !file.Exists() {
		return
	}
	s.earlier = append(s.earlier, earlier{Earlier: file, redone: redone})
	s.files.Leaves(output.Leftover{Path: file.Is, Note: file.String()})
}

// writeFile writes a single file, or one of a series, whose earlier one it sets aside. Any thread may
// call it. The result goes to replacedInSeries.
func writeFile(pattern output.Pattern, number int, fill func(io.Writer) error) (earlier, error) {
	if !pattern.Numbered() {
		return earlier{}, output.Write(pattern.Path(number), fill)
	}
	file, err := output.WriteAside(pattern.Path(number), fill)
	return earlier{Earlier: file, series: pattern.String(), number: number}, err
}

func (s *Set) replacedInSeries(e earlier) {
	if !e.Exists() {
		return
	}
	if s.stops.resumed { // With other numbers, the file is of another step than the one that takes its place.
		e.redone = func() bool { return s.stops.sameNumbers }
	}
	if !slices.ContainsFunc(s.earlier, func(other earlier) bool { return other.series == e.series }) {
		s.files.Leaves(output.Leftover{Path: e.Is, Note: e.String() + ", and those after it likewise"})
	}
	s.earlier = append(s.earlier, e)
}

// Checkpointed follows a checkpoint, and drops the files that have been written again. A job that
// always ends in a kill would otherwise leave one more copy of them each time it is resumed.
func (s *Set) Checkpointed() { s.dropSuperseded(false) }

func (s *Set) dropSuperseded(complete bool) {
	var kept []earlier
	for _, e := range s.earlier {
		if s.supersedes(e, complete) {
			e.Drop()
		} else {
			kept = append(kept, e)
		}
	}
	s.earlier = kept
}

// keepEarlier leaves the files that were set aside, unless the new ones hold all of them, and says where they are.
func (s *Set) keepEarlier() error {
	var series []string
	var single []output.Earlier
	keptOf := map[string][]earlier{}
	for _, e := range s.earlier {
		if e.series == "" {
			single = append(single, e.Earlier)
			continue
		}
		if !e.Keep().Exists() {
			continue
		}
		if keptOf[e.series] == nil {
			series = append(series, e.series)
		}
		keptOf[e.series] = append(keptOf[e.series], e)
	}
	for _, name := range series {
		fmt.Fprintln(s.machine.Log, keptOf[name][0].Earlier)
		if more := len(keptOf[name]) - 1; more > 0 {
			fmt.Fprintf(s.machine.Log, "%s: %s kept likewise\n", name, fault.Count(more, "more earlier file"))
		}
	}
	var errs fault.List
	for _, save := range s.saves {
		errs.Add(save.relistEarlier(keptOf[save.pattern.String()]))
	}
	for _, file := range single {
		if file.Keep().Exists() {
			fmt.Fprintln(s.machine.Log, file)
		}
	}
	return errs.Err()
}
