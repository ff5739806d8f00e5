package window

import (
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"
	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/gpu/display"
)

// event is a message to a render thread: one of the types below, or
// an action of the panel.
type event any

type (
	closed    struct{}
	exposed   struct{}
	iconified bool
	resized   struct {
		size  [2]int
		scale float64
	}
	pressed struct {
		key      glfw.Key
		mods     glfw.ModifierKey
		repeated bool // The key is being held.
	}
	typed    rune
	pasted   string
	left     struct{} // The cursor has left the window.
	dropped  []string
	told     string          // It is a passing message, from a thread that does not hold the run's lock.
	warned   struct{ error } // It is like told, for something that has failed.
	pointed  mgl64.Vec2      // It goes from -1 to 1 each way, with y upwards.
	scrolled float64
	clicked  struct {
		button glfw.MouseButton
		down   bool
		mods   glfw.ModifierKey
		double bool // It is the second press of a double click.
	}
)

func (w *window) send(e event) {
	w.inbox.put(e)
	w.wake()
}

// listen turns the window's callbacks into events. It and they run on the main thread.
func listen(n *display.Window, send func(event)) {
	var clicks clickCounter
	measure := func() {
		width, height := n.GetFramebufferSize()
		scale, _ := n.GetContentScale()
		send(resized{[2]int{width, height}, float64(scale)})
	}
	point := func(x, y float64) {
		if width, height := n.GetSize(); width > 0 && height > 0 {
			send(pointed{2*(x+0.5)/float64(width) - 1, 1 - 2*(y+0.5)/float64(height)})
		}
	}
	measure()
	n.SetFramebufferSizeCallback(func(*glfw.Window, int, int) { measure() })
	n.SetContentScaleCallback(func(*glfw.Window, float32, float32) { measure() })
	n.SetCloseCallback(func(*glfw.Window) { send(closed{}) })
	n.SetRefreshCallback(func(*glfw.Window) { send(exposed{}) })
	n.SetIconifyCallback(func(_ *glfw.Window, on bool) { send(iconified(on)) })
	n.SetCursorPosCallback(func(_ *glfw.Window, x, y float64) { point(x, y) })
	n.SetScrollCallback(func(_ *glfw.Window, _, notches float64) { send(scrolled(notches)) })
	n.SetMouseButtonCallback(func(_ *glfw.Window, button glfw.MouseButton, action glfw.Action, mods glfw.ModifierKey) {
		x, y := n.GetCursorPos()
		send(clicked{button, action == glfw.Press, mods, action == glfw.Press && clicks.isDouble(mgl64.Vec2{x, y})})
	})
	n.SetCursorEnterCallback(func(_ *glfw.Window, entered bool) {
		if !entered {
			send(left{})
		}
	})
	n.SetCharCallback(func(_ *glfw.Window, r rune) { send(typed(r)) })
	n.SetDropCallback(func(_ *glfw.Window, paths []string) {
		if len(paths) > 0 {
			send(dropped(paths))
		}
	})
	n.SetKeyCallback(func(_ *glfw.Window, key glfw.Key, scancode int, action glfw.Action, mods glfw.ModifierKey) {
		switch e := (pressed{asLabelled(key, scancode), mods, action == glfw.Repeat}); {
		case action == glfw.Release:
		case e.key == glfw.KeyV && e.withControl(): // Only this thread may read the clipboard.
			send(pasted(n.Clipboard()))
		default:
			send(e)
		}
	})
}

// withControl is for the key that makes a shortcut, which on a Mac is Command. AltGr comes as Control with Alt.
func (e pressed) withControl() bool {
	return e.mods&(glfw.ModControl|glfw.ModSuper) != 0 && e.mods&glfw.ModAlt == 0
}

// clickCounter remembers the last press of a button.
type clickCounter struct {
	at   mgl64.Vec2
	time time.Time
}

func (c *clickCounter) isDouble(at mgl64.Vec2) bool {
	double := time.Since(c.time) < 400*time.Millisecond && at.Sub(c.at).Len() < 4
	*c = clickCounter{at, time.Now()}
	return double
}

// asLabelled follows the keyboard's layout: GLFW names a key by its place on a US one.
func asLabelled(key glfw.Key, scancode int) glfw.Key {
	if key == glfw.KeyUnknown {
		return key
	}
	switch name := glfw.GetKeyName(key, scancode); {
	case len(name) == 1 && name[0] >= 'a' && name[0] <= 'z':
		return glfw.KeyA + glfw.Key(name[0]-'a')
	case name == "+" || name == "=":
		return glfw.KeyEqual
	case name == "-":
		return glfw.KeyMinus
	}
	return key
}
