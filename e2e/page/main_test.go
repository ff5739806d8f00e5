//go:build linux

// Package page works the browser's page in a real Chromium, against tandem serve. It finds the streamed panel's
// controls by their names, and judges by the run's state and by the pixels on the browser's screen.
package page

import (
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"

	"tandem/e2e/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// server is a tandem serve, in a folder with the files of testdata.
type server struct {
	*harness.Sandbox
	t        *testing.T
	process  *harness.Process
	host     string // It includes the port.
	token    string
	controls string // Each viewer's controls are listed in this folder.
}

func newServer(t *testing.T) *server {
	t.Parallel()
	s := &server{Sandbox: harness.New(t), t: t, controls: t.TempDir()}
	s.Software()
	s.Config("window.samples = 1\n")
	s.Setenv("TANDEM_CONTROLS", s.controls)
	s.check(os.CopyFS(s.Path("."), os.DirFS("testdata")))
	return s
}

func serve(t *testing.T, scene string) *server {
	t.Helper()
	s := newServer(t)
	s.start(scene)
	return s
}

// start waits for the address, and until the run answers.
func (s *server) start(args ...string) {
	s.t.Helper()
	s.process = s.Start(append([]string{"serve"}, args...)...)
	s.await("the address", func() bool { return strings.Contains(s.process.Stdout(), "\n") || s.process.Exited() })
	line, _, _ := strings.Cut(s.process.Stdout(), "\n")
	address, err := url.Parse(line)
	if err != nil || !strings.HasPrefix(address.Fragment, "token=") {
		s.t.Fatalf("the first line is %q", line)
	}
	s.host = address.Host
	s.token = strings.TrimPrefix(address.Fragment, "token=")
	s.state()
}

// address is the one that Tandem has printed.
func (s *server) address() string { return "http://" + s.host + "/#token=" + s.token }

func (s *server) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *server) await(what string, cond func() bool) {
	s.t.Helper()
	harness.Eventually(s.t, what, cond)
}

// request asks as a script does, and gives the answer's status and body.
func (s *server) request(method, route, body string) (int, []byte) {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), method, "http://"+s.host+"/api/v1/"+route, strings.NewReader(body))
	s.check(err)
	request.Header.Set("Authorization", "Bearer "+s.token)
	response, err := http.DefaultClient.Do(request)
	s.check(err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	s.check(err)
	return response.StatusCode, answer
}

// must is for a request that has to succeed.
func (s *server) must(method, route, body string) []byte {
	s.t.Helper()
	status, answer := s.request(method, route, body)
	if status != http.StatusOK {
		s.t.Fatalf("%s %s: %d %s", method, route, status, answer)
	}
	return answer
}

// state has the keys that the tests look at. All params of their scenes are numbers.
type state struct {
	Step, Last     int
	Paused         bool
	Params, Probes map[string]float64
}

func (s *server) state() (now state) {
	s.t.Helper()
	s.check(json.Unmarshal(s.must("GET", "state", ""), &now))
	return now
}

func (s *server) awaitParam(name string, value float64) {
	s.t.Helper()
	s.await("a new "+name, func() bool { return s.state().Params[name] == value })
}

// inkedCells are the columns of the pad's paper that have ink, by their rows.
func (s *server) inkedCells() map[int][]int {
	s.t.Helper()
	const side = 20
	file := s.Write(s.t.TempDir()+"/paper.npy", string(s.must("GET", "buffers/paper", "")))
	rows := map[int][]int{}
	for i, value := range s.Array(file).Values {
		if value != 0 {
			rows[i/side] = append(rows[i/side], i%side)
		}
	}
	return rows
}
