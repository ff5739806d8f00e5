//go:build linux

package page

import (
	"fmt"
	"image"
	"math"
	"reflect"
	"strconv"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/input"

	"tandem/e2e/internal/harness"
)

func TestDraggingASliderChangesTheRunAndThePicture(t *testing.T) {
	p := serve(t, "balls.toml").view()
	small := p.find(red)
	// The drag ends over the picture, past the slider's end.
	p.gesture(func() { p.drag(p.in("size slider", 0.2, 0.5), p.in("Picture", 0.5, 0.9)) })
	p.awaitParam("size", 1.2)
	p.awaitExtent("a ball three times as large", red, func(r image.Rectangle) bool {
		return harness.Near(float64(r.Dy())/float64(small.Dy()), 3, 0.25)
	})
	p.gesture(func() { p.drag(p.in("size slider", 0.98, 0.5), p.in("size slider", 0.5, 0.5)) })
	p.await("the middle of the range", func() bool { return harness.Near(p.state().Params["size"], 0.7, 0.02) })
}

func TestDraggingOrbits(t *testing.T) {
	p := serve(t, "balls.toml").view()
	redBall, blueBall := p.find(red), p.find(blue)
	p.press("Camera tab")
	p.awaitValue("eye x", "0")
	p.drag(p.in("Picture", 0.3, 0.8), p.in("Picture", 0.7, 0.8))

	// The eye goes to the left, on its circle round the target. So the red ball comes nearer, and the blue one goes away.
	p.awaitExtent("the red ball to come nearer", red, func(r image.Rectangle) bool { return r.Dy() > redBall.Dy()+1 && r.Min.X > redBall.Min.X })
	p.awaitExtent("the blue ball to go away", blue, func(r image.Rectangle) bool { return r.Dy() < blueBall.Dy()-1 })
	x, _ := strconv.ParseFloat(p.control("eye x").Value, 64)
	z, _ := strconv.ParseFloat(p.control("eye z").Value, 64)
	if x > -1 || !harness.Near(math.Hypot(x, z), 10, 0.05) {
		t.Errorf("the eye is at x = %v and z = %v", x, z)
	}
	p.key("c", 0)
	p.awaitAt(red, redBall)
}

// scaled is a rectangle that has been enlarged about a point.
func scaled(r image.Rectangle, about image.Point, factor float64) image.Rectangle {
	scale := func(at image.Point) image.Point {
		way := at.Sub(about)
		return about.Add(image.Pt(int(math.Round(factor*float64(way.X))), int(math.Round(factor*float64(way.Y)))))
	}
	return image.Rectangle{Min: scale(r.Min), Max: scale(r.Max)}
}

func TestTheWheelAndATrackpadZoomTowardsTheCursor(t *testing.T) {
	p := serve(t, "pad.toml").view()
	paper := p.find(blue)
	at := cell(paper, 5, 5)
	p.wheel(at, 200, 0)
	p.awaitAt(blue, scaled(paper, at, math.Exp(-0.3)))

	// This is how Chromium reports a pinch on a trackpad that halves the distance of the fingers.
	p.wheel(at, 100*math.Ln2, control)
	p.awaitAt(blue, scaled(paper, at, math.Exp(-0.3)/2))

	// Chromium itself scrolls only by pixels, and Firefox by lines.
	p.evaluate(fmt.Sprintf("picture.dispatchEvent(new WheelEvent('wheel', {deltaY: -6, deltaMode: 1, clientX: %d, clientY: %d}))", at.X, at.Y))
	p.awaitAt(blue, scaled(paper, at, 0.5))
}

func (s *server) awaitInk(want map[int][]int) {
	s.t.Helper()
	var got map[int][]int
	defer func() {
		if !reflect.DeepEqual(got, want) {
			s.t.Logf("the ink is at %v", got)
		}
	}()
	s.await(fmt.Sprint("ink at ", want), func() bool {
		got = s.inkedCells()
		return reflect.DeepEqual(got, want)
	})
}

