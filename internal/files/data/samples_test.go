package data

import (
	"encoding/json"
	"errors"
	"io/fs"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"tandem/internal/elem"
	"tandem/internal/files/decode"
)

// Files from other people's programs. They are not ours to distribute, so they lie beside the checkout.
const samples = "../../../../shared/data/"

func TestSampleFiles(t *testing.T) { eachSample(t, ".npy", checkSample) }

func eachSample(t *testing.T, extension string, check func(t *testing.T, name string, facts []byte)) {
	text, err := os.ReadFile(samples + "facts.json")
	if errors.Is(err, fs.ErrNotExist) {
		t.Skipf("no sample files in %s", samples)
	}
	var all map[string]json.RawMessage
	if err := errors.Join(err, json.Unmarshal(text, &all)); err != nil {
		t.Fatal(err)
	}
	seen := 0
	for name, facts := range all {
		if strings.HasSuffix(strings.ToLower(name), extension) {
			seen++
			t.Run(name, func(t *testing.T) { check(t, name, facts) })
		}
	}
	if seen == 0 {
		t.Errorf("facts.json lists no %s file", extension)
	}
}

func checkSample(t *testing.T, name string, facts []byte) {
	var want struct {
		Dtype             string
		Shape             []int
		Values            []float64 `json:"values_row_major"`
		First, Last, Mean []float64
	}
	if err := json.Unmarshal(facts, &want); err != nil {
		t.Fatal(err)
	}
	a, err := Open(name, func() (fs.File, error) { return os.Open(samples + name) })
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(a.Shape, want.Shape) || npyCode(a.Scalar) != want.Dtype[1:] {
		t.Fatalf("got %v of %s, want %v of %s", a.Shape, a.Scalar, want.Shape, want.Dtype)
	}
	dst := make([]byte, 8*decode.Count(a.Shape))
	if err := a.Read(dst, whole(elem.Double, 1)); err != nil {
		t.Fatal(err)
	}
	got := numbers(elem.Double, dst)
	if want.Mean == nil {
		if !slices.Equal(got, want.Values) {
			t.Errorf("got %v, want %v", got, want.Values)
		}
		return
	}
	width := len(want.Mean)
	mean := make([]float64, width)
	for i, v := range got {
		mean[i%width] += v / float64(a.Shape[0])
	}
	summary, expected := slices.Concat(got[:width], got[len(got)-width:], mean), slices.Concat(want.First, want.Last, want.Mean)
	if !slices.EqualFunc(summary, expected, func(a, b float64) bool { return math.Abs(a-b) < 1e-5 }) {
		t.Errorf("first, last and mean are %v, want %v", summary, expected)
	}
}
