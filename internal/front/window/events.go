package window

import (
	"github.com/go-gl/glfw/v3.3/glfw"
	"github.com/go-gl/mathgl/mgl64"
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
	left     struct{} // The cursor has left the window.
	dropped  string
	told     string     // It is a passing message, from a thread that does not hold the run's lock.
	pointed  mgl64.Vec2 // It goes from -1 to 1 each way, with y upwards.
	scrolled float64
	clicked  struct {
		button glfw.MouseButton
		down   bool
		mods   glfw.ModifierKey
	}
)

func (w *window) send(e event) {
	w.inbox.put(e)
	w.wake()
}

// listen turns the window's callbacks into events. It and they run on the main thread.
func (w *window) listen() {
	n := w.native
	measure := func() {
		width, height := n.GetFramebufferSize()
		scale, _ := n.GetContentScale()
		w.send(resized{[2]int{width, height}, float64(scale)})
	}
	point := func(x, y float64) {
		if width, height := n.GetSize(); width > 0 && height > 0 {
			w.send(pointed{2*(x+0.5)/float64(width) - 1, 1 - 2*(y+0.5)/float64(height)})
		}
	}
	measure()
	n.SetFramebufferSizeCallback(func(*glfw.Window, int, int) { measure() })
	n.SetContentScaleCallback(func(*glfw.Window, float32, float32) { measure() })
	n.SetCloseCallback(func(*glfw.Window) { w.send(closed{}) })
	n.SetRefreshCallback(func(*glfw.Window) { w.send(exposed{}) })
	n.SetIconifyCallback(func(_ *glfw.Window, on bool) { w.send(iconified(on)) })
	n.SetCursorPosCallback(func(_ *glfw.Window, x, y float64) { point(x, y) })
	n.SetScrollCallback(func(_ *glfw.Window, _, notches float64) { w.send(scrolled(notches)) })
	n.SetMouseButtonCallback(func(_ *glfw.Window, button glfw.MouseButton, action glfw.Action, mods glfw.ModifierKey) {
		w.send(clicked{button, action == glfw.Press, mods})
	})
	n.SetCursorEnterCallback(func(_ *glfw.Window, entered bool) {
		if !entered {
			w.send(left{})
		}
	})
	n.SetCharCallback(func(_ *glfw.Window, r rune) { w.send(typed(r)) })
	n.SetDropCallback(func(_ *glfw.Window, paths []string) {
		if len(paths) > 0 {
			w.send(dropped(paths[0]))
		}
	})
	n.SetKeyCallback(func(_ *glfw.Window, key glfw.Key, scancode int, action glfw.Action, mods glfw.ModifierKey) {
		if action != glfw.Release {
			w.send(pressed{asLabelled(key, scancode), mods, action == glfw.Repeat})
		}
	})
}

// asLabelled follows the keyboard's layout: GLFW names a key by its place on a US one.
func asLabelled(key glfw.Key, scancode int) glfw.Key {
	if key == glfw.KeyUnknown {
		return key
	}
	if name := glfw.GetKeyName(key, scancode); len(name) == 1 && name[0] >= 'a' && name[0] <= 'z' {
		return glfw.KeyA + glfw.Key(name[0]-'a')
	}
	return key
}