func TestTheMousePaints(t *testing.T) {
	p := serve(t, "pad.toml").view()
	paper := p.find(blue)
	p.drag(cell(paper, 3, 12), cell(paper, 8, 12))
	p.awaitInk(map[int][]int{12: {3, 4, 5, 6, 7, 8}})
	p.awaitAt(red, cells(paper, 3, 8, 12))

	// The right button joins the left one, and so the stroke rubs out.
	start, end := cell(paper, 8, 12), cell(paper, 6, 12)
	p.mouseDown(start)
	p.mouse(input.DispatchMouseEventTypeMousePressed, start, input.MouseButtonRight, leftButton|rightButton)
	p.mouse(input.DispatchMouseEventTypeMouseReleased, start, input.MouseButtonLeft, rightButton)
	p.mouse(input.DispatchMouseEventTypeMouseMoved, end, input.MouseButtonRight, rightButton)
	p.mouse(input.DispatchMouseEventTypeMouseReleased, end, input.MouseButtonRight, 0)
	p.awaitInk(map[int][]int{12: {3, 4, 5}})

	// A stroke ends when another program takes the focus, since the page may never hear of the release.
	p.mouseDown(cell(paper, 2, 4))
	p.evaluate("dispatchEvent(new Event('blur'))")
	p.mouseTo(cell(paper, 9, 4))
	p.mouseUp(cell(paper, 9, 4))
	p.click(cell(paper, 15, 1))
	p.awaitInk(map[int][]int{12: {3, 4, 5}, 4: {2}, 1: {15}})
}

func TestOneFingerPaintsAndTwoMoveTheCamera(t *testing.T) {
	p := serve(t, "pad.toml").view()
	paper := p.find(blue)
	p.touch([]image.Point{cell(paper, 3, 12)}, []image.Point{cell(paper, 5, 12)}, []image.Point{cell(paper, 8, 12)})
	p.awaitInk(map[int][]int{12: {3, 4, 5, 6, 7, 8}})
	p.awaitAt(red, cells(paper, 3, 8, 12))

	// The fingers come to half their distance, and move together. The paper stays under them.
	fingers := func(centre image.Point, reach int) []image.Point {
		return []image.Point{centre.Sub(image.Pt(reach, 0)), centre.Add(image.Pt(reach, 0))}
	}
	centre, way := cell(paper, 10, 6), image.Pt(40, -30)
	p.touch(fingers(centre, 80), fingers(centre.Add(way.Div(2)), 60), fingers(centre.Add(way), 40))
	paper = scaled(paper, centre, 0.5).Add(way)
	p.awaitAt(blue, paper)

	// The tap comes last, so a dab that the pinch had left would be there by then.
	p.touch([]image.Point{cell(paper, 15, 2)})
	p.awaitInk(map[int][]int{12: {3, 4, 5, 6, 7, 8}, 2: {15}})

	p.touch([]image.Point{p.in("Play", 0.5, 0.5)})
	p.await("the run to play", func() bool { return !p.state().Paused })
}

