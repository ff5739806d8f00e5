// Package stream carries a window that is drawn offscreen to a viewer over a WebSocket, and the viewer's input back.
// docs/server.md describes the messages.
package stream

import (
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"image"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"
)

// Input is a message from a viewer. Which fields it has depends on its type.
type Input struct {
	Type string

	Width, Height int
	Density       float64
	X, Y, Notches float64
	Button        int
	Key, Text     string

	Down, Double, Repeat, Shift, Control, Alt bool
}

// Notice is a text message for a viewer.
type Notice struct {
	Type string `json:"type"`
	Text string `json:"text,omitempty"`
	On   *bool  `json:"on,omitempty"`
}

const (
	mostMessageBytes = 1 << 20
	// mostUnanswered frames are on their way at once. So one is encoded while the last is shown, and none waits in a queue.
	mostUnanswered = 2
	beatInterval   = 2 * time.Second
	// silenceTime is how long a viewer may take to answer a ping.
	silenceTime = 30 * time.Second
)

// Viewer is one client's socket. None of its methods but Serve waits for the client, and any thread may call them.
type Viewer struct {
	Window int    // It wants this one of the scene's windows, counted from 0.
	Name   string // It has chosen this itself.

	conn   *websocket.Conn
	ctx    context.Context
	cancel context.CancelFunc
	wake   func()

	inputs    chan Input
	frames    chan frame
	notices   chan Notice
	downloads chan download

	mu         sync.Mutex
	reserved   int       // So many frames are being drawn, or wait to be sent.
	unanswered int       // So many have been sent, and not answered.
	sharpenAt  time.Time // It is zero while the viewer has the last picture exactly.
}

// Accept answers a request for a WebSocket. If that fails, it has answered with the error, and gives nil.
// Wake is called whenever the viewer has input, has room for a frame, or has gone. The caller calls Serve.
func Accept(w http.ResponseWriter, r *http.Request, wake func()) *Viewer {
	// The server has checked the origin, against the host that the client has named.
	conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{Subprotocols: []string{"tandem"}, InsecureSkipVerify: true})
	if err != nil {
		return nil
	}
	conn.SetReadLimit(mostMessageBytes)
	v := &Viewer{
		conn: conn, wake: wake, inputs: make(chan Input, 256), frames: make(chan frame, mostUnanswered),
		notices: make(chan Notice, 64), downloads: make(chan download, 4),
	}
	v.ctx, v.cancel = context.WithCancel(context.Background())
	return v
}

// Serve carries the messages until the viewer has gone, or has been closed.
func (v *Viewer) Serve() {
	var threads sync.WaitGroup
	for _, work := range []func() error{v.read, v.write, v.ping} {
		threads.Go(func() {
			_ = work() // However the socket has ended, the viewer can only come again.
			v.Close()
		})
	}
	threads.Wait()
	_ = v.conn.CloseNow() // It may be closed already.
}

// Close ends the socket.
func (v *Viewer) Close() {
	v.cancel()
	v.wake()
}

// End is Close after the viewer has been told that the run has ended, if it still reads.
func (v *Viewer) End(text string) {
	v.Tell(Notice{Type: endType, Text: text})
	time.AfterFunc(time.Second, v.Close)
}

const endType = "end"

// Gone reports whether the socket has ended.
func (v *Viewer) Gone() bool { return v.ctx.Err() != nil }

// Inputs gives those that have come since the last call.
func (v *Viewer) Inputs() (all []Input) {
	for range len(v.inputs) {
		all = append(all, <-v.inputs)
	}
	return all
}

// Reserve takes the room for one frame, and reports false if the viewer has none. The caller calls Show or ShowSame.
func (v *Viewer) Reserve() bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.reserved+v.unanswered >= mostUnanswered {
		return false
	}
	v.reserved++
	return true
}

func (v *Viewer) count(reserved, unanswered int) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.reserved += reserved
	v.unanswered = max(0, v.unanswered+unanswered)
}

// Show sends a picture for which room has been reserved, and takes it over.
func (v *Viewer) Show(picture *image.RGBA, step int) { v.frames <- frame{picture, step} }

// ShowSame is Show for when there is nothing new. It sharpens the last picture if it is time for that.
// Otherwise it gives the room back, and says when it will be, or gives the zero time.
func (v *Viewer) ShowSame() (again time.Time) {
	v.mu.Lock()
	due := v.sharpenAt
	isDue := !due.IsZero() && !time.Now().Before(due)
	if isDue {
		v.sharpenAt = time.Time{}
	}
	v.mu.Unlock()
	if !isDue {
		v.count(-1, 0)
		return due
	}
	v.frames <- frame{}
	return time.Time{}
}

// Tell sends a notice. A viewer that has left so many unread that there is no room is closed.
func (v *Viewer) Tell(n Notice) {
	select {
	case v.notices <- n:
	default:
		v.Close()
	}
}

func (v *Viewer) read() error {
	for {
		_, text, err := v.conn.Read(v.ctx)
		if err != nil {
			return err
		}
		var in Input
		if err := json.Unmarshal(text, &in); err != nil {
			return v.conn.Close(websocket.StatusInvalidFramePayloadData, "a message is not the JSON that the manual describes")
		}
		if in.Type == "shown" {
			v.count(0, -1)
			v.wake()
			continue
		}
		select {
		case v.inputs <- in:
			v.wake()
		case <-v.ctx.Done():
			return v.ctx.Err()
		}
	}
}

// ping finds a viewer that has gone without a word, so that it does not keep its place and its memory.
func (v *Viewer) ping() error {
	for {
		select {
		case <-time.After(silenceTime / 3):
		case <-v.ctx.Done():
			return v.ctx.Err()
		}
		ctx, cancel := context.WithTimeout(v.ctx, silenceTime)
		err := v.conn.Ping(ctx)
		cancel()
		if err != nil {
			return err
		}
	}
}

// write is the only thread that sends messages.
func (v *Viewer) write() error {
	var shown screen
	beat := time.NewTicker(beatInterval)
	defer beat.Stop()
	for {
		var err error
		select {
		case f := <-v.frames:
			err = v.writeFrame(&shown, cmp.Or(f, shown.frame))
		case n := <-v.notices:
			err = v.writeNotice(n)
			if err == nil && n.Type == endType {
				return v.conn.Close(websocket.StatusGoingAway, "")
			}
		case d := <-v.downloads:
			err = v.writeDownload(d)
		case <-beat.C:
			err = v.writeNotice(Notice{Type: "beat"})
		case <-v.ctx.Done():
			err = v.ctx.Err()
		}
		if err != nil {
			return err
		}
	}
}

// writeFrame uses the room that has been reserved.
func (v *Viewer) writeFrame(shown *screen, f frame) error {
	header, parts, isNews := shown.update(f, time.Now())
	v.mu.Lock()
	v.sharpenAt = shown.nextSharpening()
	v.mu.Unlock()
	defer v.wake()
	if !isNews {
		v.count(-1, 0)
		return nil
	}
	v.count(-1, 1)
	return v.writeBinary(header, parts...)
}

func (v *Viewer) writeNotice(n Notice) error {
	text, _ := json.Marshal(n) // Plain data always encodes.
	return v.conn.Write(v.ctx, websocket.MessageText, text)
}

func (v *Viewer) writeBinary(header any, data ...[]byte) error {
	text, _ := json.Marshal(header) // Plain data always encodes.
	message := append(binary.LittleEndian.AppendUint32(nil, uint32(len(text))), text...)
	for _, part := range data {
		message = append(message, part...)
	}
	return v.conn.Write(v.ctx, websocket.MessageBinary, message)
}
