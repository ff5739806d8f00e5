// Package progress draws a bar with the time left, on a terminal.
package progress

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"
)

const (
	firstDelay  = time.Second            // The bar stays away for this long, so that a short run has none.
	redrawEvery = 200 * time.Millisecond // The bar is drawn no more often than this.
	speedWindow = 30 * time.Second       // The speed is measured over one to two of these, since it may change.
)

// Bar is a progress bar on the last line of a terminal. All other text for that terminal must go
// through Write. Any thread may use it.
type Bar struct {
	out   io.Writer
	width func() int

	mu           sync.Mutex
	shownColumns int
	lastDrawn    time.Time
	// The speed is measured from base. nextBase replaces it once that is speedWindow old.
	base, nextBase sample
}

// sample is how many steps were done at one time.
type sample struct {
	when time.Time
	done int64
}

// On returns a bar that draws on out, or nil if out is not a terminal.
func On(out io.Writer) *Bar {
	f, isFile := out.(*os.File)
	if !isFile || !term.IsTerminal(int(f.Fd())) {
		return nil
	}
	return &Bar{out: out, width: func() int {
		if columns, _, err := term.GetSize(int(f.Fd())); err == nil && columns > 0 {
			return columns
		}
		return 80
	}}
}

// Show takes the steps done so far. A total of 0 means that there is no work to show.
func (b *Bar) Show(done, total int64) { b.show(time.Now(), done, total) }

func (b *Bar) show(now time.Time, done, total int64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if total <= 0 || done <= 0 { // The first step may include compiling, and so says nothing of the speed.
		return
	}
	if b.base.when.IsZero() {
		b.base = sample{now, done}
		b.nextBase = b.base
	}
	if now.Sub(b.nextBase.when) >= speedWindow && done > b.nextBase.done {
		b.base = b.nextBase
		b.nextBase = sample{now, done}
	}
	if now.Sub(b.base.when) < firstDelay || now.Sub(b.lastDrawn) < redrawEvery {
		return
	}
	speed := float64(done-b.base.done) / now.Sub(b.base.when).Seconds()
	text := line(min(done, total), total, speed, b.width()-1)
	fmt.Fprintf(b.out, "\r%-*s", min(b.shownColumns, b.width()-1), text)
	b.shownColumns = len(text)
	b.lastDrawn = now
}

// line returns the bar and its figures, in at most width columns. speed is in steps a second.
func line(done, total int64, speed float64, width int) string {
	share, digits := float64(done)/float64(total), len(fmt.Sprint(total))
	text := fmt.Sprintf("%3d%%  %*d of %d steps", int(100*share), digits, done, total)
	if left := float64(total-done) / speed; speed > 0 && done < total {
		text += "  " + clock(int64(left+0.5)) + " left"
	}
	const widest = len("100%   of  steps  00:00:00 left") // Room is kept for this, so that the bar keeps its length.
	if room := min(width-widest-2*digits-3, 40); room >= 10 {
		full := int(share * float64(room))
		text = "[" + strings.Repeat("#", full) + strings.Repeat("-", room-full) + "] " + text
	}
	return text[:min(len(text), max(width, 0))]
}

func clock(seconds int64) string {
	if seconds < 3600 {
		return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
	}
	return fmt.Sprintf("%d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60)
}

// Write erases the bar, and writes p to the terminal.
func (b *Bar) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.erase()
	return b.out.Write(p)
}

// Clear takes the bar away. It may be called on nil.
func (b *Bar) Clear() {
	if b == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.erase()
}

// erase overwrites the bar with blanks, since not every console knows escape codes. Two more blanks
// cover an echoed ^C. The caller holds mu.
func (b *Bar) erase() {
	if b.shownColumns > 0 {
		fmt.Fprintf(b.out, "\r%*s\r", min(b.shownColumns+2, b.width()-1), "")
		b.shownColumns = 0
	}
}
