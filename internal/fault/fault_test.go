package fault

import (
	"errors"
	"testing"
)

func TestListPutsBadInputFirstInOrderAndOnce(t *testing.T) {
	var errs List
	errs.Add(errors.Join(errors.New("plain"), Machinef("too big"), nil))
	errs.Inputf(Pos{"a", 10}, "later").Try("one\ntwo")
	errs.Inputf(Pos{"a", 9}, "earlier")
	errs.Inputf(Pos{"a", 9}, "earlier")
	const want = "a:9: earlier\na:10: later\n  one\n  two\ntoo big\nplain"
	if err := errs.Err(); err.Error() != want || ExitCode(err) != 2 {
		t.Errorf("exit %d with\n%v", ExitCode(err), err)
	}
}

func TestNearest(t *testing.T) {
	known := []string{"dt", "n", "size", "steps_per_frame", "color", "softening"}
	for word, want := range map[string]string{
		"szie": "size", "N": "n", "nn": "n", "colour": "color", "steps": "steps_per_frame", "softenning": "softening",
		"next": "", "rate": "", "q": "", "": "",
	} {
		if got := nearest(word, known); got != want {
			t.Errorf("for %q it offers %q, want %q", word, got, want)
		}
	}
}

func TestBytes(t *testing.T) {
	for n, want := range map[int64]string{1023: "1023 B", 1536: "1.5 KiB", 1 << 30: "1.0 GiB", 1 << 62: "4.0 EiB"} {
		if got := Bytes(n); got != want {
			t.Errorf("%d is %q, want %q", n, got, want)
		}
	}
}
