package data

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tandem/internal/files/dataset"
	"tandem/internal/files/dataset/datasettest"
	"tandem/internal/files/decode"
)

func TestNumPysStructuredArrays(t *testing.T) {
	folder := t.TempDir()
	datasettest.Python(t, "testdata/records.py", folder)
	for file, stem := range map[string]string{"c.npy": "", "fortran.npy": "", "stored.npz": "cars.", "packed.npz": "cars."} {
		series, err := OpenSeries(Request{Source: dataset.OnDisk(filepath.Join(folder, file))})
		if err != nil {
			t.Fatal(err)
		}
		frame, _ := series.Describe(0)
		for name, width := range map[string]int{"shape": 1, `it's "é"`: 1, "wheels[1].gear": 1, "wheels[1].at": 2, "matrix[1]": 3, "wide": 1} {
			a, err := Named(frame, stem+name)
			if err != nil {
				t.Fatal(file, err)
			}
			values, err := datasettest.Values(a)
			if err != nil || a.Components != width || !slices.Equal(a.Shape, []int{2, 3, 4}) {
				t.Fatalf("%s of %s is %+v, %v", name, file, a, err)
			}
			for i, v := range values {
				if v != float64(i) {
					t.Fatalf("%s of %s has %v", name, file, values)
				}
			}
		}
		for _, name := range []string{"label", "when", "phase"} {
			if _, err := Named(frame, stem+name); err == nil || !strings.Contains(err.Error(), "the field") {
				t.Errorf("%s of %s gives %v", name, file, err)
			}
		}
	}
}

func badRecords() map[string]string {
	return map[string]string{
		"goes wrong":      "[('a' '<f4')]",
		"pickled":         "[('a', '|O')]",
		"two fields":      "[('a', '|u1'), ('a', '|u1')]",
		"no fields":       "[('', '|V2')]",
		"too large":       "[('a', '<f8', (4294967296, 4294967296))]",
		"too many fields": "[('a', '|u1', (1000, 1000, 1))]",
		"only 2 B":        "[('a', '<f4')]",
	}
}

func TestBadRecordsAreRefused(t *testing.T) {
	for words, descr := range badRecords() {
		_, err := Open("a.npy", inMemory(plain(descr, "(1,)", []byte{1, 2})))
		wantRefusal(t, err, words)
	}
}

func FuzzDType(f *testing.F) {
	for _, descr := range badRecords() {
		f.Add(descr)
	}
	f.Add(`[(('title', 'a'), '>i2', (2, 3L)), ('', '|V1'), (u'b\xe9', [('c', ('<f16', (1,)), (2,)), ("d'", '<U1')], (2,))]`)
	f.Fuzz(func(t *testing.T, descr string) {
		record, err := parseDType(descr)
		if err != nil || record.size > 1<<12 {
			return
		}
		leaves, _ := record.leaves()
		for _, leaf := range leaves {
			if leaf.offset < 0 || leaf.offset+decode.Count(leaf.shape)*leaf.size > record.size {
				t.Fatalf("%+v lies outside %d bytes", leaf, record.size)
			}
		}
		datasettest.Exercise(t, readStructuredNPY, "a.npy", plain(descr, "(2,)", make([]byte, 2*record.size)))
	})
}
