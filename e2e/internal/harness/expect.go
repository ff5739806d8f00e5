//go:build linux

package harness

import (
	"bytes"
	"fmt"
	"image"
	"math"
	"path/filepath"
	"regexp"
	"testing"
)

// Fixture is the absolute path of a file in the testdata folder of the package under test.
func (s *Sandbox) Fixture(name string) string {
	s.t.Helper()
	path, err := filepath.Abs(filepath.Join("testdata", name))
	s.check(err)
	return path
}

// Software makes the processes that start after it use PoCL and llvmpipe, whatever other drivers the machine has.
func (s *Sandbox) Software() {
	s.Setenv("OCL_ICD_VENDORS", "pocl.icd")
	s.Setenv("LIBGL_ALWAYS_SOFTWARE", "1")
}

// Expect ends the test unless the process exited with code, and wrote a match of each regular expression.
func (r Result) Expect(t testing.TB, code int, patterns ...string) {
	t.Helper()
	if err := r.Check(code, patterns...); err != nil {
		t.Fatal(err)
	}
}

// Check is Expect for a caller that decides what a mismatch means.
func (r Result) Check(code int, patterns ...string) error {
	said := r.Stdout + r.Stderr
	if r.Code != code {
		return fmt.Errorf("exit %d, want %d:\n%s", r.Code, code, said)
	}
	for _, pattern := range patterns {
		if !regexp.MustCompile("(?m)" + pattern).MatchString(said) {
			return fmt.Errorf("nothing matches `%s` in:\n%s", pattern, said)
		}
	}
	return nil
}

// Near reports whether got is within tolerance of want. It is false if any of them is NaN,
// which a test that fails on math.Abs(got-want) > tolerance would let pass.
func Near(got, want, tolerance float64) bool { return math.Abs(got-want) <= tolerance }

// Same reports whether two pictures agree in every pixel.
func Same(a, b *image.NRGBA) bool { return a.Rect == b.Rect && bytes.Equal(a.Pix, b.Pix) }
