//go:build linux

package harness

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"
)

// Display is the X display of a sandbox.
type Display struct {
	s       *Sandbox
	name    string
	managed bool // This is true if the display has a window manager.
}

// openboxConfig turns off window frames, so that a window is exactly where it was put. It also
// replaces openbox's default bindings with empty ones, so that Alt-drag and every key reach the program.
const openboxConfig = `<openbox_config xmlns="http://openbox.org/3.4/rc">
  <theme><animateIconify>no</animateIconify><keepBorder>no</keepBorder></theme>
  <keyboard/>
  <mouse><context name="Root"/></mouse>
  <applications><application class="*"><decor>no</decor></application></applications>
</openbox_config>`

// Display gives the sandbox a display, for the processes that start after it.
func (s *Sandbox) Display() *Display {
	s.t.Helper()
	if s.display != nil {
		return s.display
	}
	given := os.Getenv("TANDEM_TEST_DISPLAY")
	d := &Display{s: s, name: given, managed: given == ""}
	s.display = d
	s.check(os.MkdirAll(s.private("controls"), 0o755))
	s.Setenv("TANDEM_CONTROLS", s.private("controls"))
	if !d.managed {
		s.Setenv("DISPLAY", d.name)
		return d
	}
	d.startServer()
	s.Setenv("DISPLAY", d.name)
	config := s.Write(s.private("openbox.xml"), openboxConfig)
	managing := func(p *Process) bool { return strings.Contains(p.Stdout(), "managing") }
	d.serve(managing, "openbox", "--sm-disable", "--config-file", config, "--startup", "echo managing")
	return d
}

// startServer starts Xvfb, and sets the display's name.
func (d *Display) startServer() {
	d.s.t.Helper()
	// The server picks a free number, and prints it once it accepts clients.
	printed := func(p *Process) bool { return strings.HasSuffix(p.Stdout(), "\n") }
	server := d.serve(printed, "Xvfb", "-displayfd", "1", "-screen", "0", "1920x1200x24", "-nolisten", "tcp", "-noreset")
	d.name = ":" + strings.TrimSpace(server.Stdout())
}

// serve starts a server that runs until the test ends, and waits until it is ready.
func (d *Display) serve(ready func(*Process) bool, name string, args ...string) *Process {
	d.s.t.Helper()
	p := d.s.spawn(name, args...)
	d.s.t.Cleanup(func() {
		_ = p.cmd.Process.Signal(syscall.SIGTERM) // SIGTERM lets the server remove its socket.
		if !closesWithin(p.done, 2*time.Second) {
			p.kill()
		}
	})
	Eventually(d.s.t, name+" to start", func() bool {
		if p.Exited() {
			d.s.t.Fatalf("%s ended:\n%s", p, p.Stderr())
		}
		return ready(p)
	})
	return p
}

// Window waits for a visible window whose title starts with title.
func (d *Display) Window(title string) Window {
	d.s.t.Helper()
	var found Window
	Eventually(d.s.t, fmt.Sprintf("a window titled %q", title), func() bool {
		// The search ignores case, and fails when there is no match or a window goes meanwhile.
		ids, _ := d.tool("xdotool", "search", "--onlyvisible", "--name", "^"+regexp.QuoteMeta(title))
		for id := range strings.FieldsSeq(string(ids)) {
			name, _ := d.tool("xdotool", "getwindowname", id)
			if bytes.HasPrefix(name, []byte(title)) {
				found = Window{d, id}
				return true
			}
		}
		all := d.s.processes
		anyRunning := slices.ContainsFunc(all, func(p *Process) bool { return !p.Exited() })
		if len(all) > 0 && !anyRunning {
			last := all[len(all)-1]
			d.s.t.Fatalf("there is no window titled %q, and %s has ended with %+v", title, last, last.Wait())
		}
		return false
	})
	return found
}

// SetDPI sets Xft.dpi, by which desktops scale windows, for the programs that start after it.
func (d *Display) SetDPI(dpi int) {
	d.s.t.Helper()
	d.connected(func(x connection) { x.setResources(fmt.Sprintf("Xft.dpi:\t%d\n", dpi)) })
}

// Xdotool runs xdotool, which must succeed, and returns its output without the last newline.
func (d *Display) Xdotool(args ...string) string {
	d.s.t.Helper()
	out, err := d.tool("xdotool", args...)
	d.s.check(err)
	return strings.TrimSuffix(string(out), "\n")
}

// tool runs a short-lived X client. A client that cannot start ends the test, and one that fails returns an error.
func (d *Display) tool(name string, args ...string) ([]byte, error) {
	d.s.t.Helper()
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	go func() {
		closesWithin(ctx.Done(), waitLimit)
		cancel()
	}()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Env = append(os.Environ(), "DISPLAY="+d.name, "LC_ALL=C.UTF-8")
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if cmd.ProcessState == nil {
		d.s.t.Fatalf("%v\nRun scripts/setup test to install what the tests need.", err)
	}
	if err != nil {
		return out, fmt.Errorf("%s %s: %w\n%s", name, strings.Join(args, " "), err, &stderr)
	}
	return out, nil
}