func TestTypingComposingAndTheClipboard(t *testing.T) {
	p := serve(t, "pad.toml").view()
	p.edit("rate")
	p.typeText("max(2, 30")
	p.key("Backspace", 0)
	p.typeText(")")
	p.key("Enter", 0)
	p.awaitParam("rate", 3)
	p.awaitThat("document.activeElement === picture")

	// An input method offers one text after another, and a phone's keyboard inserts text with no key.
	p.edit("rate")
	for _, text := range []string{"に", "にじ", "8"} {
		call(p, input.ImeSetComposition, input.ImeSetCompositionParams{Text: text, SelectionStart: 1, SelectionEnd: 1})
	}
	call(p, input.InsertText, input.InsertTextParams{Text: "2"})
	call(p, input.InsertText, input.InsertTextParams{Text: " + 45"})
	p.evaluate("document.execCommand('delete')")
	p.key("Enter", 0)
	p.awaitParam("rate", 6)

	for _, permission := range []string{"clipboard-read", "clipboard-write"} {
		callBrowser(p, browser.SetPermission, browser.SetPermissionParams{
			Permission: &browser.PermissionDescriptor{Name: permission}, Setting: browser.PermissionSettingGranted,
		})
	}
	p.edit("rate")
	p.typeText("4")
	p.key("a", control)
	p.key("c", control)
	p.awaitThat("navigator.clipboard.readText().then((text) => text === '4')")
	p.key("End", 0)
	p.typeText("+")
	p.key("v", control)
	p.key("Enter", 0)
	p.awaitParam("rate", 8)
	p.key("z", control)
	p.awaitParam("rate", 6)

	// A double click selects the text. Its events state their times, so that a busy machine cannot part them.
	p.edit("rate")
	p.key("End", 0)
	at, now := p.in("rate", 0.5, 0.5), input.TimeSinceEpoch(time.Now().UnixMilli())/1000
	for range 2 {
		event := input.DispatchMouseEventParams{X: float64(at.X), Y: float64(at.Y), Button: input.MouseButtonLeft, Timestamp: now}
		for _, event.Type = range []input.DispatchMouseEventType{input.DispatchMouseEventTypeMousePressed, input.DispatchMouseEventTypeMouseReleased} {
			call(p, input.DispatchMouseEvent, event)
		}
	}
	p.typeText("2")
	p.key("Enter", 0)
	p.awaitParam("rate", 2)
}

func TestKeysWorkTheRunAndLeaveTheBrowserItsOwn(t *testing.T) {
	p := serve(t, "pad.toml").view()
	p.evaluate("addEventListener('keydown', (event) => { window.taken = event.defaultPrevented })")
	for _, key := range []struct {
		name      string
		modifiers int64
	}{{"r", control}, {"t", control}, {"+", control}, {"0", control}, {"I", control | shift}, {"C", control | shift}, {"d", alt}, {"F11", 0}, {"F12", 0}} {
		p.key(key.name, key.modifiers)
		if p.evaluate("taken") != "false" {
			t.Errorf("the page has taken %v", key)
		}
	}
	p.key("n", 0)
	p.key("ArrowRight", 0)
	p.awaitStep(2)
	p.awaitThat("document.title === 'Pad'")
	if now := p.state(); now.Step != 2 || p.evaluate("taken") != "true" {
		t.Errorf("after two keys that the page should take, the state is %+v", now)
	}

	p.key("f", 0)
	p.awaitThat("document.fullscreenElement !== null")
	p.key("f", 0)
	p.awaitThat("document.fullscreenElement === null")
	p.key("?", shift)
	p.awaitValue("Right", "rub out")
}

func TestTheTimelineRewinds(t *testing.T) {
	p := serve(t, "pad.toml").view()
	paper := p.find(blue)
	p.must("POST", "step", `{"steps": 50}`)
	p.awaitStep(50)
	p.drag(cell(paper, 3, 12), cell(paper, 5, 12))
	p.awaitInk(map[int][]int{12: {3, 4, 5}})
	p.must("POST", "step", `{"steps": 50}`)
	p.awaitValue("Step number", "100")

	p.gesture(func() { p.drag(p.in("Timeline", 0.95, 0.5), p.in("Timeline", 0.25, 0.5)) })
	p.await("an early step", func() bool { return p.state().Step < 35 })
	then := p.state()
	if then.Step < 15 || then.Last != 100 || then.Probes["counted"] != float64(then.Step) || then.Probes["inked"] != 0 {
		t.Errorf("a quarter of the way along the timeline, the state is %+v", then)
	}
	p.awaitStep(then.Step)
	p.awaitAt(red, image.Rectangle{})

	p.gesture(func() { p.drag(p.in("Timeline", 0.25, 0.5), p.in("Timeline", 0.8, 0.5)) })
	p.awaitInk(map[int][]int{12: {3, 4, 5}})
	p.awaitAt(red, cells(paper, 3, 5, 12))

	p.edit("Step number")
	p.typeText("49")
	p.key("Enter", 0)
	p.awaitStep(49)
	p.awaitInk(map[int][]int{})
}
