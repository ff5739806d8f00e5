package hdf5

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"tandem/internal/fault"
	"tandem/internal/files/dataset"
	"tandem/internal/files/dataset/datasettest"
)

func TestArraysAreThoseOfH5py(t *testing.T) {
	for _, name := range []string{"types.h5", "latest.h5", "user-block.h5", "random.h5", "links.h5"} {
		t.Run(name, func(t *testing.T) {
			file := read(name)
			var order []string
			for _, want := range expectedIn(t, filepath.Join(written, name)) {
				order = append(order, want.Name)
				compare(t, file, want)
				if a := find(t, file, 0, want.Name); a.Scalar != want.Scalar {
					t.Errorf("%s is of %s, want %s", a.Name, a.Scalar, want.Scalar)
				}
			}
			if file.Frames != 1 || !slices.Equal(names(file, 0), order) {
				t.Errorf("%d frames of %q, want one of %q", file.Frames, names(file, 0), order)
			}
		})
	}
}

func TestDescriptions(t *testing.T) {
	file := read("types.h5")
	for name, isPacked := range map[string]bool{"little/f4": false, "growing": false, "little/packed/f4": true, "unwritten": true} {
		if a := find(t, file, 0, name); (a.Packed > 0) != isPacked {
			t.Errorf("%s has Packed %d", name, a.Packed)
		}
	}
	if unit := find(t, file, 0, "cosmology").Unit; unit != "Mpc" {
		t.Errorf("the unit is %q", unit)
	}
	if len(file.Notes) != 1 || file.Others != nil {
		t.Fatalf("the notes are %v, and the other files %v", file.Notes, file.Others)
	}
	wantRefusal(t, file.Notes[0], `"text" (text)`, `"table.tag"`, `"null"`)

	var others []string
	for _, other := range read("links.h5").Others {
		others = append(others, filepath.Base(other.Name))
	}
	if !slices.Equal(others, []string{"other.h5", "raw.bin"}) {
		t.Errorf("the other files are %q", others)
	}
}

func TestContiguousValuesComeStraightFromTheFile(t *testing.T) {
	for name, isStraight := range map[string]bool{"little/f4": true, "little/f2": true, "table.at": false, "compact": false} {
		r := must(find(t, read("user-block.h5"), 0, name).Open())
		if _, usesLibrary := r.(*slabReader); usesLibrary == isStraight {
			t.Errorf("%s is read by a %T", name, r)
		}
		_ = r.Close()
	}
}

func TestDanglingLinksAreLeftOut(t *testing.T) {
	file := read("dangling.h5")
	if got := names(file, 0); !slices.Equal(got, []string{"good"}) {
		t.Errorf("the arrays are %q", got)
	}
	wantRefusal(t, file.Notes[0], `"external"`, "raw.bin", `"soft"`, "other.h5:absent", "and 2 others")
}

func TestEndlessPathsAreCutOff(t *testing.T) {
	file := read("maze.h5")
	if n := len(names(file, 0)); n == 0 || n > maxRepeats {
		t.Errorf("there are %d arrays", n)
	}
	wantRefusal(t, file.Notes[0], "listed under another name")
}

func TestOneBadDatasetSparesTheOthers(t *testing.T) {
	file := read("refusals.h5")
	for name, words := range map[string][]string{
		"lzf":            {`"lzf" (number 32000)`, "HDF5_PLUGIN_PATH"},
		"vast":           {"claims 4.0 TiB"},
		"vast and plain": {"claims 4.0 TiB", "only 0 B"},
		"damaged":        {`cannot read "damaged"`},
	} {
		_, err := bytesOf(find(t, file, 0, name))
		wantRefusal(t, err, words...)
	}
	wantRefusal(t, file.Notes[0], "overflowing", "impossible shape")
	if got := must(datasettest.Values(find(t, file, 0, "good"))); !slices.Equal(got, []float64{0, 1, 2, 3}) {
		t.Errorf("the good array is %v", got)
	}
}

func put(t *testing.T, path string, contents []byte) dataset.Source {
	if err := os.WriteFile(path, contents, 0o600); err != nil {
		t.Fatal(err)
	}
	return dataset.OnDisk(path)
}

