//go:build linux

package page

import (
	"encoding/json"
	"fmt"
	"image"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

func TestALostConnectionIsSaidAndMended(t *testing.T) {
	for name, broken := range map[string]lineState{"cut": cut, "silent": silent} {
		t.Run(name, func(t *testing.T) {
			s := serve(t, "pad.toml")
			line := s.relay()
			p := s.browser()
			p.open("http://" + line.host() + "/#token=" + s.token)
			p.awaitLive()
			whole := p.find(blue)
			p.wheel(cell(whole, 4, 4), 300, 0)
			paper := p.awaitExtent("smaller paper", blue, func(r image.Rectangle) bool { return r.Dx() < whole.Dx()*3/4 })

			// The line breaks in the middle of a stroke.
			p.mouseDown(cell(paper, 3, 12))
			p.awaitInk(map[int][]int{12: {3}})
			line.set(broken)
			p.awaitNotice("lost", "The connection is lost")
			p.mouseUp(cell(paper, 3, 12))
			if c := p.screen().NRGBAAt(cell(paper, 1, 1).X, cell(paper, 1, 1).Y); c.B < 50 || c.B > 128 {
				t.Errorf("the paper should be dimmed, and is %v", c)
			}
			s.must("POST", "step", `{"steps": 30}`)

			line.set(working)
			p.awaitLive()
			p.awaitStep(30)
			p.awaitAt(blue, paper)
			if said := p.evaluate("document.body.innerText.trim()"); said != "" {
				t.Errorf("the page still says %q", said)
			}
			p.click(cell(paper, 9, 5))
			p.awaitInk(map[int][]int{12: {3}, 5: {9}})
			if now := s.state(); now.Step != 30 || now.Probes["counted"] != 30 {
				t.Errorf("the state is %+v", now)
			}
		})
	}
}

func TestTheTokenIsNeededAndStaysOutOfSight(t *testing.T) {
	s := serve(t, "pad.toml")
	p := s.browser()
	bare := "http://" + s.host + "/"
	p.open(bare)
	p.awaitNotice("no-token", "no token", "address that Tandem printed")
	for _, wrong := range []string{"0123456789abcdef", "not a token"} {
		p.evaluate(fmt.Sprintf("location.hash = 'token=%s'", wrong))
		p.awaitThat("location.hash === ''")
		p.awaitNotice("wrong-token", "The token is wrong", "address that Tandem printed")
	}
	p.evaluate(fmt.Sprintf("location.href = %q", s.address()))
	p.awaitLive()
	whole := p.find(blue)
	p.wheel(middle(whole), 300, 0)
	paper := p.awaitExtent("smaller paper", blue, func(r image.Rectangle) bool { return r.Dx() < whole.Dx()*3/4 })
	if address := p.evaluate("location.href"); address != bare {
		t.Errorf("the address bar shows %s", address)
	}

	p.check(chromedp.Do(p.ctx, chromedp.Reload()))
	p.awaitLive()
	p.awaitAt(blue, paper)

	// Every test ends with an audit of the requests, which would pass too if it had seen none.
	for _, want := range []string{bare + "main.js", bare + "api/v1/state", "ws://" + s.host + "/api/v1/view?page="} {
		if !slices.ContainsFunc(p.requests(), func(request string) bool { return strings.HasPrefix(request, want) }) {
			t.Errorf("%s is not among the requests: %v", want, p.requests())
		}
	}
}

func TestAViewerTooManyWaitsForAPlace(t *testing.T) {
	first := serve(t, "pad.toml").view()
	// These viewers ask for no picture, and so cost nothing.
	first.evaluate(fmt.Sprintf(`Promise.all((window.others = Array.from({length: 7}, () => new WebSocket('ws://%s/api/v1/view', ['tandem', 'token.%s'])))
		.map((socket) => new Promise((opened, failed) => { socket.onopen = opened; socket.onerror = failed })))`, first.host, first.token))
	ninth := first.another()
	ninth.open(first.address())
	ninth.awaitNotice("full", "too many viewers")
	first.evaluate("others[0].close()")
	ninth.awaitState("live")
	ninth.find(blue)
}

func TestAServerWithNoOpenGLSaysSo(t *testing.T) {
	s := newServer(t)
	s.Setenv("__EGL_VENDOR_LIBRARY_FILENAMES", s.Path("absent.json"))
	s.start("pad.toml")
	p := s.browser()
	p.open(s.address())
	p.awaitNotice("no-opengl", "The server cannot draw", "no OpenGL")
}

func TestACrashIsExplainedAndTheRunStartsAgain(t *testing.T) {
	p := serve(t, "pad.toml").view()
	paper := p.find(blue)
	p.must("PATCH", "params", `{"rate": 7, "wild": 1}`)
	p.key("n", 0)
	p.awaitState("crashed")
	status, answer := p.request("GET", "state", "")
	var account struct{ Error, Fix string }
	p.check(json.Unmarshal(answer, &account))
	if status != http.StatusInternalServerError || !strings.Contains(account.Error, "tick") {
		t.Fatalf("after the crash, the state is %d %s", status, answer)
	}
	p.awaitNotice("crashed", "The run has crashed", strings.TrimSpace(account.Error), strings.TrimSpace(account.Fix), "Start again")

	p.check(chromedp.Do(p.ctx, chromedp.Click("#restart")))
	p.awaitState("live")
	p.awaitAt(blue, paper)
	p.must("PATCH", "params", `{"wild": 0}`)
	p.key("n", 0)
	p.awaitStep(1)
	if now := p.state(); now.Step != 1 || now.Probes["counted"] != 7 {
		t.Errorf("the state is %+v", now)
	}
}

func TestAnEndIsNotTakenForALostConnection(t *testing.T) {
	p := serve(t, "pad.toml").view()
	p.must("POST", "step", `{"steps": 12}`)
	p.process.Interrupt()
	p.process.Wait().Expect(t, 0)
	p.awaitNotice("ended", "The run has ended", "step 12")
}
