//go:build linux

package page

import (
	"image"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"

	"tandem/e2e/internal/harness"
)

func TestAStillPictureBecomesExactAtAnySizeAndDensity(t *testing.T) {
	p := serve(t, "balls.toml").view()
	p.hidePanel()
	p.awaitExact("size=720x440")

	// Only a part of the picture changes, so only that need be sent.
	p.must("PATCH", "params", `{"size": 0.9}`)
	p.awaitExact("size=720x440")

	p.resize(601, 377, 1)
	p.awaitExact("size=601x377")
	p.resize(601, 377, 2)
	p.awaitExact("size=1202x754&scale=2")
	p.resize(600, 380, 1.25)
	p.awaitExact("size=750x475&scale=1.25")
}

func TestAPlayingRunStreamsAndSharpensWhenPaused(t *testing.T) {
	s := newServer(t)
	s.Write("balls.toml", strings.Replace(string(s.Read("balls.toml")), "camera = {", "camera = { turntable = 500,", 1))
	s.start("balls.toml")
	p := s.view()
	p.hidePanel()
	p.evaluate(`window.roughSteps = new Set(), new MutationObserver(() => {
		if (picture.dataset.sharp === 'false') roughSteps.add(picture.dataset.step)
	}).observe(picture, {attributes: true})`)
	p.key(" ", 0)
	p.awaitThat("roughSteps.size > 5") // The server sends no third frame unless the page answers.
	p.key(" ", 0)
	p.await("a pause", func() bool { return s.state().Paused })
	p.awaitStep(s.state().Step)
	p.awaitExact("size=720x440")
}

func TestThePanelFitsADenseScreenAndAPhone(t *testing.T) {
	p := serve(t, "pad.toml").view()
	p.resize(600, 360, 2)
	p.awaitCanvas(1200, 720)
	p.await("a panel twice as large", func() bool { return p.listing().Scale == 2 })
	paper := p.find(blue)
	p.click(cell(paper, 17, 3).Div(2))
	p.awaitInk(map[int][]int{3: {17}})
	p.awaitAt(red, cells(paper, 17, 17, 3))

	// The screen keeps all its pixels, and the panel gets the 480 that it needs across them.
	p.resize(360, 560, 2)
	p.awaitCanvas(720, 1120)
	p.await("a smaller panel", func() bool { return p.listing().Scale == 1.5 })
	p.touch([]image.Point{p.in("rate slider", 0.05, 0.5)}, []image.Point{p.in("rate slider", 1.05, 0.5)})
	p.awaitParam("rate", 9)

	// A phone has no Tab key.
	p.press("Menu", "Hide the controls")
	p.control("Show the controls")
	if p.has("rate slider") {
		t.Error("the controls are still there")
	}
	p.press("Show the controls")
	p.control("rate slider")
}

func TestAScreenPastTheServersLimitsGetsALowerDensity(t *testing.T) {
	p := serve(t, "pad.toml").view()
	p.resize(4000, 160, 2.5)
	p.awaitCanvas(8192, 327)
	p.density = 2.048
	p.await("a panel that fits", func() bool { return harness.Near(p.listing().Scale, 327.0/320, 1e-6) })
	p.press("Play")
	p.await("the run to play", func() bool { return !p.state().Paused })
}

func TestAHiddenTabGetsNoFrames(t *testing.T) {
	p := serve(t, "pad.toml").view()
	witness := p.another()
	witness.open(p.address())
	witness.awaitLive()
	window := call(p, browser.GetWindowForTarget, browser.GetWindowForTargetParams{}).WindowID
	setWindow := func(state browser.WindowState) {
		callBrowser(p, browser.SetWindowBounds, browser.SetWindowBoundsParams{WindowID: window, Bounds: &browser.Bounds{WindowState: state}})
	}
	setWindow(browser.WindowStateMinimized)
	p.awaitThat("document.hidden")
	for step := 1; step <= 3; step++ {
		p.must("POST", "step", `{"steps": 1}`)
		witness.awaitStep(step)
		witness.awaitCanvas(tabWidth, tabHeight)
	}
	if p.evaluate("picture.dataset.step") == "3" {
		t.Error("the hidden tab has kept up with the one in sight")
	}
	setWindow(browser.WindowStateNormal)
	p.awaitStep(3)
}

func TestTwoViewersShareTheRunButNotTheirCameras(t *testing.T) {
	first := serve(t, "pad.toml").view()
	second := first.another()
	second.resize(600, 360, 1)
	second.socket = first.socket
	second.open(first.address())
	second.awaitLive()
	first.awaitCanvas(tabWidth, tabHeight)
	second.awaitCanvas(600, 360)

	firstPaper, secondPaper := first.find(blue), second.find(blue)
	second.wheel(middle(secondPaper), 300, 0)
	secondPaper = second.awaitExtent("smaller paper", blue, func(r image.Rectangle) bool { return r.Dx() < secondPaper.Dx()*3/4 })
	second.drag(cell(secondPaper, 3, 12), cell(secondPaper, 5, 12))
	first.awaitAt(red, cells(firstPaper, 3, 5, 12))
	first.awaitAt(blue, firstPaper)

	first.press("Camera tab")
	second.gesture(func() { second.drag(second.in("rate slider", 0.05, 0.5), second.in("rate slider", 1.05, 0.5)) })
	first.press("Scene tab")
	first.awaitValue("rate", "9")
}

func TestASceneWithSeveralWindowsOffersThem(t *testing.T) {
	s := newServer(t)
	const windows = "\n[[windows]]\ntitle = 'Red'\nlayers = ['red']\n\n[[windows]]\ntitle = '<b>Blue</b>'\nlayers = ['blue']\n"
	single := string(s.Read("balls.toml"))
	s.Write("balls.toml", single+windows)
	s.start("balls.toml")
	p := s.view()
	p.find(red)
	p.awaitAt(blue, image.Rectangle{})
	p.awaitThat("windows.checkVisibility()")
	if got := p.evaluate("Array.from(windows.options, (option) => option.textContent)"); got != "Red,<b>Blue</b>" {
		t.Errorf("the page offers %s", got)
	}

	p.key("Tab", shift)
	p.awaitThat("document.activeElement === windows")
	p.key("<", shift)
	p.awaitLive()
	p.find(blue)
	p.awaitAt(red, image.Rectangle{})

	// The window that the tab shows is taken out of the scene.
	s.Write("balls.toml", single)
	p.find(red)
	p.awaitThat("!windows.checkVisibility()")
}
