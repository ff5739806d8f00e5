//go:build linux

package server

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"image"
	"image/draw"
	_ "image/jpeg"
	_ "image/png"
	"net/http"
	"slices"
	"testing"

	"github.com/coder/websocket"

	"tandem/e2e/internal/harness"
)

// viewer is a client of the WebSocket, written from the manual.
type viewer struct {
	c       *client
	conn    *websocket.Conn
	picture *image.NRGBA
}

type frame struct {
	Type                string
	Width, Height, Step int
	Sharp               bool
	Parts               []struct{ X, Y, Bytes int }

	data []byte
}

func (c *client) dialView(query string) (*websocket.Conn, *http.Response, error) {
	options := &websocket.DialOptions{HTTPClient: c.http, Subprotocols: []string{"tandem", "token." + c.token}}
	return websocket.Dial(context.Background(), "ws://"+c.host+"/api/v1/view"+query, options)
}

func (c *client) view(query string, width, height int) *viewer {
	c.t.Helper()
	conn, _, err := c.dialView(query)
	must(c.t, err)
	c.t.Cleanup(func() { _ = conn.CloseNow() })
	conn.SetReadLimit(-1)
	v := &viewer{c: c, conn: conn}
	v.say(`{"type": "size", "width": %d, "height": %d, "density": 1}`, width, height)
	return v
}

func (v *viewer) say(format string, args ...any) {
	must(v.c.t, v.conn.Write(context.Background(), websocket.MessageText, fmt.Appendf(nil, format, args...)))
}

// receive gives the next frame, without decoding or answering it.
func (v *viewer) receive() (f frame) {
	v.c.t.Helper()
	for f.Type != "frame" {
		kind, message, err := v.conn.Read(context.Background())
		must(v.c.t, err)
		if kind == websocket.MessageBinary {
			end := 4 + binary.LittleEndian.Uint32(message)
			must(v.c.t, json.Unmarshal(message[4:end], &f))
			f.data = message[end:]
		}
	}
	return f
}

// next draws the next frame over the picture, and answers it.
func (v *viewer) next() frame {
	v.c.t.Helper()
	f := v.receive()
	if whole := image.Rect(0, 0, f.Width, f.Height); v.picture == nil || v.picture.Rect != whole {
		v.picture = image.NewNRGBA(whole)
	}
	data := f.data
	for _, part := range f.Parts {
		img, _, err := image.Decode(bytes.NewReader(data[:part.Bytes]))
		must(v.c.t, err)
		draw.Draw(v.picture, img.Bounds().Add(image.Pt(part.X, part.Y)), img, image.Point{}, draw.Src)
		data = data[part.Bytes:]
	}
	v.say(`{"type": "shown"}`)
	return f
}

// awaitStill takes frames until an exact one of a step.
func (v *viewer) awaitStill(step int) {
	v.c.t.Helper()
	for f := v.next(); !f.Sharp || f.Step != step; {
		f = v.next()
	}
}

func TestAStalledViewerHoldsUpNobody(t *testing.T) {
	t.Parallel()
	s := sandbox(t)
	s.Config("window.panel = false")
	c := start(t, s, "serve", "tally.toml")
	stalled, watching := c.view("", 200, 100), c.view("", 160, 90)
	stalled.receive()
	for step := 1; step <= 20; step++ {
		c.do("POST /step", `{"steps": 1}`)
		for watching.next().Step != step {
			continue
		}
	}
	watching.awaitStill(20)
	c.Write("want.png", string(c.get("GET /picture.png?size=160x90", "")))
	if !harness.Same(watching.picture, c.Picture("want.png")) {
		t.Error("the still picture is not exact")
	}

	// It was sent one more, and then nothing. When it answers, it gets the present.
	stalled.receive()
	stalled.say(`{"type": "shown"}`)
	if f := stalled.receive(); f.Step != 20 {
		t.Errorf("the third frame of a stalled viewer is of step %d", f.Step)
	}
}

func TestViewersAreLimited(t *testing.T) {
	t.Parallel()
	c := serve(t)
	var viewers []*viewer
	for range 8 {
		viewers = append(viewers, c.view("", 0, 0))
	}
	if _, response, err := c.dialView(""); err == nil || response.StatusCode != http.StatusTooManyRequests {
		t.Errorf("a ninth viewer got %v", err)
	}
	viewers[0].say(`{"type": "size", "width": 8000, "height": 8000}`)
	viewers[1].say(`not JSON`)
	for _, v := range viewers[:2] {
		for err := error(nil); err == nil; {
			_, _, err = v.conn.Read(t.Context())
		}
	}
	harness.Eventually(t, "room", func() bool {
		conn, _, err := c.dialView("")
		return err == nil && conn.CloseNow() == nil
	})

	// No number and no key of a sound message may harm the run.
	v := viewers[2]
	for _, message := range []string{
		`{"type": "move", "x": 1e300, "y": -1e300}`, `{"type": "size", "width": 1, "height": 1, "density": 1e300}`, `{"type": "button", "button": 99, "down": true}`,
		`{"type": "size", "width": 500, "height": 330, "density": -1}`, `{"type": "move", "x": 1e300, "y": 3}`, `{"type": "wheel", "notches": 1e300}`, `{"type": "new"}`,
		`{"type": "key", "key": "q", "control": true}`, `{"type": "key", "key": "o", "control": true}`, `{"type": "key", "key": "b"}`, `{"type": "key", "key": "v"}`,
		`{"type": "key", "key": "Escape"}`, `{"type": "key", "key": "Escape"}`, `{"type": "key", "key": "ArrowRight"}`,
	} {
		v.say("%s", message)
	}
	v.awaitStill(1)
	c.expectU(1)
}

