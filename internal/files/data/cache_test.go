package data

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"tandem/internal/files/dataset"
)

func openCached(t *testing.T, c *Cache, path string) *Series {
	t.Helper()
	s, err := c.Open(Request{Source: dataset.OnDisk(path)})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestALastFileThatIsCutShortIsLeftOut(t *testing.T) {
	files := smallFiles()
	files[".csv"] = "x,y,z\n0,1,2\n3,4,5\n6,7,8\n"
	for extension, file := range files {
		folder, c := folderOf(t, map[string]string{"a1" + extension: file, "a2" + extension: file}), new(Cache)
		pattern, last := folder+"a*"+extension, folder+"a3"+extension
		lengths := []int{0, 1, 20, len(file) * 3 / 4, len(file) - 3}
		switch extension {
		case ".obj", ".csv", ".stl": // Their rows are not counted, so only a broken one shows.
			lengths = []int{0, 9}
		case ".vtp": // Its values are whole before its last tags are.
			lengths[4] = strings.Index(file, "7 8")
		case ".vtk":
			lengths = append(lengths, strings.Index(file, "POINT_DATA"), strings.Index(file, "POLYGONS"))
		}
		for _, length := range lengths {
			save(t, last, file[:length])
			s := openCached(t, c, pattern)
			if s.Frames() != 2 || len(s.Times) != 2 || len(s.Notes) != 1 || s.Notes[0].Pos.File != last || !slices.Contains(s.Paths, last) {
				t.Errorf("%s with %d bytes: %d frames, and the notes %v", extension, length, s.Frames(), s.Notes)
			}
		}
		save(t, last, file)
		if _, got, err := valuesOf(openCached(t, c, pattern), Selection{Frame: 2}); err != nil || !slices.Equal(got, counting(9)) {
			t.Errorf("%s, once it is whole: got %v, %v", extension, got, err)
		}
	}
}

func TestALastFileThatIsCutInItsFacesIsLeftOut(t *testing.T) {
	const ply = "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n" +
		"element face 2\nproperty list uchar int vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n3 2 1 0\n"
	for extension, file := range map[string]string{".ply": ply, ".obj": smallFiles()[".obj"]} {
		folder := folderOf(t, map[string]string{"1" + extension: file, "2" + extension: file, "3" + extension: file[:len(file)-5]})
		if s := openCached(t, new(Cache), folder+"*"+extension); s.Frames() != 2 {
			t.Errorf("%s has %d frames", extension, s.Frames())
		}
	}
}

func TestAFaultOfEveryFileLeavesNoneOut(t *testing.T) {
	table := "a,x,y\n" + strings.Repeat("1,2,3\n", 2000) + "1,,3\n"
	if s := openCached(t, new(Cache), folderOf(t, map[string]string{"1.csv": table, "2.csv": table})+"*.csv"); s.Frames() != 2 {
		t.Errorf("the last file is left out: %v", s.Notes)
	}
}

func TestALastFrameMayHoldNothing(t *testing.T) {
	header, _, _ := strings.Cut(square, "POINTS")
	folder := folderOf(t, map[string]string{"1.vtk": square, "2.vtk": header + "POINTS 0 float\n"})
	if s := openCached(t, new(Cache), folder+"*.vtk"); s.Frames() != 2 {
		t.Errorf("the last file is left out: %v", s.Notes)
	}
}

func TestADamagedFileAmongOthersIsAnError(t *testing.T) {
	folder := folderOf(t, map[string]string{"1.vtk": square, "2.vtk": square[:90], "3.vtk": square})
	_, err := OpenSeries(Request{Source: dataset.OnDisk(folder + "*.vtk")})
	wantRefusal(t, err, "2.vtk")
}

func atomAt(x int) string { return fmt.Sprintf("1\nhydrogen\nH %d 0 0\n", x) }

func TestTheCacheFollowsAFile(t *testing.T) {
	path, c := folderOf(t, map[string]string{"a.xyz": atomAt(1)})+"a.xyz", new(Cache)
	if first := openCached(t, c, path); first != openCached(t, c, path) {
		t.Error("an unchanged file is opened again")
	}
	for _, step := range []struct {
		text   string
		frames int
		x      float64
	}{
		{atomAt(1) + atomAt(2) + "1\nhydro", 2, 2},
		{atomAt(1) + atomAt(2) + atomAt(3), 3, 3},
		{atomAt(4) + strings.Replace(atomAt(5), "H", "H"+strings.Repeat(" ", len(atomAt(6))), 1), 2, 5}, // It has the same size.
	} {
		save(t, path, step.text)
		if err := os.Chtimes(path, time.Time{}, time.Unix(int64(step.x), 0)); err != nil {
			t.Fatal(err)
		}
		s := openCached(t, c, path)
		if _, got, err := valuesOf(s, Selection{Frame: s.Frames() - 1}); err != nil || s.Frames() != step.frames || got[0] != step.x {
			t.Errorf("%q: %d frames end with %v, %v", step.text, s.Frames(), got, err)
		}
	}
}

func TestTheCacheFollowsADetachedFile(t *testing.T) {
	folder := folderOf(t, map[string]string{"a.nhdr": "NRRD0004\ntype: uchar\ndimension: 1\nsizes: 2\nencoding: raw\nbyte skip: -1\ndata file: a.raw\n", "a.raw": "ab"})
	c := new(Cache)
	openCached(t, c, folder+"a.nhdr")
	save(t, folder+"a.raw", "ab\x00\x01")
	if _, got, err := valuesOf(openCached(t, c, folder+"a.nhdr"), Selection{}); err != nil || !slices.Equal(got, counting(2)) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestSeveralThreadsShareACache(t *testing.T) {
	folder, c := folderOf(t, map[string]string{"1.vtk": square, "2.vtk": square}), new(Cache)
	var threads sync.WaitGroup
	for thread := range 6 {
		threads.Go(func() {
			for range 10 {
				s, err := c.Open(Request{Source: dataset.OnDisk(folder + "*.vtk")})
				if err != nil {
					t.Error(err)
					return
				}
				of := Selection{Frame: thread % 2, Array: "zone", Rows: Corners}
				if _, got, err := valuesOf(s, of); err != nil || len(got) != 9 || got[8] != 9 {
					t.Errorf("got %v, %v", got, err)
				}
				if sizes, err := s.Sizes(of, true); err != nil || !slices.Equal(sizes, slices.Repeat([]int{9}, s.Frames())) {
					t.Errorf("the sizes are %v, %v", sizes, err)
				}
			}
		})
	}
	for n := 3; n < 8; n++ {
		save(t, fmt.Sprint(folder, n, ".vtk"), square)
	}
	threads.Wait()
	if s := openCached(t, c, folder+"*.vtk"); s.Frames() != 7 {
		t.Errorf("there are %d frames", s.Frames())
	}
}
