package outputs

import (
	"fmt"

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
	if complete && !s.branched && !s.stops.resumed {
		for _, series := range s.series {
			series.dropEarlier()
		}
	}
}

// keepEarlier leaves the files that were set aside, unless the new ones hold all of them, and says where they are.
func (s *Set) keepEarlier() error {
	var errs fault.List
	for _, series := range s.series {
		errs.Add(s.keepEarlierSeries(series))
	}
	for _, e := range s.earlier {
		if e.Keep().Exists() {
			fmt.Fprintln(s.machine.Log, e.Earlier)
		}
	}
	return errs.Err()
}
