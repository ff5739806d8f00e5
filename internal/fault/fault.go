// Package fault holds the errors that users read: where, what is wrong, what to do,
// and the exit code that follows.
package fault

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Kind is the class of a failure, and its value is the process's exit code.
type Kind int

// These are the kinds of failure.
const (
	Failed  Kind = 1 // The run or a test failed.
	Input   Kind = 2 // A flag, a scene, a kernel source or a data file is wrong.
	Machine Kind = 3 // This machine cannot do what was asked.
)

// Pos is a place in a file. File may also name a flag; Line is 0 when there is none.
type Pos struct {
	File string
	Line int
}

func (p Pos) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// From names p's line for a message about another place, with p's file unless that is the same.
func (p Pos) From(other Pos) string {
	if p.File == other.File {
		return fmt.Sprint("line ", p.Line)
	}
	return fmt.Sprintf("line %d of %s", p.Line, p.File)
}

// Error prints as "file:line: what", then the fix, indented.
type Error struct {
	Kind Kind
	Pos  Pos
	What string
	Fix  string
}

// Inputf reports bad input at pos.
func Inputf(pos Pos, format string, args ...any) *Error {
	return &Error{Kind: Input, Pos: pos, What: fmt.Sprintf(format, args...)}
}

// Machinef reports something that this machine cannot do.
func Machinef(format string, args ...any) *Error {
	return &Error{Kind: Machine, What: fmt.Sprintf(format, args...)}
}

// Failedf reports a run that went wrong.
func Failedf(format string, args ...any) *Error {
	return &Error{Kind: Failed, What: fmt.Sprintf(format, args...)}
}

// At sets the place and returns e.
func (e *Error) At(pos Pos) *Error {
	e.Pos = pos
	return e
}

// Try sets the remedy and returns e.
func (e *Error) Try(format string, args ...any) *Error {
	e.Fix = fmt.Sprintf(format, args...)
	return e
}

func (e *Error) Error() string {
	text := e.What
	if e.Pos.File != "" {
		text = e.Pos.String() + ": " + text
	}
	if e.Fix != "" {
		text += "\n  " + strings.ReplaceAll(e.Fix, "\n", "\n  ")
	}
	return text
}

// Locate gives err the place pos, unless it has a place already.
func Locate(err error, pos Pos) *Error {
	var e *Error
	if !errors.As(err, &e) {
		return &Error{Kind: Failed, Pos: pos, What: err.Error()}
	}
	located := *e
	if located.Pos.File == "" {
		located.Pos = pos
	}
	return &located
}

// ExitCode is the process's exit code for err. Of several errors the first decides.
func ExitCode(err error) int {
	var e *Error
	switch {
	case err == nil:
		return 0
	case errors.As(err, &e):
		return int(e.Kind)
	}
	return int(Failed)
}

// List gathers errors, so that the user can read all the errors of a file at once.
type List struct{ errs []*Error }

// Add records err, or each error joined in it. Nil is ignored.
func (l *List) Add(err error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, e := range joined.Unwrap() {
			l.Add(e)
		}
		return
	}
	if err == nil {
		return
	}
	if e, ok := errors.AsType[*Error](err); ok {
		l.errs = append(l.errs, e)
		return
	}
	l.errs = append(l.errs, Locate(err, Pos{}))
}

// Inputf records bad input and returns it, so that the caller can add the remedy.
func (l *List) Inputf(pos Pos, format string, args ...any) *Error {
	e := Inputf(pos, format, args...)
	l.errs = append(l.errs, e)
	return e
}

// Len is the number of errors recorded.
func (l *List) Len() int { return len(l.errs) }

// Err joins the errors without repeats, or returns nil if there are none. Bad input comes first, and
// errors of one kind are in the order of files and lines.
func (l *List) Err() error {
	rank := func(e *Error) int { return slices.Index([]Kind{Input, Machine, Failed}, e.Kind) }
	sorted := slices.SortedStableFunc(slices.Values(l.errs), func(a, b *Error) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a.Pos.File, b.Pos.File), cmp.Compare(a.Pos.Line, b.Pos.Line))
	})
	seen := map[Error]bool{}
	var errs []error
	for _, e := range sorted {
		if !seen[*e] {
			seen[*e] = true
			errs = append(errs, e)
		}
	}
	return errors.Join(errs...)
}
