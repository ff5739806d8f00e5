package hdf5

import (
	"math"
	"path/filepath"
	"slices"
	"testing"

	"tandem/internal/elem"
)

func TestVariablesAreThoseOfNetCDF4(t *testing.T) {
	for name, want := range map[string]struct {
		frames int
		times  []float64
	}{
		"climate.nc": {3, []float64{0, 6, 18}}, "classic-model.nc": {3, []float64{0, 6, 18}}, "unlimited.nc": {2, nil},
		"named.nc": {2, []float64{10, 20}}, "axis.nc": {2, []float64{10, 20}}, "since.nc": {2, []float64{10, 20}}, "timeless.nc": {1, nil},
	} {
		t.Run(name, func(t *testing.T) {
			file, variables := read(name), expectedIn(t, filepath.Join(written, name))
			if file.Frames != want.frames || !slices.Equal(file.Times, want.times) || file.Notes != nil {
				t.Fatalf("%d frames at %v, with the notes %v", file.Frames, file.Times, file.Notes)
			}
			var order []string
			for _, variable := range variables {
				order = append(order, variable.Name)
				compare(t, file, variable)
			}
			if !slices.Equal(names(file, 0), order) {
				t.Errorf("the arrays are %q, want %q", names(file, 0), order)
			}
		})
	}
}

func TestConventions(t *testing.T) {
	file := read("climate.nc")
	for name, want := range map[string]struct {
		scalar           elem.Scalar
		rank             int
		isMinor, hasGrid bool
	}{
		"time": {elem.Double, 0, true, false}, "lat": {elem.Float, 1, true, false}, "lat_bounds": {elem.Float, 2, true, false},
		"area": {elem.Double, 2, true, true}, "tas": {elem.Float, 2, false, true}, "wind": {elem.Double, 3, false, true},
		"packed": {elem.Float, 2, false, true}, "packed finely": {elem.Double, 2, false, true}, "unsigned": {elem.Float, 2, false, true},
		"masked": {elem.Double, 2, false, true}, "whole": {elem.Int, 2, false, true},
	} {
		a := find(t, file, 1, name)
		if a.Scalar != want.scalar || len(a.Shape) != want.rank || a.Minor != want.isMinor || (a.Grid != nil) != want.hasGrid {
			t.Errorf("got %+v, want %+v", a, want)
		}
	}
	tas := find(t, file, 0, "tas")
	grid := tas.Grid
	if grid.Origin != [3]float64{100, 30, 0} || math.Abs(grid.Steps[0][0]-0.1) > 1e-5 || grid.Steps[1] != [3]float64{0, -10, 0} ||
		grid.Names != [3]string{"lon (degrees_east)", "lat (degrees_north)"} || tas.Unit != "K" {
		t.Errorf("the grid is %+v, and the unit %q", grid, tas.Unit)
	}
	if unit := find(t, read("named.nc"), 0, "inner/u").Unit; unit != "m/s" {
		t.Errorf("the unit of variable length is %q", unit)
	}
}

func TestVariableIsAbsentFromFramesThatItHasNotReached(t *testing.T) {
	file := read("behind.nc")
	if file.Frames != 2 || file.Times != nil || len(names(file, 0)) != 3 || !slices.Equal(names(file, 1), []string{"ahead"}) {
		t.Errorf("%d frames at %v, with %q and then %q", file.Frames, file.Times, names(file, 0), names(file, 1))
	}
}

func TestValuesThatCannotBeUnpackedAreRefused(t *testing.T) {
	for name, word := range map[string]string{"text scale": "scale_factor", "long": "too long"} {
		_, err := bytesOf(find(t, read("refusals.nc"), 0, name))
		wantRefusal(t, err, name, word)
	}
}

func TestOnlyEvenCoordinatesMakeAnAxis(t *testing.T) {
	for _, uneven := range [][]float64{nil, {1, 1}, {0, 1, 2.2001, 3}, {0, math.NaN(), 2}, {0, math.Inf(1)}, {1e9, 1e9 + 1, 1e9 + 3}} {
		if axis := evenAxis(&variable{}, uneven); axis != nil {
			t.Errorf("%v gives %+v", uneven, axis)
		}
	}
	for _, even := range [][]float64{{5}, {0, 0.3333, 0.6667, 1}, {float64(float32(179.97)), float64(float32(179.98)), float64(float32(179.99))}} {
		if evenAxis(&variable{}, even) == nil {
			t.Errorf("%v gives no axis", even)
		}
	}
}
