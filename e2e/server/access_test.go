//go:build linux

package server

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	"tandem/e2e/internal/harness"
)

// dial opens a connection for a test that writes its own requests.
func (c *client) dial() net.Conn {
	conn, err := net.Dial("tcp", c.host)
	must(c.t, err)
	c.t.Cleanup(func() { _ = conn.Close() })
	return conn
}

// begin sends the header of a request that claims a body of some length.
func (c *client) begin(conn net.Conn, method, path string, length int) {
	_, err := fmt.Fprintf(conn, "%s /api/v1%s HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n", method, path, c.host, c.token, length)
	must(c.t, err)
}

func (c *client) answerOn(conn net.Conn) answer {
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		return answer{err: err}
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return answer{status: response.StatusCode, body: body, err: err}
}

// abandonUpload sends half of a body, and goes away.
func (c *client) abandonUpload(path, body string) {
	conn := c.dial()
	c.begin(conn, "PUT", path, len(body))
	_, err := io.WriteString(conn, body[:len(body)/2])
	must(c.t, err)
	must(c.t, conn.Close())
}

func TestOnlyTheTokenAndThePagesOwnSiteGetIn(t *testing.T) {
	t.Parallel()
	c := serve(t)
	if !strings.HasPrefix(c.host, "127.0.0.1:") || len(c.token) < 26 || strings.Contains(c.process.Stderr(), "warning") {
		t.Errorf("it listens at %s, with a token of %d letters, and says:\n%s", c.host, len(c.token), c.process.Stderr())
	}
	socket := map[string]string{"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13", "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ=="}
	for _, stranger := range []struct {
		header, value string
		status        int
	}{
		{"Authorization", "", 401},
		{"Authorization", "Bearer " + c.token[1:], 401},
		{"Authorization", "Bearer " + strings.ToLower(c.token), 401},
		{"Authorization", "Basic " + c.token, 401},
		{"Host", "elsewhere.example", 403},
		{"Host", "localhost.elsewhere.example", 403},
		{"Host", "192.0.2.1", 403},
		{"Origin", "http://elsewhere.example", 403},
		{"Origin", "http://127.0.0.1:1", 403},
		{"Origin", "null", 403},
	} {
		for _, route := range []string{"POST /play", "GET /log", "GET /events", "GET /openapi.json", "GET /view", "GET /state?token=" + c.token} {
			r := c.request(t.Context(), route, nil)
			for name, value := range socket {
				if route == "GET /view" {
					r.Header.Set(name, value)
				}
			}
			r.Header.Set(stranger.header, stranger.value)
			r.Host = r.Header.Get("Host")
			a := c.send(r)
			a.expect(t, stranger.status)
			if strings.Contains(string(a.body), c.token) || a.header.Get("Access-Control-Allow-Origin") != "" {
				t.Errorf("%s gave away %s", route, a.body)
			}
		}
	}
	if !c.state().Paused {
		t.Error("a stranger has started the run")
	}

	tunnel := c.request(t.Context(), "GET /state", nil)
	tunnel.Host = "localhost:8080"
	tunnel.Header.Set("Origin", "http://localhost:8080")
	page := c.request(t.Context(), "GET /", nil)
	page.URL.Path = "/"
	page.Header.Del("Authorization")
	for _, r := range []*http.Request{tunnel, page} {
		if a := c.send(r); a.status != http.StatusOK || strings.Contains(string(a.body), c.token) {
			t.Errorf("%s gave %d: %s", r.URL, a.status, a.body)
		}
	}
	page.URL.Path = "/../tally.toml"
	c.send(page).expect(t, http.StatusNotFound)
	if other := start(t, c.Sandbox, "serve", "tally.toml"); other.token == c.token {
		t.Error("two servers have one token")
	}
}

func TestABodyPastItsLimitIsRefusedUnread(t *testing.T) {
	t.Parallel()
	c := serve(t)
	for route, status := range map[string]int{"PUT /buffers/u": 413, "PATCH /params": 413, "PUT /buffers/v": 404} {
		method, path, _ := strings.Cut(route, " ")
		conn := c.dial()
		c.begin(conn, method, path, 1<<40)
		c.answerOn(conn).expect(t, status)
	}
	endless := c.request(t.Context(), "PATCH /params", io.MultiReader(strings.NewReader(strings.Repeat(" ", 1<<20+1))))
	c.send(endless).expect(t, http.StatusRequestEntityTooLarge)
	conn := c.dial()
	fmt.Fprintf(conn, "GET / HTTP/1.1\r\nHost: localhost\r\nPadding: %s\r\n\r\n", strings.Repeat("x", 17<<10))
	if a := c.answerOn(conn); a.status != http.StatusRequestHeaderFieldsTooLarge {
		t.Errorf("a long header gave %d, %v", a.status, a.err)
	}
	c.expectU(0)
}

func TestConnectionsAreLimitedAndStrangersGiveWay(t *testing.T) {
	t.Parallel()
	c := serve(t)
	const most = 128
	for range 2 * most {
		c.dial()
	}
	// The client holds one connection already.
	var users []net.Conn
	for range most - 1 {
		conn := c.dial()
		c.begin(conn, "GET", "/log", 0)
		if a := c.answerOn(conn); a.status != http.StatusOK {
			t.Fatalf("connection %d with the token got %d, %v", len(users)+2, a.status, a.err)
		}
		users = append(users, conn)
	}
	c.answerOn(c.dial()).expect(t, http.StatusTooManyRequests, "128")
	must(t, users[0].Close())
	harness.Eventually(t, "room", func() bool {
		conn := c.dial()
		c.begin(conn, "GET", "/state", 0)
		return c.answerOn(conn).status == http.StatusOK
	})
}

func TestAddressesAreChecked(t *testing.T) {
	t.Parallel()
	c := serve(t, "--listen", ":0")
	if !strings.HasPrefix(c.host, "127.0.0.1:") {
		t.Errorf("with no host named, it listens at %s", c.host)
	}
	c.Run("serve", "tally.toml", "--listen", c.host).Expect(t, 3, "cannot listen", "another port")
	c.Run("serve", "tally.toml", "--listen", "80a").Expect(t, 2, "not an address")
	c.Run("render", "tally.toml", "--probes", "/dev/stdout", "--listen", "0").Expect(t, 2, "has the server's address")
	c.Run("run", "tally.toml", "life", "--listen", "0").Expect(t, 2, "one scene")
	if r := c.Run("serve", "tally.toml", "--set", "n=-1"); r.Code != 2 || r.Stdout != "" {
		t.Errorf("a scene with an error gave %+v", r)
	}
}
