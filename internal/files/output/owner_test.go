package output

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestPatternTellsMarksFromPercentSigns(t *testing.T) {
	for path, want := range map[string]string{
		"a%d": "a7", "%03d/%010d.png": "007/0000000007.png", "100%.png": "100%.png", "%s%d": "%s7",
		"50%done/u%d.npy": "50%done/u7.npy", "50%done/u.npy": "50%done/u.npy", "my%20data/u.npy": "my%20data/u.npy",
		"50%done-%d.png": "50%done-7.png", "u%dx.npy": "u7x.npy", "run%02da/u.npy": "run07a/u.npy", "50%%done.png": "50%done.png", "a%%b": "a%%b",
	} {
		p := ParsePattern(path)
		if got := p.Path(7); got != want {
			t.Errorf("%s gave %s", path, got)
		}
		if number, found := p.NumberOf(want); p.Numbered() && (!found || number != 7) {
			t.Errorf("%s finds %d, %v in %s", path, number, found, want)
		}
	}
}

func series(pattern string, first, last int) Claim {
	return Claim{Pattern: ParsePattern(pattern), First: first, Last: last}
}

func TestOutputsThatMeetAreRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.Mkdir("real", 0o777))
	must(t, os.Symlink("real", "alias"))
	for _, c := range []struct {
		a, b Claim
		meet bool
	}{
		{series("a%d.csv", 0, 20), series("a3.csv", 0, 0), true},
		{series("a%d.csv", 0, 20), series("a21.csv", 0, 0), false},
		{series("a%d.csv", 4, 20), series("a3.csv", 0, 0), false},
		{series("a%02d.csv", 0, 20), series("a3.csv", 0, 0), false},
		{series("a%d.csv", 0, 20), series("a1%d.csv", 0, 20), true},
		{series("a%d.csv", 0, 9), series("a1%d.csv", 0, 9), false},
		{series("a%d.csv", 0, 2e9), series("a%03d.csv", 0, 2e9), true},
		{series("real/%d/u", 0, 5), series("alias/5/u", 0, 0), true},
		{series("real/u", 0, 0), series("./alias/u", 0, 0), true},
	} {
		for _, pair := range [][2]Claim{{c.a, c.b}, {c.b, c.a}} {
			var o Owner
			must(t, o.Declare(pair[0]))
			if err := o.Declare(pair[1]); (err != nil) != c.meet {
				t.Errorf("%v after %v: %v", pair[1], pair[0], err)
			}
		}
	}
}

func TestAnInputIsReplacedOnlyByItsOwnLaterState(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, Write("u5.npy", text("input")))
	must(t, os.Link("u5.npy", "twin"))
	update := series("u%d.npy", 0, 9)
	update.Updates = []string{"u5.npy"}
	for _, c := range []struct {
		claim   Claim
		refused bool
	}{{series("u5.npy", 0, 0), true}, {series("twin", 0, 0), true}, {series("u%d.npy", 0, 9), true}, {series("u%d.npy", 6, 9), false}, {update, false}} {
		var o Owner
		o.Reads("the data", "u5.npy")
		if err := o.Declare(c.claim); c.refused != (err != nil && strings.Contains(err.Error(), "would replace the data")) {
			t.Errorf("%v: %v", c.claim, err)
		}
	}
}

func TestReservationsHoldAgainstAnotherOwnerAndLeaveNothing(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	var first, second Owner
	must(t, first.DeclareFiles("p.csv"))
	must(t, second.DeclareFiles("./p.csv"))
	must(t, first.Reserve())
	if err := second.Reserve(); err == nil || !strings.Contains(err.Error(), "another run") {
		t.Errorf("the second got %v", err)
	}
	a, release := first.ReserveUnused("v", ".mp4")
	b, _ := second.ReserveUnused("v", ".mp4")
	release()
	c, _ := second.ReserveUnused("v", ".mp4")
	if a != "v-001.mp4" || b != "v-002.mp4" || c != a {
		t.Errorf("the names are %s, %s and %s", a, b, c)
	}
	first.Close()
	must(t, second.Reserve())
	second.Close()
	wantEntries(t, dir, 0)
}

func TestEarlierFilesKeepNamesOfTheirOwn(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	for _, contents := range []string{"one", "two", "two and more", "three"} {
		f, err := Create("c.bin")
		must(t, err)
		must(t, text(contents)(f))
		earlier, err := f.CommitAside()
		must(t, err)
		earlier.Keep()
	}
	wantFile(t, "earlier-1-c.bin", "one")
	wantFile(t, "earlier-2-c.bin", "two and more")
	wantFile(t, "c.bin", "three")
	wantEntries(t, dir, 3)
}

func TestGrowingFileIsWholeAfterEachRecord(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, Write("log", text("old")))
	if _, err := Grow("log", true, func(io.Writer) error { return errors.New("no head") }, ""); err == nil {
		t.Error("the head's error is lost")
	}
	wantFile(t, "log", "old")
	g, err := Grow("log", true, text("<"), ">")
	must(t, err)
	wantFile(t, g.Earlier.Is, "old")
	wantFile(t, "log", "<>")
	must(t, g.Append("a"))
	must(t, g.Append("b"))
	wantFile(t, "log", "<ab>")
	must(t, g.Close())
}

func TestReserveWaitsForARunThatIsEnding(t *testing.T) {
	path := filepath.Join(t.TempDir(), "c")
	synctest.Test(t, func(t *testing.T) {
		var ending, next Owner
		defer next.Close()
		must(t, ending.DeclareFiles(path))
		must(t, next.DeclareFiles(path))
		must(t, ending.Reserve())
		time.AfterFunc(time.Second, ending.Close)
		must(t, next.Reserve())
	})
}
