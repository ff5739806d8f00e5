//go:build linux

package desktop

import (
	"bufio"
	"net/url"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/godbus/dbus/v5"
)

// portal stands in for the desktop's, on a bus of the test's own.
type portal struct {
	bus     *dbus.Conn
	asked   chan question
	answers chan []string // An empty one cancels.
}

type question struct {
	method, parent string
	options        map[string]dbus.Variant
}

const busSettings = `<busconfig><listen>unix:dir=/tmp</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`

// startBus has no services that it could start.
func (u *user) startBus() (address string) {
	daemon := exec.CommandContext(u.t.Context(), "dbus-daemon", "--nofork", "--print-address", "--config-file", u.Write("bus.conf", busSettings))
	out, err := daemon.StdoutPipe()
	if err == nil {
		err = daemon.Start()
	}
	if err != nil {
		u.t.Fatal(err)
	}
	u.t.Cleanup(func() { _ = daemon.Wait() })
	address, err = bufio.NewReader(out).ReadString('\n')
	if err != nil {
		u.t.Fatal(err)
	}
	address = strings.TrimSpace(address)
	u.Setenv("DBUS_SESSION_BUS_ADDRESS", address)
	return address
}

func (u *user) startPortal() *portal {
	bus, err := dbus.Connect(u.startBus())
	if err != nil {
		u.t.Fatal(err)
	}
	u.t.Cleanup(func() { _ = bus.Close() })
	p := &portal{bus, make(chan question, 4), make(chan []string, 4)}
	if err := bus.Export(p, "/org/freedesktop/portal/desktop", "org.freedesktop.portal.FileChooser"); err != nil {
		u.t.Fatal(err)
	}
	if _, err := bus.RequestName("org.freedesktop.portal.Desktop", 0); err != nil {
		u.t.Fatal(err)
	}
	return p
}

func (p *portal) OpenFile(parent, _ string, options map[string]dbus.Variant) (dbus.ObjectPath, *dbus.Error) {
	return p.answer(question{"OpenFile", parent, options})
}

func (p *portal) SaveFile(parent, _ string, options map[string]dbus.Variant) (dbus.ObjectPath, *dbus.Error) {
	return p.answer(question{"SaveFile", parent, options})
}

// answer sends its signal before the call has returned, as a quick portal may.
func (p *portal) answer(q question) (dbus.ObjectPath, *dbus.Error) {
	p.asked <- q
	response, uris := uint32(1), []string{}
	for _, path := range <-p.answers {
		response = 0
		uris = append(uris, (&url.URL{Scheme: "file", Path: path}).String())
	}
	const handle = "/org/freedesktop/portal/desktop/request/1/t"
	if err := p.bus.Emit(handle, "org.freedesktop.portal.Request.Response", response, map[string]any{"uris": uris}); err != nil {
		return "", dbus.MakeFailedError(err)
	}
	return handle, nil
}

func TestTheSystemsDialogsAreUsed(t *testing.T) {
	u := newUser(t)
	p := u.startPortal()
	u.open("Pad", "run", "pad.toml")
	p.answers <- []string{u.Write("a é.csv", "x,y\n1,1\n2,3\n3,2\n")}
	u.Key("ctrl+i")
	u.awaitSaid("3 points", 1)
	if q := <-p.asked; q.method != "OpenFile" || q.options["multiple"].Value() != true || !strings.HasPrefix(q.parent, "x11:") {
		t.Errorf("it has asked %v", q)
	}

	p.answers <- []string{u.Path("with points.toml")}
	u.Key("ctrl+shift+s")
	u.awaitSaid("saved "+u.Path("with points.toml"), 1)
	q := <-p.asked
	folder, _ := q.options["current_folder"].Value().([]byte)
	if q.method != "SaveFile" || q.options["current_name"].Value() != "pad.toml" || string(folder) != filepath.Clean(u.Path("."))+"\x00" {
		t.Errorf("it has asked %v", q)
	}
	u.quit()
	if text := string(u.Read("with points.toml")); !strings.Contains(text, `file = "a é.csv"`) {
		t.Errorf("the scene is:\n%s", text)
	}
}

func TestABusWithNoPortalGetsTandemsOwnDialog(t *testing.T) {
	u := newUser(t)
	u.startBus()
	u.open("Pad", "run", "pad.toml")
	u.Key("ctrl+o")
	u.Control("File pad.toml")
	u.quit()
}
