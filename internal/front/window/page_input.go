package window

import (
	"math"
	"strings"
	"unicode"

	"github.com/go-gl/glfw/v3.3/glfw"

	"tandem/internal/fault"
	"tandem/internal/front/server/stream"
)

// These limit a page's picture.
const (
	longestPageSide = 8192
	mostPagePixels  = 1 << 23
)

// takeInput turns a viewer's message into the events that a window on the desktop would get. It trusts no number in it.
func (w *window) takeInput(in stream.Input) {
	switch in.Type {
	case "size":
		w.resizePage(in)
	case "move":
		if size := w.surface.size; size[0] > 0 && size[1] > 0 {
			const farthest = 100 // A drag may go on outside the picture, by so many times its size.
			share := func(at float64, length int) float64 { return max(-farthest, min(2*at/float64(length)-1, farthest)) }
			w.send(pointed{share(in.X, size[0]), -share(in.Y, size[1])})
		}
	case "leave":
		w.send(left{})
	case "button":
		if in.Button >= 0 && in.Button <= 2 {
			w.send(clicked{glfw.MouseButton(in.Button), in.Down, modifiersOf(in), in.Double})
		}
	case "wheel":
		w.send(scrolled(max(-20, min(in.Notches, 20))))
	case "key":
		if key, known := keyNamed(in.Key); known {
			w.send(pressed{key, modifiersOf(in), in.Repeat})
		}
	case "text":
		const most = 1000
		runes := []rune(in.Text)
		for _, r := range runes[:min(len(runes), most)] {
			if !unicode.IsControl(r) {
				w.send(typed(r))
			}
		}
	case "paste":
		w.send(pasted(in.Text))
	}
}

// resizePage takes effect at once, since the places in the messages after it are in the new picture.
func (w *window) resizePage(in stream.Input) {
	size := [2]int{max(in.Width, 0), max(in.Height, 0)}
	if max(size[0], size[1]) > longestPageSide || size[0]*size[1] > mostPagePixels {
		w.group.run.Warn(fault.Inputf(fault.Pos{}, "a viewer has asked for a picture of %dx%d", size[0], size[1]).
			Try("It may have at most %d pixels a side, and %d in all.", longestPageSide, mostPagePixels))
		w.page.viewer.Close()
		return
	}
	w.surface.size = size
	w.surface.density = 1
	if in.Density > 0 {
		w.surface.density = math.Max(0.25, math.Min(in.Density, 8))
	}
	w.frame.outdated = true
}

func modifiersOf(in stream.Input) (mods glfw.ModifierKey) {
	for mod, held := range map[glfw.ModifierKey]bool{glfw.ModShift: in.Shift, glfw.ModControl: in.Control, glfw.ModAlt: in.Alt} {
		if held {
			mods |= mod
		}
	}
	return mods
}

// keyNamed takes the name that a browser gives a key, which follows the keyboard's layout already.
func keyNamed(name string) (key glfw.Key, known bool) {
	if lower := strings.ToLower(name); len(lower) == 1 && lower[0] >= 'a' && lower[0] <= 'z' {
		return glfw.KeyA + glfw.Key(lower[0]-'a'), true
	}
	key, known = map[string]glfw.Key{
		" ": glfw.KeySpace, "0": glfw.Key0, "+": glfw.KeyEqual, "=": glfw.KeyEqual, "-": glfw.KeyMinus,
		"Enter": glfw.KeyEnter, "Tab": glfw.KeyTab, "Escape": glfw.KeyEscape, "Backspace": glfw.KeyBackspace, "Delete": glfw.KeyDelete,
		"Home": glfw.KeyHome, "End": glfw.KeyEnd,
		"ArrowLeft": glfw.KeyLeft, "ArrowRight": glfw.KeyRight, "ArrowUp": glfw.KeyUp, "ArrowDown": glfw.KeyDown,
	}[name]
	return key, known
}
