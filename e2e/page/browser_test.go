//go:build linux

package page

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	cdplog "github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// This is the size of a tab in CSS pixels. It is small, since a CPU draws the frames.
const tabWidth, tabHeight = 720, 440

// tab is one of Chromium's, in a window of its own.
type tab struct {
	*server
	ctx     context.Context
	density float64 // So many of the picture's pixels make a CSS pixel.
	socket  int     // This is the server's number for the tab's present socket.
	origin  string  // This is the host and the port that the page has come from.

	mutex     sync.Mutex
	requested []string // These are the URLs of all requests and sockets.
	faults    []string // These are exceptions that nothing has caught, and breaches of the content security policy.
}

// browser starts Chromium for one test, and gives its first tab.
func (s *server) browser() *tab {
	s.t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		s.t.Fatalf("%v\nRun scripts/setup test to install what the tests need.", err)
	}
	home := s.t.TempDir()
	options := slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(path),
		chromedp.Env("XDG_CONFIG_HOME="+home, "XDG_CACHE_HOME="+home, "DBUS_SESSION_BUS_ADDRESS=disabled:"),
		chromedp.DisableGPU,
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // Chromium does not start as root with its sandbox.
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), // It would look up its maker's hosts.
	})
	// The test's own context ends before the cleanups, and Chromium must close in good order after them.
	allocator, cancel := chromedp.NewExecAllocator(context.WithoutCancel(s.t.Context()), options...)
	s.t.Cleanup(cancel)
	return s.newTab(allocator)
}

// another opens one more tab in the same browser.
func (p *tab) another() *tab {
	p.t.Helper()
	return p.newTab(p.ctx)
}

func (s *server) newTab(parent context.Context) *tab {
	s.t.Helper()
	ctx, cancel := chromedp.NewContext(parent)
	p := &tab{server: s, ctx: ctx}
	s.t.Cleanup(func() {
		p.audit()
		_ = chromedp.Cancel(ctx) // The test may have closed the tab already.
		cancel()
	})
	s.check(chromedp.Listen(ctx, p.record))
	p.resize(tabWidth, tabHeight, 1)
	return p
}

// view opens the printed address in a new browser, and waits for the picture.
func (s *server) view() *tab {
	s.t.Helper()
	p := s.browser()
	p.open(s.address())
	p.awaitLive()
	return p
}

func (p *tab) record(event any) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		p.requested = append(p.requested, e.Request.URL)
	case *network.EventWebSocketCreated:
		p.requested = append(p.requested, e.URL)
	case *runtime.EventExceptionThrown:
		p.faults = append(p.faults, (&chromedp.ExceptionError{ExceptionDetails: e.ExceptionDetails}).Error())
	case *cdplog.EventEntryAdded:
		if strings.Contains(e.Entry.Text, "Content Security Policy") {
			p.faults = append(p.faults, e.Entry.Text)
		}
	}
}

func (p *tab) requests() []string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return slices.Clone(p.requested)
}

// audit ends every test. Whatever the page has done, it must have kept to its origin, and the token out of its URLs.
func (p *tab) audit() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, request := range p.requested {
		address, err := url.Parse(strings.TrimPrefix(request, "blob:"))
		if err != nil || address.Host != p.origin || strings.Contains(request, p.token) {
			p.t.Errorf("the page of %s has asked for %s", p.origin, request)
		}
	}
	for _, fault := range p.faults {
		p.t.Errorf("the page has a fault: %s", fault)
	}
}

// call runs a command of Chromium's protocol in a tab.
func call[P, R any](p *tab, command cdp.Command[P, R], params P) R {
	p.t.Helper()
	result, err := chromedp.Call(p.ctx, command, params)
	p.check(err)
	return result
}

// callBrowser is for a command that concerns the whole browser.
func callBrowser[P, R any](p *tab, command cdp.Command[P, R], params P) R {
	p.t.Helper()
	result, err := chromedp.CallBrowser(p.ctx, command, params)
	p.check(err)
	return result
}

// evaluate gives a JavaScript expression's value as text. It waits for a promise.
func (p *tab) evaluate(expression string) string {
	p.t.Helper()
	text, err := chromedp.Run(p.ctx, chromedp.Evaluate[string]("Promise.resolve("+expression+").then(String)", chromedp.EvalAwaitPromise))
	p.check(err)
	return text
}

func (p *tab) awaitThat(expression string) {
	p.t.Helper()
	p.await(expression, func() bool { return p.evaluate(expression) == "true" })
}

func (p *tab) open(address string) {
	p.t.Helper()
	parsed, err := url.Parse(address)
	p.check(err)
	p.origin = parsed.Host
	p.check(chromedp.Do(p.ctx, chromedp.Navigate(address)))
}

func (p *tab) resize(width, height int64, density float64) {
	p.t.Helper()
	call(p, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{Width: width, Height: height, DeviceScaleFactor: density})
	p.density = density
}

// awaitLive waits until the tab shows the picture of a new socket, and finds that socket's controls.
func (p *tab) awaitLive() {
	p.t.Helper()
	p.awaitState("live")
	before := p.socket
	p.await("the list of controls", func() bool {
		p.socket = p.latestSocket()
		return p.socket > before
	})
	p.control("Picture")
}

func (p *tab) awaitState(state string) {
	p.t.Helper()
	p.awaitThat(fmt.Sprintf("document.body.dataset.state === %q", state))
}

// awaitNotice waits for a state, and wants the user to see some texts then.
func (p *tab) awaitNotice(state string, texts ...string) {
	p.t.Helper()
	p.awaitState(state)
	seen := p.evaluate("document.body.innerText")
	for _, text := range texts {
		if !strings.Contains(seen, text) {
			p.t.Errorf("the page should say %q, and says:\n%s", text, seen)
		}
	}
}

// awaitCanvas waits for an exact frame of a size.
func (p *tab) awaitCanvas(width, height int) {
	p.t.Helper()
	p.awaitThat(fmt.Sprintf("picture.width === %d && picture.height === %d && picture.dataset.sharp === 'true'", width, height))
}

// awaitStep waits for a frame of a step.
func (p *tab) awaitStep(step int) {
	p.t.Helper()
	p.awaitThat(fmt.Sprintf("picture.dataset.step === '%d'", step))
}
