package progress

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestTimeLeftFollowsThePresentSpeed(t *testing.T) {
	var out bytes.Buffer
	b, start := &Bar{out: &out, width: func() int { return 80 }}, time.Now()
	at := func(seconds, done int64) string {
		out.Reset()
		b.show(start.Add(time.Duration(seconds)*time.Second), done, 10000)
		return strings.TrimSpace(out.String())
	}
	if got := at(0, 0) + at(50, 1000); got != "" { // the 50 seconds were spent compiling
		t.Errorf("it shows %q at once", got)
	}
	if got, want := at(90, 5000), "[#################------------------]  50%   5000 of 10000 steps  0:50 left"; got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
	if got := at(130, 5040); !strings.HasSuffix(got, " 1:22:40 left") {
		t.Errorf("at a step a second: %q", got)
	}
	out.Reset()
	fmt.Fprintln(b, "news")
	b.Clear()
	if !strings.HasSuffix(out.String(), "  \rnews\n") {
		t.Errorf("other output should wipe the bar, once: %q", &out)
	}
}

func TestLineFitsAnyTerminal(t *testing.T) {
	for width := range 120 {
		if got := line(5, 2e9, 1e-3, width); len(got) > width {
			t.Errorf("%d columns: %q", width, got)
		}
	}
}
