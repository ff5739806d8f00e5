//go:build !windows && !darwin

package dialog

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/url"
	"strings"

	"github.com/godbus/dbus/v5"
)

const (
	portalName       = "org.freedesktop.portal.Desktop"
	portalPath       = "/org/freedesktop/portal/desktop"
	requestInterface = "org.freedesktop.portal.Request"
)

// Ask shows the dialog of the XDG desktop portal over an X11 window, or over none if that is 0. It waits
// for the user, and gives no path if they cancel or ctx ends. Any thread may call it.
func Ask(ctx context.Context, r Request, window uintptr) (paths []string, err error) {
	bus, err := connect()
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNone, err)
	}
	defer bus.Close()
	// The answer is a signal, which may come before the call has returned.
	signals := make(chan *dbus.Signal, 8)
	bus.Signal(signals)
	if err := bus.AddMatchSignal(dbus.WithMatchInterface(requestInterface), dbus.WithMatchMember("Response")); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNone, err)
	}
	method, parent := "org.freedesktop.portal.FileChooser.OpenFile", ""
	if r.Save {
		method = "org.freedesktop.portal.FileChooser.SaveFile"
	}
	if window != 0 {
		parent = fmt.Sprintf("x11:%x", window)
	}
	var handle dbus.ObjectPath
	if err := bus.Object(portalName, portalPath).CallWithContext(ctx, method, 0, parent, r.Title, r.options()).Store(&handle); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNone, err)
	}
	for {
		select {
		case <-ctx.Done():
			bus.Object(portalName, handle).Call(requestInterface+".Close", dbus.FlagNoReplyExpected)
			return nil, nil
		case signal, open := <-signals:
			if !open {
				return nil, ErrNone
			}
			if signal.Path == handle {
				return pathsIn(signal)
			}
		}
	}
}

// connect joins the session's bus, and starts none where there is none.
func connect() (*dbus.Conn, error) {
	bus, err := dbus.SessionBusPrivateNoAutoStartup()
	if err != nil {
		return nil, err
	}
	err = bus.Auth(nil)
	if err == nil {
		err = bus.Hello()
	}
	if err != nil {
		_ = bus.Close()
		return nil, err
	}
	return bus, nil
}

func (r Request) options() map[string]any {
	options := map[string]any{"handle_token": "tandem" + rand.Text(), "current_folder": []byte(r.Folder + "\x00")}
	if !r.Save {
		options["multiple"] = true
		return options
	}
	options["current_name"] = r.Name
	type pattern struct {
		Kind uint32 // It is 0 for a glob.
		Text string
	}
	type filter struct {
		Name     string
		Patterns []pattern
	}
	if r.Extension != "" {
		options["filters"] = []filter{{strings.ToUpper(r.Extension[1:]) + " files", []pattern{{0, "*" + r.Extension}}}}
	}
	return options
}

func pathsIn(signal *dbus.Signal) (paths []string, err error) {
	const chosen = 0
	var response uint32
	var results map[string]dbus.Variant
	if err := dbus.Store(signal.Body, &response, &results); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNone, err)
	}
	if response != chosen { // Some portals also answer so when their window is closed.
		return nil, nil
	}
	uris, _ := results["uris"].Value().([]string)
	for _, uri := range uris {
		file, err := url.Parse(uri)
		if err != nil || file.Scheme != "file" {
			return nil, fmt.Errorf("%s is not a file on this machine\n  Copy it here, or mount its drive first", uri)
		}
		paths = append(paths, file.Path)
	}
	return paths, nil
}
