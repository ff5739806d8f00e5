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
	patience = time.Second // before it first shows
	refresh  = 200 * time.Millisecond
	memory   = 30 * time.Second // of the speed, which may change in a run
)

// Bar is the last line of a terminal. Whatever else is for that terminal goes through Write.
// Any thread may use it.
type Bar struct {
	out   io.Writer
	width func() int

	mu       sync.Mutex
	shown    int // columns
	drawn    time.Time
	old, new mark // the speed is measured from old, which new replaces in time
}

type mark struct {
	when time.Time
	done int64
}

// On gives nil unless out is a terminal.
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
	if total <= 0 || done <= 0 { // the first step may include compiling, and says nothing of the speed
		return
	}
	if b.old.when.IsZero() {
		b.old, b.new = mark{now, done}, mark{now, done}
	}
	if now.Sub(b.new.when) >= memory && done > b.new.done {
		b.old, b.new = b.new, mark{now, done}
	}
	if now.Sub(b.old.when) < patience || now.Sub(b.drawn) < refresh {
		return
	}
	text := line(min(done, total), total, float64(done-b.old.done)/now.Sub(b.old.when).Seconds(), b.width()-1)
	fmt.Fprintf(b.out, "\r%-*s", min(b.shown, b.width()-1), text)
	b.shown, b.drawn = len(text), now
}

// line fits in width columns.
func line(done, total int64, speed float64, width int) string {
	share, digits := float64(done)/float64(total), len(fmt.Sprint(total))
	text := fmt.Sprintf("%3d%%  %*d of %d steps", int(100*share), digits, done, total)
	if left := float64(total-done) / speed; speed > 0 && done < total {
		text += "  " + clock(int64(left+0.5)) + " left"
	}
	const widest = len("100%   of  steps  00:00:00 left") // so that the bar keeps its length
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

func (b *Bar) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.erase()
	return b.out.Write(p)
}

// Clear takes the bar away. It may be called on nil.
func (b *Bar) Clear() {
	if b != nil {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.erase()
	}
}

// erase uses blanks, since not every console knows escape codes. Two more cover an echoed ^C.
func (b *Bar) erase() {
	if b.shown > 0 {
		fmt.Fprintf(b.out, "\r%*s\r", min(b.shown+2, b.width()-1), "")
		b.shown = 0
	}
}
