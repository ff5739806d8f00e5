//go:build linux

package page

import (
	"image"
	"strings"
	"unicode/utf8"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
)

// These are the modifiers, as Chromium's protocol has them.
const (
	alt     = 1
	control = 2
	shift   = 8
)

// These are the mouse's buttons, as bits.
const (
	leftButton  = 1
	rightButton = 2
)

// mouse sends one event. Held are the buttons that are down after it.
func (p *tab) mouse(kind input.DispatchMouseEventType, at image.Point, button input.MouseButton, held int64) {
	p.t.Helper()
	call(p, input.DispatchMouseEvent, input.DispatchMouseEventParams{
		Type: kind, X: float64(at.X), Y: float64(at.Y), Button: button, Buttons: held, ClickCount: 1,
	})
}

func (p *tab) mouseDown(at image.Point) {
	p.t.Helper()
	p.mouse(input.DispatchMouseEventTypeMouseMoved, at, input.MouseButtonNone, 0)
	p.mouse(input.DispatchMouseEventTypeMousePressed, at, input.MouseButtonLeft, leftButton)
}

func (p *tab) mouseTo(at image.Point) {
	p.t.Helper()
	p.mouse(input.DispatchMouseEventTypeMouseMoved, at, input.MouseButtonLeft, leftButton)
}

func (p *tab) mouseUp(at image.Point) {
	p.t.Helper()
	p.mouse(input.DispatchMouseEventTypeMouseReleased, at, input.MouseButtonLeft, 0)
}

func (p *tab) click(at image.Point) {
	p.t.Helper()
	p.mouseDown(at)
	p.mouseUp(at)
}

func (p *tab) drag(from, to image.Point) {
	p.t.Helper()
	p.mouseDown(from)
	p.mouseTo(from.Add(to).Div(2))
	p.mouseTo(to)
	p.mouseUp(to)
}

// wheel scrolls down by so many CSS pixels.
func (p *tab) wheel(at image.Point, pixels float64, modifiers int64) {
	p.t.Helper()
	// Chromium demands deltaX, which the typed command leaves out when it is 0.
	call(p, cdp.Command[map[string]any, cdp.Empty]{Method: input.CommandDispatchMouseEvent}, map[string]any{
		"type": "mouseWheel", "x": at.X, "y": at.Y, "deltaX": 0, "deltaY": pixels, "modifiers": modifiers,
	})
}

// touch lands fingers at the first of some lists of places, moves them through the others, and lifts them.
func (p *tab) touch(path ...[]image.Point) {
	p.t.Helper()
	call(p, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: true, MaxTouchPoints: 5})
	kind := input.DispatchTouchEventTypeTouchStart
	for _, places := range path {
		var fingers []*input.TouchPoint
		for i, at := range places {
			fingers = append(fingers, &input.TouchPoint{X: float64(at.X), Y: float64(at.Y), ID: new(float64(i))})
		}
		call(p, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: fingers})
		kind = input.DispatchTouchEventTypeTouchMove
	}
	call(p, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: input.DispatchTouchEventTypeTouchEnd, TouchPoints: []*input.TouchPoint{}})
}

// key presses and releases the key with a name, as a KeyboardEvent gives it.
func (p *tab) key(name string, modifiers int64) {
	p.t.Helper()
	event := input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeKeyDown, Key: name, Modifiers: modifiers}
	if utf8.RuneCountInString(name) == 1 && modifiers&control == 0 {
		event.Text = name
	}
	if len(name) == 1 && name >= "a" && name <= "z" { // Chromium finds its own shortcuts, such as Paste, by this code.
		event.WindowsVirtualKeyCode = int64(strings.ToUpper(name)[0])
	}
	call(p, input.DispatchKeyEvent, event)
	event.Type = input.DispatchKeyEventTypeKeyUp
	event.Text = ""
	call(p, input.DispatchKeyEvent, event)
}

func (p *tab) typeText(text string) {
	p.t.Helper()
	for _, character := range text {
		p.key(string(character), 0)
	}
}
