package atoms

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"tandem/internal/files/dataset"
)

// spellings are ways in which people save the same text.
func spellings() map[string]func(string) string {
	replace := func(old, with string) func(string) string {
		return func(text string) string { return strings.ReplaceAll(text, old, with) }
	}
	return map[string]func(string) string{
		"clean": strings.Clone, "CRLF": replace("\n", "\r\n"), "CR": replace("\n", "\r"), "tabs": replace(" ", "\t"),
		"padding": replace("\n", " \n  "), "blank rows": replace("5\n", "5\n\n"), "blank end": func(text string) string { return text + "\n \n" },
		"BOM": func(text string) string { return "\ufeff" + text },
		"UTF-16": func(text string) string {
			wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
			return wide
		},
	}
}

func TestRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, spell := range spellings() {
		for _, ids := range []struct{ first, gap int }{{1, 1}, {1e9, 3}, {-50, 1e6}} {
			var xyz, lammps string
			var points, numbers [][]float64
			for _, count := range []int{2 * random.IntN(200), 0, 2 * random.IntN(9), 2} {
				var position, id []float64
				rows := make([]string, count)
				xyz += fmt.Sprintf("%d\nremark\n", count)
				for i, row := range random.Perm(count) {
					x, y, z := random.NormFloat64(), random.NormFloat64()*1e-30, float64(random.IntN(100))/4
					number := ids.first + i*ids.gap
					position, id = append(position, x, y, z), append(id, float64(number))
					rows[row] = fmt.Sprint(x, number, y, z)
					xyz += fmt.Sprintln("C", x, y, z)
				}
				lammps += dump(uprightBox, "x id y z", rows...)
				points, numbers = append(points, position), append(numbers, id)
			}
			xyz, lammps = spell(xyz), spell(lammps)
			if !IsXYZ([]byte(xyz[:min(len(xyz), headBytes)])) || !IsLAMMPS([]byte(lammps[:min(len(lammps), headBytes)])) {
				t.Errorf("%s is not recognised", name)
			}
			_, fromXYZ := mustLoad(t, ReadXYZ, inMemory(xyz))
			_, fromDump := mustLoad(t, ReadLAMMPS, inMemory(lammps))
			for i := range points {
				same(t, name, fromXYZ[i].values["position"], points[i]...)
				same(t, name, fromDump[i].values["position"], points[i]...)
				same(t, name, fromDump[i].values["id"], numbers[i]...)
			}
		}
	}
}

func TestTruncation(t *testing.T) {
	for text, read := range map[string]dataset.Reader{extendedXYZ + plainXYZ: ReadXYZ, twoDumps(): ReadLAMMPS} {
		_, whole := mustLoad(t, read, inMemory(text))
		var frames, frameEnd int // The last length that had no note ended so many frames.
		for length := range len(text) + 1 {
			file, got, err := load(read, inMemory(text[:length]))
			if frames == 0 && (err != nil || text[length-1] != '\n') {
				continue // Nothing can tell whether a lone frame's last number is whole.
			}
			if err != nil {
				t.Fatalf("%d bytes, with whole frames in the first %d: %v", length, frameEnd, err)
			}
			if len(file.Notes) == 0 {
				frames, frameEnd = frames+1, length
			}
			if len(got) != frames || file.Times != nil && len(file.Times) != frames {
				t.Fatalf("%d bytes have %d frames and the times %v, want %d", length, len(got), file.Times, frames)
			}
			for i := range got {
				if !reflect.DeepEqual(got[i].values, whole[i].values) {
					t.Fatalf("%d bytes give %v", length, got[i].values)
				}
			}
		}
		same(t, "frames", []int{frames}, len(whole))
	}
}

func TestLoneFrameNeedsNoLastLineEnd(t *testing.T) {
	_, frames := mustLoad(t, ReadXYZ, inMemory("1\n\nC 1 2 3"))
	same(t, "position", frames[0].values["position"], 1, 2, 3)
	_, frames = mustLoad(t, ReadLAMMPS, inMemory(strings.TrimSpace(dump("", "x y", "1 2", "3 4"))))
	same(t, "position", frames[0].values["position"], 1, 2, 0, 3, 4, 0)
}

func TestRowsDoNotAllocate(t *testing.T) {
	const count = 5000
	rows := make([]string, count)
	for i := range rows {
		rows[i] = fmt.Sprint(count-i, " 1 Fe 0.5 1e-40 3")
	}
	xyz := fmt.Sprint(count, "\n\n", strings.Repeat("Fe 0.5 1e-40 3\n", count))
	for text, read := range map[string]dataset.Reader{xyz: ReadXYZ, dump(uprightBox, "id type element xs ys zs", rows...): ReadLAMMPS} {
		if n := testing.AllocsPerRun(1, func() { mustLoad(t, read, inMemory(text)) }); n > count/10 {
			t.Errorf("%v allocations for %.20q", n, text)
		}
	}
}
