package atoms

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"tandem/internal/fault"
	"tandem/internal/files/dataset"
	"tandem/internal/files/dataset/datasettest"
)

// loaded is a frame with all its values. Those of the points are under "position".
type loaded struct {
	*dataset.Frame
	arrays map[string]*dataset.Array
	values map[string][]float64
}

func load(read dataset.Reader, src dataset.Source) (*dataset.File, []loaded, error) {
	file, err := read(src)
	if err != nil {
		return nil, nil, err
	}
	var frames []loaded
	for number := range file.Frames {
		frame, err := file.Frame(number)
		if err != nil {
			return nil, nil, err
		}
		l := loaded{frame, map[string]*dataset.Array{}, map[string][]float64{}}
		for _, a := range append([]*dataset.Array{frame.Points}, frame.Arrays...) {
			values, err := datasettest.Values(a)
			if err != nil {
				return nil, nil, err
			}
			l.arrays[a.Name], l.values[a.Name] = a, values
		}
		frames = append(frames, l)
	}
	return file, frames, nil
}

func mustLoad(t *testing.T, read dataset.Reader, src dataset.Source) (*dataset.File, []loaded) {
	t.Helper()
	file, frames, err := load(read, src)
	if err != nil {
		t.Fatal(err)
	}
	return file, frames
}

func inMemory(text string) dataset.Source { return datasettest.InMemory("atoms", []byte(text)) }

// symbols returns each atom's label.
func (l loaded) symbols() []string {
	var symbols []string
	for _, number := range l.values["type"] {
		symbols = append(symbols, l.arrays["type"].Labels[int(number)-1])
	}
	return symbols
}

func (l loaded) names() string {
	var names []string
	for _, a := range l.Arrays {
		names = append(names, a.Name)
	}
	return strings.Join(names, " ")
}

func same[T comparable](t *testing.T, what string, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func near(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if len(want) == 0 || !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= tolerance }) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func refused(t *testing.T, read dataset.Reader, text string, line int, want string) {
	t.Helper()
	_, _, err := load(read, inMemory(text))
	e, ok := errors.AsType[*fault.Error](err)
	if !ok || e.Fix == "" || e.Pos.Line != line || !strings.Contains(e.What, want) {
		t.Errorf("%q gives %#v, want %q on line %d", text, err, want, line)
	}
}
