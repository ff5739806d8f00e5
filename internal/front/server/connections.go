package server

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const mostConnections = 128

// limitedListener keeps at most mostConnections open. One that has not shown the token gives way to a new one,
// so that a stranger cannot keep the user out.
type limitedListener struct {
	net.Listener

	mu   sync.Mutex
	open []*connection // The oldest is first.
	// refused counts the connections that are being told that there is no room.
	refused atomic.Int32
}

func (l *limitedListener) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		c := &connection{TCPConn: conn.(*net.TCPConn), listener: l}
		loser := l.add(c)
		if loser != nil {
			l.refuse(loser.TCPConn)
		}
		if loser != c {
			return c, nil
		}
	}
}

// add gives the connection that there is no room for, or nil.
func (l *limitedListener) add(c *connection) (loser *connection) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.open = append(l.open, c)
	if len(l.open) <= mostConnections {
		return nil
	}
	i := slices.IndexFunc(l.open, func(c *connection) bool { return !c.trusted.Load() })
	loser = l.open[i]
	l.open = slices.Delete(l.open, i, i+1)
	return loser
}

// refuse answers with 429. The connection is given up, whatever comes of each call.
func (l *limitedListener) refuse(conn *net.TCPConn) {
	// Bytes that are left unread would reset the connection, and lose the answer. In a flood there is no time to read them.
	lingers := l.refused.Add(1) <= mostConnections
	time.AfterFunc(time.Second, func() { _ = conn.Close() })
	go func() {
		defer l.refused.Add(-1)
		defer conn.Close()
		body := fmt.Sprintf(`{"error":"the server has %d connections already","fix":"Close some, and try again."}`, mostConnections)
		fmt.Fprintf(conn, "HTTP/1.1 429 Too Many Requests\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s", len(body), body)
		if lingers {
			_ = conn.CloseWrite()
			_, _ = io.Copy(io.Discard, conn)
		}
	}()
}

// connection is a client's.
type connection struct {
	*net.TCPConn
	listener *limitedListener
	trusted  atomic.Bool // It has shown the token.
}

// Write gives up on a client that has stopped reading.
func (c *connection) Write(p []byte) (int, error) {
	_ = c.SetWriteDeadline(time.Now().Add(stallTime)) // If this fails, so does the write.
	return c.TCPConn.Write(p)
}

// ReadFrom hides that of the TCP connection, which would get round Write.
func (c *connection) ReadFrom(r io.Reader) (int64, error) { return io.Copy(struct{ io.Writer }{c}, r) }

func (c *connection) Close() error {
	l := c.listener
	l.mu.Lock()
	l.open = slices.DeleteFunc(l.open, func(other *connection) bool { return other == c })
	l.mu.Unlock()
	return c.TCPConn.Close()
}

type connectionKey struct{}

func withConnection(ctx context.Context, c net.Conn) context.Context {
	return context.WithValue(ctx, connectionKey{}, c)
}

func connectionOf(r *http.Request) *connection {
	return r.Context().Value(connectionKey{}).(*connection)
}

// watchedBody is the body of a request. It gives up on a client that has stopped sending, and remembers a failure.
type watchedBody struct {
	body   io.Reader
	conn   *connection
	failed atomic.Bool
	read   atomic.Int64 // So many bytes have arrived.
}

func (b *watchedBody) Read(p []byte) (int, error) {
	// If these fail, so does the read. A deadline that stayed would end a long request whose body has been read.
	_ = b.conn.SetReadDeadline(time.Now().Add(stallTime))
	n, err := b.body.Read(p)
	b.read.Add(int64(n))
	if err != nil && err != io.EOF {
		b.failed.Store(true)
	} else {
		_ = b.conn.SetReadDeadline(time.Time{})
	}
	return n, err
}

// whole reads a short body at once, so that it is passed on with its header and wakes the worker only once. Any other stays a stream.
func (b *watchedBody) whole(length int64) io.ReadCloser {
	if length <= 0 || length > 4<<10 {
		return b
	}
	text, _ := io.ReadAll(b) // A failure is remembered, and a body that is too short fails the request.
	return io.NopCloser(bytes.NewReader(text))
}

// Close leaves the body to the server, since closing it would wait for a read that is under way.
func (b *watchedBody) Close() error { return nil }
