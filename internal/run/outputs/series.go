package outputs

import (
	"fmt"
	"io"
	"slices"

	"tandem/internal/fault"
	"tandem/internal/files/output"
)

// series is the numbered files of one output, as far as this run has written them.
type series struct {
	pattern output.Pattern
	next    int           // This number follows that of the last file.
	earlier []earlierFile // These had other contents than the files that took their place.
}

type earlierFile struct {
	output.Earlier
	number int
}

// written is a file that has taken its place, and what it has set aside.
type written struct {
	pattern output.Pattern
	earlierFile
	err error
}

// writeFile writes a single file, or one of a series. Any thread may call it, and the result goes to noteWritten.
func writeFile(pattern output.Pattern, number int, fill func(io.Writer) error) written {
	if !pattern.Numbered() {
		return written{pattern: pattern, err: output.Write(pattern.Path(number), fill)}
	}
	earlier, err := output.WriteAside(pattern.Path(number), fill)
	// A resumed run writes the same files again that a killed one wrote after its checkpoint.
	return written{pattern, earlierFile{earlier.Keep(), number}, err}
}

func (s *Set) noteWritten(w written) error {
	if w.err != nil || !w.pattern.Numbered() {
		return w.err
	}
	series := s.seriesOf(w.pattern)
	series.next = w.number + 1
	if !w.Exists() {
		return nil
	}
	if len(series.earlier) == 0 {
		s.files.Leaves(output.Leftover{Path: w.Is, Note: w.String() + ", and those after it likewise"})
	}
	series.earlier = append(series.earlier, w.earlierFile)
	return nil
}

func (s *Set) seriesOf(pattern output.Pattern) *series {
	i := slices.IndexFunc(s.series, func(known *series) bool { return known.pattern.String() == pattern.String() })
	if i >= 0 {
		return s.series[i]
	}
	added := &series{pattern: pattern}
	s.series = append(s.series, added)
	return added
}

func (s *series) dropEarlier() {
	for _, file := range s.earlier {
		file.Drop()
	}
	s.earlier = nil
}

// keepEarlierSeries ends a series that has replaced files of another run. It sets aside the rest of
// those too, so that neither series mixes two runs.
func (s *Set) keepEarlierSeries(series *series) error {
	if len(series.earlier) == 0 {
		return nil
	}
	for number := series.next; ; number++ {
		path := series.pattern.Path(number)
		if !output.IsFile(path) || s.files.Allow(path) != nil { // An input stays where it is.
			break
		}
		file, err := output.SetAside(path)
		if err != nil {
			return err
		}
		series.earlier = append(series.earlier, earlierFile{file, number})
	}
	fmt.Fprintln(s.machine.Log, series.earlier[0].Earlier)
	if more := len(series.earlier) - 1; more > 0 {
		fmt.Fprintf(s.machine.Log, "%s: %s kept likewise\n", series.pattern, fault.Count(more, "more earlier file"))
	}
	for _, save := range s.saves {
		if save.index != nil && save.pattern.String() == series.pattern.String() {
			return save.relistEarlier(series.earlier)
		}
	}
	return nil
}
