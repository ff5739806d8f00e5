//go:build linux

package manual

import (
	"bytes"
	"math"
	"path/filepath"
	"testing"

	"tandem/e2e/internal/harness"
)

func TestFiguresPageRunsAsWritten(t *testing.T) {
	r := newReader(t, false)
	r.follow(figures)
	r.Shell("pdfinfo -custom drop.pdf; pdfinfo drop.pdf").Expect(t, 0, `Time: +0\.500`, `Page size: +504 x 200 pts`)
	r.Shell("pdftotext drop.pdf -").Expect(t, 0, "Barenblatt", "101 × 101 cells", "density u")
	r.Shell("pdfimages -list drop.pdf | tail -n +3").Expect(t, 0, `\A.* 432 +432 .*\n\z`) // The plot has no picture.

	// The page's formula holds to 1% of the peak in every cell.
	const n, end = 101, 0.5
	peak := 1 / math.Sqrt(8*math.Pi*end)
	for i, got := range r.Array("u.npy").Values {
		x, y := float64(i%n-n/2)*4/n, float64(i/n-n/2)*4/n
		if want := max(0, peak-(x*x+y*y)/(16*end)); !harness.Near(got, want, 0.01*peak) {
			t.Fatalf("u is %g at (%g, %g), want %g", got, x, y, want)
		}
	}

	// The page's picture is drawn from a copy of its scene.
	copied, err := filepath.Abs(root + "/docs/figures/drop.toml")
	if err != nil {
		t.Fatal(err)
	}
	r.MustRun("render", copied, "--until", "time >= 0.5", "--size", "1008x400", "--supersample", "3", "-o", "copy.pdf")
	if !bytes.Equal(r.Read("copy.pdf"), r.Read("drop.pdf")) {
		t.Error("docs/figures/drop.toml draws another figure than the page's scene")
	}
}
