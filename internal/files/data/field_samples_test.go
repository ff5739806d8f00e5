package data

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"testing"

	"tandem/internal/elem"
	"tandem/internal/fault"
)

func sampleFile(t *testing.T, name string, facts []byte, want any) []byte {
	file, err := os.ReadFile(samples + name)
	if err == nil {
		err = json.Unmarshal(facts, want)
	}
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestSampleTextTables(t *testing.T) {
	for extension, columns := range map[string][]string{".in": {"2", "3", "4"}, ".xyz": {"0", "1", "2"}} {
		eachSample(t, extension, func(t *testing.T, name string, facts []byte) {
			var want meshFacts
			l, err := loadColumns(Options{}, name, string(sampleFile(t, name, facts, &want)), columns...)
			if err != nil || l.warnings != "" {
				t.Fatal(err, l.warnings)
			}
			want.checkPoints(t, l.values)
			if [3]float64(l.values) != want.First {
				t.Errorf("the first is %v, want %v", l.values[:3], want.First)
			}
		})
	}
	eachSample(t, ".csv", func(t *testing.T, name string, facts []byte) {
		var want struct {
			Count int
			Min   float64 `json:"Dist_min"`
			Max   float64 `json:"Dist_max"`
			Empty int     `json:"rows_with_empty_RV"`
		}
		text := string(sampleFile(t, name, facts, &want))
		l, err := loadColumns(Options{}, name, text, "dist")
		if err != nil || len(l.values) != want.Count || slices.Min(l.values) != want.Min || slices.Max(l.values) != want.Max {
			t.Errorf("got %d distances, %v", len(l.values), err)
		}
		_, err = loadColumns(Options{}, name, text, "RA")
		wantRefusal(t, err, `:2: column 1 (RA) holds "14 29 42.95"`)
		_, err = loadColumns(Options{}, name, text, "RV")
		wantRefusal(t, err, "column 8 (RV) has no value")
		l, err = loadColumns(Options{Fills: true, Missing: math.NaN()}, name, text, "RV")
		if given := len(slices.DeleteFunc(l.values, math.IsNaN)); err != nil || given != want.Count-want.Empty {
			t.Errorf("got %d velocities, %v", given, err)
		}
	})
}

func TestSamplePictures(t *testing.T) {
	eachSample(t, ".png", func(t *testing.T, name string, facts []byte) {
		var want struct {
			Width, Height int
			Sums          []float64  `json:"channel_sum"`
			IndexSum      float64    `json:"index_sum"`
			Dark          float64    `json:"dark_pixels"`
			Centroid      [2]float64 `json:"dark_centroid_xy"`
		}
		file := sampleFile(t, name, facts, &want)
		for c, sum := range append(want.Sums, want.IndexSum) {
			if c == len(want.Sums) {
				c = paletteIndex
				if sum == 0 {
					break
				}
			}
			pixels, a, err := loadPicture(file, elem.Type{Scalar: elem.Int, Width: 1}, c)
			if err != nil || a.Shape[0] != want.Height || a.Shape[1] != want.Width {
				t.Fatal(a, err)
			}
			for _, v := range numbers(elem.Int, pixels) {
				sum -= v
			}
			if sum != 0 {
				t.Errorf("the sum of %s is off by %v", a.Label(c), sum)
			}
		}
		a, _ := Open(name, inMemory(file))
		mask, to := make([]byte, want.Width*want.Height), Layout{Type: elem.Type{Scalar: elem.UChar, Width: 1}, Columns: a.DefaultColumns(1), Stride: a.Shape[2]}
		if err := a.Resample(mask, to, a.Shape[:2], Fitting{Place: across(want.Width, want.Height), Mask: Dark, Threshold: 0.5}); err != nil {
			t.Fatal(err)
		}
		var n, x, y float64
		for i, solid := range mask {
			if solid == 1 {
				n, x, y = n+1, x+float64(i%want.Width), y+float64(want.Height-1-i/want.Width)
			}
		}
		if got, expected := fmt.Sprintf("%v at %.3f", n, [2]float64{x / n, y / n}), fmt.Sprintf("%v at %.3f", want.Dark, want.Centroid); got != expected {
			t.Errorf("the dark pixels are %s, want %s", got, expected)
		}
	})
}

func TestSampleVolumes(t *testing.T) {
	eachSample(t, ".stl", func(t *testing.T, name string, facts []byte) {
		var want struct {
			meshFacts
			Closed bool
			Volume float64
		}
		a, err := Open(name, inMemory(sampleFile(t, name, facts, &want)))
		if err != nil || a.Shape[0] != want.Count {
			t.Fatal(a, err)
		}
		closed, cells, volume := true, make([]byte, 80*120*40), 0.0
		a.Warn = func(*fault.Error) { closed = false }
		if err := a.Voxelise(cells, whole(elem.UChar, 1), Fitting{Place: across(80, 120, 40)}); err != nil {
			t.Fatal(err)
		}
		for _, solid := range cells {
			volume += float64(solid) / float64(len(cells)) * (want.Max[0] - want.Min[0]) * (want.Max[1] - want.Min[1]) * (want.Max[2] - want.Min[2])
		}
		t.Log(volume)
		if closed != want.Closed || closed && !(math.Abs(volume/want.Volume-1) <= 0.005) {
			t.Errorf("closed is %v, and the volume %v; want %v", closed, volume, want.Volume)
		}
	})
}
