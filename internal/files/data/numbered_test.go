package data

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"tandem/internal/files/dataset"
)

// tablesCalled writes a table of one row for each name, and returns their folder and their paths.
func tablesCalled(t *testing.T, names string) (folder string, paths []string) {
	folder = folderOf(t, nil)
	for name := range strings.FieldsSeq(names) {
		paths = append(paths, folder+filepath.FromSlash(name))
		save(t, paths[len(paths)-1], "1 2 3\n")
	}
	return folder, paths
}

func TestNumberedFilesPlayInOrder(t *testing.T) {
	for _, c := range []struct{ pattern, names, others, times string }{
		{"out%04d.csv", "out0009.csv out0010.csv out10000.csv", "out9.csv out00011.csv out0012.csv.bak outline.csv", "[9 10 10000]"},
		{"out%d.csv", "out-1.csv out9.csv out10.csv out100.csv", "out_5.csv", "[-1 9 10 100]"},
		{"*.csv", "9.csv 10.csv", "mesh.csv ._9.csv 3.csv/a.csv", "[9 10]"},
		{"out*", "out-10.csv out-20.csv out-100.csv", "", "[10 20 100]"},
		{"out{20,3}.csv", "out3.csv out20.csv", "out4.csv", "[3 20]"},
		{"t*.csv", "t0.1.csv t0.25.csv t1.csv t1.5.csv", "", "[0.1 0.25 1 1.5]"},
		{"t*.csv", "t1.05.csv t1.25.csv t1.5.csv", "", "[1.05 1.25 1.5]"},
		{"a_*.csv", "a_0.10.csv a_0.15.csv a_0.20.csv", "", "[0.1 0.15 0.2]"},
		{"a_*.csv", "a_2.0.csv a_2.25.csv a_2.5.csv", "", "[2 2.25 2.5]"},
		{"a_*.csv", "a_1e-06.csv a_1e-05.csv", "", "[1e-06 1e-05]"},
		{"a_*.csv", "a_5.0e-01.csv a_1.0e+00.csv", "", "[0.5 1]"},
		{"run2.*.csv", "run2.0010.csv run2.0020.csv", "run3.0010.csv", "[10 20]"},
		{"run_2.*.csv", "run_2.9.csv run_2.10.csv run_2.11.csv", "", "[9 10 11]"},
		{"run_2.*.csv", "run_2.0.5.csv run_2.1.5.csv", "", "[0.5 1.5]"},
		{"case_3d_*.csv", "case_3d_0005.csv case_3d_0015.csv", "case_2d_0005.csv", "[5 15]"},
		{"a*_rank0.csv", "a2_rank0.csv a12_rank0.csv", "a2_rank1.csv", "[2 12]"},
		{"my%20data*.csv", "my%20data1.csv my%20data2.csv", "", "[1 2]"},
		{"*/U1.csv", "0/U1.csv 0.5/U1.csv 2/U1.csv 10/U1.csv", "constant/U1.csv 11/p.csv", "[0 0.5 2 10]"},
		{"step%d/a/u.csv", "step9/a/u.csv step10/a/u.csv", "", "[9 10]"},
		{"a*.csv", "a7.csv", "", "[]"},
	} {
		folder, paths := tablesCalled(t, c.names+" "+c.others)
		paths = paths[:len(strings.Fields(c.names))]
		again, err := PatternOf(paths)
		if err != nil {
			t.Errorf("%s: %v", c.names, err)
		}
		for _, pattern := range []string{folder + filepath.FromSlash(c.pattern), again} {
			s, err := OpenSeries(Request{Source: dataset.OnDisk(pattern)})
			if err != nil {
				t.Errorf("%s: %v", pattern, err)
			} else if !slices.Equal(s.Paths, paths) || fmt.Sprint(s.Times) != c.times || s.Notes != nil {
				t.Errorf("%s names %v at %v: %v", pattern, s.Paths, s.Times, s.Notes)
			}
		}
	}
}

func TestPatternOfNamesJustItsFiles(t *testing.T) {
	folder, paths := tablesCalled(t, "a08.csv a09.csv a10.csv b11.csv a12.txt a.csv a9.csv")
	for want, some := range map[string][]string{"a{08,10}.csv": {paths[2], paths[0]}, "a08.csv": {paths[0], paths[0]}} {
		if got, err := PatternOf(some); err != nil || got != folder+want {
			t.Errorf("got %s, %v, want %s", got, err, want)
		}
	}
	for _, stranger := range paths[3:] {
		if got, err := PatternOf([]string{paths[1], stranger}); err == nil || !strings.Contains(err.Error(), "not of one series") {
			t.Errorf("with %s: got %s, %v", stranger, got, err)
		}
	}
	for pattern, want := range map[string]string{"*.csv": "more than a number", "a%d.csv": "the same number", "c*.csv": "no file has", "a{07,08}.csv": "a07.csv"} {
		_, err := OpenSeries(Request{Source: dataset.OnDisk(folder + pattern)})
		wantRefusal(t, err, want)
	}
	folder, paths = tablesCalled(t, "a1.csv a2.csv")
	if got, err := PatternOf(paths); err != nil || got != folder+"a*.csv" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestARealNameIsNoPattern(t *testing.T) {
	names := "a%d.csv a{1,2}.csv my%20data/a.csv"
	if runtime.GOOS != "windows" {
		names += " a*.csv"
	}
	folder, paths := tablesCalled(t, names)
	for _, path := range append(paths, filepath.Join(folder, "my%20data", "absent.csv")) {
		if IsPattern(path) {
			t.Errorf("%s is taken for a pattern", path)
		}
	}
	for path, want := range map[string]string{"out_%04d.vtk": "out", "b/out.{1,2}.nii.gz": "out", "*.vtk": "series", "run*/u.csv": "u", "a1.vtk": "a1"} {
		if got := Stem(path); got != want {
			t.Errorf("the stem of %s is %s", path, got)
		}
	}
}