func TestTruncationAtEveryLength(t *testing.T) {
	path := filepath.Join(t.TempDir(), "cut.h5")
	for _, name := range []string{"small.h5", "small-latest.h5"} {
		whole := must(os.ReadFile(filepath.Join(written, name)))
		before := find(t, must(Read(put(t, path, whole))), 0, "x")
		for length := range len(whole) {
			_, err := Read(put(t, path, whole[:length]))
			wantRefusal(t, err)
			if length > 600 {
				wantRefusal(t, err, fmt.Sprint("has ", length), fmt.Sprint("says ", len(whole)))
			}
			_, err = bytesOf(before) // Here it is the library that meets the cut.
			wantRefusal(t, err)
		}
	}
}

func TestUserBlockPutInFrontLater(t *testing.T) {
	whole := must(os.ReadFile(filepath.Join(written, "small.h5")))
	for size, isInHead := range map[int]bool{0: true, 512: true, 2048: true, 8192: false} {
		moved := append(make([]byte, size), whole...)
		if Is(moved[:min(len(moved), 4096)]) != isInHead {
			t.Errorf("Is is wrong about a user block of %d bytes", size)
		}
		a := find(t, must(Read(put(t, filepath.Join(t.TempDir(), "moved.h5"), moved))), 0, "x")
		if got := must(datasettest.Values(a)); !slices.Equal(got, []float64{0, 1, 2, 3, 4}) {
			t.Errorf("after a user block of %d bytes the values are %v", size, got)
		}
	}
	if Is(append(make([]byte, 100), whole...)) || Is([]byte("CDF\x01")) || Is(nil) {
		t.Error("Is takes a file with no signature in its place")
	}
}

func TestDatasetThatHasChangedIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "changing.h5")
	a := find(t, must(Read(put(t, path, must(os.ReadFile(filepath.Join(written, "dangling.h5")))))), 0, "good")
	put(t, path, must(os.ReadFile(filepath.Join(written, "refusals.h5"))))
	_, err := bytesOf(a)
	wantRefusal(t, err, "has changed")
}

func TestFileThatIsBeingWritten(t *testing.T) {
	for _, mode := range []string{"plain", "swmr"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			path := filepath.Join(t.TempDir(), "live.h5")
			writer := exec.Command("/usr/bin/python3", "-B", "testdata/write.py", path, mode)
			input, output := must(writer.StdinPipe()), must(writer.StdoutPipe())
			if err := writer.Start(); err != nil {
				t.Fatal(err)
			}
			defer func() { _ = writer.Wait() }()
			defer input.Close()
			must(bufio.NewReader(output).ReadString('\n'))
			if got := must(datasettest.Values(find(t, must(Read(dataset.OnDisk(path))), 0, "x"))); !slices.Equal(got, []float64{0, 1, 2, 3, 4}) {
				t.Errorf("the values are %v", got)
			}
		})
	}
}

func TestThreadsShareTheLibraryAndLeaveNothingOpen(t *testing.T) {
	all := expectedIn(t, filepath.Join(written, "types.h5"))
	var threads sync.WaitGroup
	for range 4 {
		threads.Go(func() {
			file := read("types.h5")
			for _, want := range all {
				compare(t, file, want)
			}
		})
	}
	threads.Wait()
	r := must(find(t, read("random.h5"), 0, "several slabs").Open())
	must(io.CopyN(io.Discard, r, 8))
	_ = r.Close()

	const everything = 0x1f
	c := must(newCaller())
	c.lock()
	defer c.unlock()
	c.symbols["H5Fget_obj_count"] = c.lookUp("H5Fget_obj_count")
	if n := c.call64("H5Fget_obj_count", everything, everything); n != 0 || c.err != nil {
		t.Errorf("%d objects are open (%v)", n, c.err)
	}
}

func TestMissingLibrary(t *testing.T) {
	absent := filepath.Join(t.TempDir(), "libhdf5.so")
	for _, named := range []string{"", absent} {
		_, err := findLibrary(named, []string{absent})
		wantRefusal(t, err, named, LibraryVariable, "apt install", "dnf install", "brew install", "Windows")
		if fault.ExitCode(err) != int(fault.Machine) {
			t.Errorf("%v is not the machine's fault", err)
		}
	}
}