func TestAWatchedJobHasTheSameResults(t *testing.T) {
	t.Parallel()
	s := sandbox(t)
	job := func(name string) []string {
		return []string{"render", "life", "--set", "n=64", "--steps", "30000", "--every", "10000", "--size", "64x64", "-o", name + "%d.png", "--probes", name + ".csv"}
	}
	c := start(t, s, append(job("watched"), "--listen", "0")...)
	held := c.do("POST /pause", "")
	v := c.view("", 480, 320)
	v.awaitStill(held.Step)
	for _, message := range []string{
		`{"type": "move", "x": 400, "y": 150}`, `{"type": "button", "button": 0, "down": true}`, `{"type": "move", "x": 420, "y": 170}`, `{"type": "button", "button": 0}`,
		`{"type": "key", "key": "r"}`, `{"type": "key", "key": "ArrowLeft"}`, `{"type": "key", "key": "ArrowRight"}`,
	} {
		v.say("%s", message)
	}
	v.next()
	for route, body := range map[string]string{"POST /reset": "", "POST /step": `{"steps": 1}`, "POST /seek": `{"step": 0}`, "PATCH /params": `{"seed": 5}`, "POST /reload": ""} {
		c.refused(route, body, http.StatusConflict, "can only be watched")
	}
	for name := range held.Buffers {
		c.refused("PUT /buffers/"+name, string(c.get("GET /buffers/"+name, "")), http.StatusConflict, "can only be watched")
	}
	c.get("GET /picture.png?size=100x50", "")
	c.get("GET /checkpoint", "")
	if now := c.state(); now.Step != held.Step || !now.Paused || now.End != 30000 {
		t.Errorf("a job that was paused at step %d is %+v", held.Step, now)
	}
	v.say(`{"type": "key", "key": " "}`)
	for ending := []byte(nil); !bytes.Contains(ending, []byte(`"type":"end","text":"It has come to step 30000."`)); {
		_, message, err := v.conn.Read(t.Context())
		must(t, err)
		ending = message
	}
	_ = v.conn.CloseNow()
	c.process.Wait().Expect(t, 0)
	s.MustRun(job("alone")...)
	for _, end := range []string{"0.png", "1.png", "2.png", "3.png", ".csv"} {
		if !slices.Equal(s.Read("watched"+end), s.Read("alone"+end)) {
			t.Errorf("watched%s differs", end)
		}
	}
}

func TestAScriptSteersAWindow(t *testing.T) {
	t.Parallel()
	s := sandbox(t)
	s.Config("window.panel = false")
	s.Write("tally.toml", string(s.Read("tally.toml"))+"[[windows]]\ntitle = 'First'\n[[windows]]\ntitle = 'Second'\n")
	display := s.Display()
	c := start(t, s, "run", "tally.toml", "--size", "200x100", "--listen", "0")
	first, second := display.Window("First"), display.Window("Second")
	c.do("POST /pause", "")
	c.do("POST /reset", "")
	c.do("PATCH /params", `{"rate": 0.0625}`)
	if now := c.do("POST /step", `{"steps": 1600}`); now.Step != 1600 || now.Probes["mean"] != 100 {
		t.Errorf("got %+v", now)
	}
	harness.Eventually(t, "a white window", func() bool { return second.Pixel(100, 50).R == 255 })

	// The first window's thread draws the pages, also when only the second is left.
	v := c.view("?window=2", 120, 60)
	v.awaitStill(1600)
	first.Close()
	harness.Eventually(t, "the first window to close", func() bool { return !first.Visible() })
	c.do("POST /seek", `{"step": 0}`)
	v.awaitStill(0)
	if shade := v.picture.NRGBAAt(60, 30); shade.R != 0 {
		t.Errorf("the page shows %v at step 0", shade)
	}
	second.Close()
	c.process.Wait().Expect(t, 0, "unsaved work")
}

func TestWithoutOpenGLAllButPicturesWorks(t *testing.T) {
	t.Parallel()
	s := sandbox(t)
	s.Setenv("__EGL_VENDOR_LIBRARY_FILENAMES", s.Path("none.json"))
	c := start(t, s, "serve", "tally.toml")
	if now := c.do("POST /step", `{"steps": 3}`); now.Interop != "none" {
		t.Errorf("got %+v", now)
	}
	c.expectU(3)
	c.refused("GET /picture.png", "", http.StatusConflict, "no OpenGL")
	c.refused("GET /view", "", http.StatusConflict, "no OpenGL")
}

func TestAViewerFollowsAChangeOfSize(t *testing.T) {
	t.Parallel()
	s := sandbox(t)
	s.Config("window.panel = false")
	c := start(t, s, "serve", "tally.toml")
	v := c.view("", 160, 160)
	v.awaitStill(0)
	c.do("PATCH /params", `{"n": 64}`)
	c.do("POST /step", `{"steps": 50}`)
	v.awaitStill(50)
	c.Write("want.png", string(c.get("GET /picture.png?size=160x160", "")))
	// The note of the restart lies over the picture for a while.
	harness.Eventually(t, "the camera to be fitted again", func() bool {
		c.do("POST /seek", `{"step": 49}`)
		v.awaitStill(49)
		c.do("POST /seek", `{"step": 50}`)
		v.awaitStill(50)
		return harness.Same(v.picture, c.Picture("want.png"))
	})
}
