package server

import (
	"context"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"strconv"
	"sync"
	"sync/atomic"

	"tandem/internal/fault"
	"tandem/internal/front/server/wire"
)

// state says whether there is a worker to pass a request to.
type state int

const (
	starting state = iota
	serving
	crashed
	ended
)

// phase is a span of time in one state. It never changes.
type phase struct {
	state state
	cause error         // This is why the worker has crashed or ended.
	over  chan struct{} // It is closed when the next phase begins.
}

// worker passes requests to whichever process has the run.
type worker struct {
	transport *http.Transport
	buffers   bufferPool
	requests  atomic.Int64

	mu    sync.Mutex
	phase *phase
}

func newWorker(folder string) *worker {
	dial := func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", wire.SocketIn(folder))
	}
	return &worker{
		transport: &http.Transport{DialContext: dial, MaxIdleConnsPerHost: 16, DisableCompression: true, WriteBufferSize: bufferBytes},
		phase:     &phase{over: make(chan struct{})},
	}
}

func (w *worker) present() *phase {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.phase
}

func (w *worker) enter(state state, cause error) *phase {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.enterLocked(state, cause)
}

func (w *worker) enterLocked(state state, cause error) *phase {
	w.transport.CloseIdleConnections()
	close(w.phase.over)
	w.phase = &phase{state: state, cause: cause, over: make(chan struct{})}
	return w.phase
}

// restart ends a phase after a crash, unless something else has already.
func (w *worker) restart(from *phase) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.phase == from {
		w.enterLocked(starting, nil)
	}
}

func (w *worker) end(cause error) { w.enter(ended, cause) }

// ServeHTTP waits while a worker starts. A reset or a reload after a crash starts one, once.
func (w *worker) ServeHTTP(out http.ResponseWriter, r *http.Request) {
	r.Header.Set(wire.SerialHeader, strconv.FormatInt(w.requests.Add(1), 10))
	p := w.present()
	if p.state == crashed && r.Method == http.MethodPost && (r.URL.Path == wire.Prefix+"/reset" || r.URL.Path == wire.Prefix+"/reload") {
		w.restart(p)
		p = w.present()
	}
	for p.state == starting {
		if !p.await(r) {
			return
		}
		p = w.present()
	}
	if p.state == serving {
		w.pass(out, r, p)
		return
	}
	if r.ContentLength != 0 { // A client may not read the answer until it has sent all of an array.
		_, _ = io.CopyN(io.Discard, &watchedBody{body: r.Body, conn: connectionOf(r)}, 1<<32)
	}
	p.explain(out)
}

// await reports false if the client has gone before the phase is over.
func (p *phase) await(r *http.Request) (over bool) {
	select {
	case <-p.over:
		return true
	case <-r.Context().Done():
		return false
	}
}

func (p *phase) explain(out http.ResponseWriter) {
	switch p.state {
	case crashed:
		again := fault.Failedf("").Try("A reset, a reload, or saving one of the scene's files starts the run again.")
		wire.WriteError(out, wire.WithStatus(http.StatusInternalServerError, errors.Join(p.cause, again)))
	case ended:
		wire.WriteError(out, wire.WithStatus(http.StatusServiceUnavailable, p.cause))
	default:
		wire.WriteError(out, wire.Refuse(http.StatusServiceUnavailable, "Look at its state, and try again.", "the run has been started again during the request"))
	}
}

var errWorkerEnding = errors.New("the worker is ending")

// pass streams a request to the worker, and its answer back. If the worker dies on it, the answer is the supervisor's account of that.
func (w *worker) pass(out http.ResponseWriter, r *http.Request, p *phase) {
	body := &watchedBody{body: r.Body, conn: connectionOf(r)}
	sent := body.whole(r.ContentLength)
	proxy := httputil.ReverseProxy{
		Transport: w.transport, BufferPool: &w.buffers, ErrorLog: log.New(io.Discard, "", 0),
		Rewrite: func(request *httputil.ProxyRequest) {
			request.Out.URL.Scheme, request.Out.URL.Host = "http", "worker"
			request.Out.Header.Del("Expect") // The first read of the body answers it.
			if request.Out.Body != nil {
				request.Out.Body = sent
			}
		},
		ModifyResponse: func(answer *http.Response) error {
			switch status := answer.StatusCode; {
			case status == http.StatusServiceUnavailable:
				return errWorkerEnding
			case status >= http.StatusOK && body.read.Load() != r.ContentLength:
				answer.Header.Set("Connection", "close") // Otherwise the answer would wait for the rest of the request's body.
			}
			return nil
		},
		ErrorHandler: func(out http.ResponseWriter, _ *http.Request, err error) {
			out.Header().Set("Connection", "close")
			switch {
			case body.failed.Load():
				wire.WriteError(out, wire.Refuse(http.StatusRequestTimeout, "Nothing has been changed. Send it again.", "the request's body has stopped before its end"))
			case r.Context().Err() != nil:
			case !errors.Is(err, errWorkerEnding) && w.answers(r.Context()):
				wire.WriteError(out, wire.Refuse(http.StatusBadRequest, "Hold it to the limits and the routes of the manual.", "the run has refused the request before its end"))
			case p.await(r):
				w.present().explain(out)
			}
		},
	}
	proxy.ServeHTTP(out, r)
}

// answers reports whether the worker is alive.
func (w *worker) answers(ctx context.Context) bool {
	request, _ := http.NewRequestWithContext(ctx, http.MethodHead, "http://worker/", nil) // The URL is sound.
	answer, err := w.transport.RoundTrip(request)
	if err == nil {
		_ = answer.Body.Close() // It is empty.
	}
	return err == nil
}

// bufferBytes is large enough that system calls cost an array little.
const bufferBytes = 256 << 10

type bufferPool struct{ pool sync.Pool }

func (p *bufferPool) Get() []byte {
	if b, found := p.pool.Get().(*[bufferBytes]byte); found {
		return b[:]
	}
	return make([]byte, bufferBytes)
}

func (p *bufferPool) Put(b []byte) { p.pool.Put((*[bufferBytes]byte)(b)) }
