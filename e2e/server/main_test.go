//go:build linux

// Package server tests the HTTP routes and the WebSocket of the real binary.
//
// Every answer that a test gets is held to the OpenAPI description.
package server

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"tandem/e2e/internal/harness"
)

var shared = flag.Bool("shared", false, "serve under a display, and require shared memory")

func TestMain(m *testing.M) { harness.Main(m) }

// forever is a number of steps that no test waits for.
const forever = "2000000000"

var address = regexp.MustCompile(`^http://([^/]+)/#token=(\w+)\n`)

// client talks to one process.
type client struct {
	*harness.Sandbox
	t           testing.TB
	process     *harness.Process
	host, token string
	http        *http.Client
	description *openapi3.T

	mu   sync.Mutex
	used map[string]bool // These operations have had a successful answer.
}

// sandbox has the files of testdata in its working folder.
func sandbox(t testing.TB) *harness.Sandbox {
	s := harness.New(t)
	paths, _ := filepath.Glob("testdata/*")
	for _, path := range paths {
		text, err := os.ReadFile(path)
		must(t, err)
		s.Write(filepath.Base(path), string(text))
	}
	return s
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func serve(t testing.TB, flags ...string) *client {
	return start(t, sandbox(t), append([]string{"serve", "tally.toml"}, flags...)...)
}

func start(t testing.TB, s *harness.Sandbox, args ...string) *client {
	t.Helper()
	if *shared {
		s.Display()
		args = append(args, "--interop", "shared")
	}
	c := &client{Sandbox: s, t: t, process: s.Start(args...), http: &http.Client{Transport: &http.Transport{}}, used: map[string]bool{}}
	t.Cleanup(func() {
		c.http.CloseIdleConnections()
		if !c.process.Exited() { // A process that is killed leaves its temporary folder.
			c.process.Interrupt()
			c.process.Wait()
		}
		if strings.Contains(c.process.Stderr(), c.token) {
			t.Error("the token is in the log")
		}
	})
	harness.Eventually(t, "the address", func() bool { return strings.Contains(c.process.Stdout(), "\n") || c.process.Exited() })
	found := address.FindStringSubmatch(c.process.Stdout())
	if found == nil {
		t.Fatalf("it printed %q, and said:\n%s", c.process.Stdout(), c.process.Stderr())
	}
	c.host, c.token = found[1], found[2]
	description, err := openapi3.NewLoader().LoadFromData(c.send(c.request(context.Background(), "GET /openapi.json", nil)).body)
	must(t, err)
	c.description = description
	return c
}

type answer struct {
	status int
	header http.Header
	body   []byte
	err    error
}

// request takes a route such as "GET /state".
func (c *client) request(ctx context.Context, route string, body io.Reader) *http.Request {
	method, path, _ := strings.Cut(route, " ")
	r, err := http.NewRequestWithContext(ctx, method, "http://"+c.host+"/api/v1"+path, body)
	must(c.t, err)
	r.Header.Set("Authorization", "Bearer "+c.token)
	return r
}

// send may be called by any goroutine.
func (c *client) send(r *http.Request) answer {
	response, err := c.http.Do(r)
	if err != nil {
		return answer{err: err}
	}
	defer response.Body.Close()
	a := answer{status: response.StatusCode, header: response.Header}
	a.body, a.err = io.ReadAll(response.Body)
	if c.description != nil && a.err == nil {
		c.holdToDescription(r, a)
	}
	return a
}

func (c *client) holdToDescription(r *http.Request, a answer) {
	path := strings.TrimPrefix(r.URL.Path, "/api/v1")
	if strings.HasPrefix(path, "/buffers/") {
		path = "/buffers/{name}"
	}
	described := c.description.Components.Responses["Error"]
	if a.status < 400 && path != r.URL.Path {
		item := c.description.Paths.Value(path)
		if item == nil || item.GetOperation(r.Method) == nil || item.GetOperation(r.Method).Responses.Status(a.status) == nil {
			c.t.Errorf("%s %s gave %d, which is not described", r.Method, path, a.status)
			return
		}
		described = item.GetOperation(r.Method).Responses.Status(a.status)
		c.mu.Lock()
		c.used[r.Method+" "+path] = true
		c.mu.Unlock()
	} else if a.status < 400 { // It is a file of the page.
		return
	}
	kind := a.header.Get("Content-Type")
	content := described.Value.Content[kind]
	if content == nil {
		c.t.Errorf("%s %s gave %d as %q, which is not described", r.Method, path, a.status, kind)
		return
	}
	if kind != "application/json" {
		return
	}
	var value any
	if err := json.Unmarshal(a.body, &value); err != nil {
		c.t.Errorf("%s %s: %v", r.Method, path, err)
	} else if err := content.Schema.Value.VisitJSON(value); err != nil {
		c.t.Errorf("%s %s: %v", r.Method, path, err)
	}
}

func (c *client) try(route, body string) answer {
	return c.send(c.request(context.Background(), route, strings.NewReader(body)))
}

// get wants a success.
func (c *client) get(route, body string) []byte {
	c.t.Helper()
	a := c.try(route, body)
	if a.status != http.StatusOK || a.err != nil {
		c.t.Fatalf("%s gave %d, %v: %s", route, a.status, a.err, a.body)
	}
	return a.body
}

type state struct {
	Step, First, Last, End int
	Time                   float64
	Paused, Interrupted    bool
	Params                 map[string]any
	Probes                 map[string]float64
	Problem, Ended         string
	Windows                []string
	Interop                string
	Buffers                map[string]struct {
		DType    any
		Shape    []int
		Writable bool
	}
}

// do is for a route that answers with the state.
func (c *client) do(route, body string) (s state) {
	c.t.Helper()
	must(c.t, json.Unmarshal(c.get(route, body), &s))
	return s
}

func (c *client) state() state {
	c.t.Helper()
	return c.do("GET /state", "")
}

// expect wants a status, and an error that has some words.
func (a answer) expect(t testing.TB, status int, words ...string) {
	t.Helper()
	var e struct{ Error, Fix string }
	_ = json.Unmarshal(a.body, &e) // Then it is empty, and fails below.
	lacks := func(word string) bool { return !strings.Contains(e.Error+"\n"+e.Fix, word) }
	if a.status != status || e.Error == "" || e.Fix == "" || slices.ContainsFunc(words, lacks) {
		t.Errorf("got %d, %v: %s\nwant %d with %q", a.status, a.err, a.body, status, words)
	}
}

func (c *client) refused(route, body string, status int, words ...string) {
	c.t.Helper()
	c.try(route, body).expect(c.t, status, words...)
}

// read gives a buffer.
func (c *client) read(name string) harness.Array {
	c.t.Helper()
	c.Write("read.npy", string(c.get("GET /buffers/"+name, "")))
	return c.Array("read.npy")
}

// npy is the file of an array, as a body.
func (c *client) npy(kind, shape string, values any) string {
	c.WriteTyped("sent.npy", kind, shape, values)
	return string(c.Read("sent.npy"))
}

// expectU wants every element of u to have a value.
func (c *client) expectU(want float64) {
	c.t.Helper()
	if got := c.read("u").Values; slices.Min(got) != want || slices.Max(got) != want {
		c.t.Errorf("u is from %v to %v, want %v", slices.Min(got), slices.Max(got), want)
	}
}

// stepInBackground sends a request for steps, and gives its answer when that comes.
func (c *client) stepInBackground(ctx context.Context, body string) <-chan answer {
	answers, r := make(chan answer, 1), c.request(ctx, "POST /step", strings.NewReader(body))
	go func() { answers <- c.send(r) }()
	return answers
}

// awaitSteps waits until the run has passed a step.
func (c *client) awaitSteps(step int) {
	c.t.Helper()
	harness.Eventually(c.t, "steps", func() bool { return c.state().Step > step })
}

// awaitEvent gives the text of the first event of a kind after an ID, and its own ID.
func (c *client) awaitEvent(kind string, after int) (text string, id int) {
	c.t.Helper()
	harness.Eventually(c.t, "the event "+kind, func() bool {
		var all struct {
			Events []struct {
				ID         int
				Kind, Text string
			}
		}
		must(c.t, json.Unmarshal(c.get(fmt.Sprint("GET /events?wait=1&after=", after), ""), &all))
		for _, e := range all.Events {
			after = e.ID
			if e.Kind == kind {
				text, id = e.Text, e.ID
				return true
			}
		}
		return false
	})
	return text, id
}

// editKernel changes text in the kernels' file.
func (c *client) editKernel(old, with string) {
	c.t.Helper()
	const name = "tally.cl"
	text := string(c.Read(name))
	if !strings.Contains(text, old) {
		c.t.Fatalf("%s has no %q", name, old)
	}
	c.Write(name, strings.Replace(text, old, with, 1))
}
