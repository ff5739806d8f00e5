package data

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tandem/internal/elem"
)

const stamp = 1767225600123456789

// columnOf returns a table of 1,000 rows.
func columnOf(cell func(i int) string) string {
	text := "t\n"
	for i := range 1000 {
		text += cell(i) + "\n"
	}
	return text
}

func loadColumn(t *testing.T, text string, to elem.Scalar, origin ...elem.Number) ([]float64, error) {
	t.Helper()
	a, err := Open("a.csv", inMemory([]byte(text)))
	if err != nil {
		t.Fatal(err)
	}
	layout := whole(to, 1)
	layout.Origin = origin
	dst := make([]byte, a.Shape[0]*to.Size())
	err = a.Read(dst, layout)
	return numbers(to, dst), err
}

func TestTheOriginOfIntegersIsExact(t *testing.T) {
	want := []float64{1059, 2096, -1}
	for _, to := range []elem.Scalar{elem.Long, elem.Short, elem.Float, elem.Double} {
		for _, form := range []string{"%d", `"%d.0"`, "%d00e-2"} {
			text := fmt.Sprintf("t\n"+strings.Repeat(form+"\n", 3), stamp+1059, stamp+2096, stamp-1)
			if got, err := loadColumn(t, text, to, elem.FromInt(stamp)); err != nil || !slices.Equal(got, want) {
				t.Errorf("%s into %s: got %v, %v", form, to, got, err)
			}
		}
		layout := whole(to, 1)
		layout.Origin = []elem.Number{elem.FromInt(stamp)}
		got, err := load(plain("'<i8'", "(3,)", []int64{stamp + 1059, stamp + 2096, stamp - 1}), layout)
		if err != nil || !slices.Equal(numbers(to, got), want) {
			t.Errorf("NumPy into %s: got %v, %v", to, numbers(to, got), err)
		}
	}
}

func TestThePrecisionCheckSeesTheDigitsOfText(t *testing.T) {
	for name, c := range map[string]struct {
		cell   func(i int) string
		remedy string
	}{
		"1 ns apart":   {func(i int) string { return fmt.Sprint(stamp + i%2) }, "a long"},
		"10 ns apart":  {func(i int) string { return fmt.Sprint(stamp + 10*i) }, "a long"},
		"100 ns apart": {func(i int) string { return fmt.Sprint(-stamp - 100*i) }, "a long"},
		"seconds":      {func(i int) string { return fmt.Sprint("1767225600.", 123456789+10*i) }, "origin=centre"},
		"25 digits":    {func(i int) string { return fmt.Sprintf("1.%024d", i) }, "origin=centre"},
	} {
		for _, to := range []elem.Scalar{elem.Float, elem.Double} {
			if _, err := loadColumn(t, columnOf(c.cell), to); err == nil || !strings.Contains(err.Error(), c.remedy) {
				t.Errorf("%s into %s: got %v", name, to, err)
			}
		}
	}
}

// The first cells could be those of doubles, so the reader has to go back to them.
func TestFineDecimalsKeepTheirDigits(t *testing.T) {
	got, err := loadColumn(t, "t\n1767225600.1\n1767225600.123456717\n1767225600.123456789\n1767225599.9999999990001\n", elem.Double, elem.FromInt(1767225600))
	for i, want := range []float64{0.1, 0.123456717, 0.123456789, -0.0000000009999} {
		if err != nil || got[i] < want-3e-17 || got[i] > want+3e-17 {
			t.Errorf("row %d: got %v, %v", i, got[i], err)
		}
	}
}

func TestTheTextOfDoublesStaysThoseDoubles(t *testing.T) {
	for _, form := range []string{"%.18e", "%.17g", "%v", "%.25f"} {
		for _, origin := range []float64{0, 5648349} {
			value := func(i int) float64 { return 5648349 + float64(i)*1e-9 }
			got, err := loadColumn(t, columnOf(func(i int) string { return fmt.Sprintf(form, value(i)) }), elem.Double, elem.FromFloat(origin))
			for i, v := range got {
				if err != nil || v != value(i)-origin {
					t.Fatalf("%s less %v, row %d: got %v, %v", form, origin, i, v, err)
				}
			}
		}
	}
	if _, err := loadColumn(t, columnOf(func(int) string { return "3.14159265358979323846" }), elem.Float); err != nil {
		t.Errorf("a constant has nothing to keep apart: %v", err)
	}
}

func TestMapsNameTheirAxes(t *testing.T) {
	for header, want := range map[string][]int{
		"time_ns,Easting (m),Northing (m),Height (m)": {1, 2, 3},
		"northing,easting,id,Elevation":               {1, 0, 3},
		"id,Easting,Northing,intensity":               {1, 2},
		"Easting,Northing,x,y":                        {2, 3},
	} {
		a, err := Open("a.csv", inMemory([]byte(header+"\n1,2,3,4\n5,6,7,8\n")))
		if err != nil || !slices.Equal(a.Default, want) {
			t.Errorf("%s: got %v, %v", header, a, err)
		}
	}
}
