//go:build linux

package server

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"tandem/e2e/internal/harness"
)

func TestEveryDescribedRouteWorks(t *testing.T) {
	t.Parallel()
	c := serve(t)
	must(t, c.description.Validate(t.Context()))
	s := c.state()
	params := map[string]any{
		"dt": 0.5, "seed": 0.0, "steps_per_frame": 4.0, "n": 8.0, "rate": 1.0, "wind": []any{1.0, 2.0, 3.0}, "loud": false, "tint": "#ff8000",
		"poison": -1.0, "crash": -1.0, "stillborn": 0.0,
	}
	if s.Step != 0 || !s.Paused || !reflect.DeepEqual(s.Params, params) || !slices.Equal(s.Buffers["u"].Shape, []int{4, 8}) || s.Buffers["doubled"].Writable {
		t.Errorf("it starts as %+v", s)
	}
	c.do("POST /step", `{"steps": 10}`)
	c.do("PATCH /params", `{"rate": 3, "loud": true}`)
	if s := c.do("POST /step", `{"steps": 5}`); s.Step != 15 || s.Time != 7.5 || s.Probes["mean"] != 25 || s.Interrupted {
		t.Errorf("after 10 steps of 1 and 5 of 3, it is %+v", s)
	}
	if got := c.read("doubled"); got.Shape != "4, 8" || got.Values[31] != 50 {
		t.Errorf("the derived buffer is %v", got)
	}
	harness.Eventually(t, "the kernel's line", func() bool { return bytes.Contains(c.get("GET /log", ""), []byte("hello from step 15")) })
	c.do("PATCH /params", `{"loud": false}`)

	// A checkpoint goes on, and is drawn, as the served run is.
	c.Write("sent.checkpoint", string(c.get("GET /checkpoint", "")))
	for _, name := range []string{"picture.png", "picture.svg", "picture.pdf"} {
		c.MustRun("render", "tally.toml", "--resume", "sent.checkpoint", "--size", "96x64", "--scale", "2", "-o", name)
		if !bytes.Equal(c.get("GET /"+name+"?size=96x64&scale=2", ""), c.Read(name)) {
			t.Errorf("%s is not what render draws", name)
		}
	}
	var written struct{ Path string }
	must(t, json.Unmarshal(c.get("POST /checkpoint", ""), &written))
	if !bytes.Equal(c.Read(written.Path), c.Read("sent.checkpoint")) {
		t.Error("the two checkpoints of one state differ")
	}

	c.do("PUT /buffers/u", c.npy("f4", "4, 8", slices.Repeat([]float32{100}, 32)))
	c.do("POST /step", `{"steps": 1}`)
	for step, want := range map[int]float64{7: 7, 12: 16, 15: 100, 16: 103} {
		if s := c.do("POST /seek", fmt.Sprintf(`{"step": %d}`, step)); s.Step != step || s.Probes["mean"] != want {
			t.Errorf("step %d came back as %+v", step, s)
		}
	}
	c.get("GET /probes", "")
	c.do("POST /play", "")
	c.awaitSteps(30)
	c.awaitEvent("playing", 0)
	if s := c.do("POST /pause", ""); !s.Paused {
		t.Error("it has not paused")
	}
	if s := c.do("POST /reset", ""); s.Step != 0 || !s.Paused || s.Params["rate"] != 3.0 {
		t.Errorf("a reset gave %+v", s)
	}
	c.do("POST /reload", "")
	c.get("GET /openapi.json", "")
	c.view("", 64, 64).next()
	c.used["GET /view"] = true
	for path, item := range c.description.Paths.Map() {
		for method := range item.Operations() {
			if !c.used[method+" "+path] {
				t.Errorf("%s %s is described, and has not been tried", method, path)
			}
		}
	}
}

func TestBadRequestsChangeNothing(t *testing.T) {
	t.Parallel()
	c := serve(t)
	c.do("POST /step", `{"steps": 3}`)
	before := c.get("GET /state", "")
	whole := c.npy("f4", "4, 8", make([]float32, 32))
	for _, bad := range []struct {
		route, body string
		status      int
		word        string
	}{
		{"PATCH /params", `{"rate": 2, "rtae": 2}`, 400, `Did you mean "rate"`},
		{"PATCH /params", `{"rate": 2, "n": -1}`, 400, "tally.toml"},
		{"PATCH /params", `{"rate": 2, "wind": [1, 2]}`, 400, "wind takes 3 numbers"},
		{"PATCH /params", `{"rate": 2, "wind": "1"}`, 400, "wind takes 3 numbers"},
		{"PATCH /params", `{"rate": "nonsense"}`, 400, "nonsense"},
		{"PATCH /params", `{"rate": "1\n[buffers.x]"}`, 400, ""},
		{"PATCH /params", `{"rate": {"value": 2}}`, 400, "none that a param can have"},
		{"PATCH /params", `{"rate": null}`, 400, "none that a param can have"},
		{"PATCH /params", `{"rate": 1e999}`, 400, "none that a param can have"},
		{"PATCH /params", `[1]`, 400, "no object"},
		{"PATCH /params", `{"rate": 2} {}`, 400, "more follows"},
		{"PATCH /params", `{"rate": "` + strings.Repeat("1", 1<<20) + `"}`, 413, "too large"},
		{"POST /step", `{"step": 3}`, 400, `unknown field "step"`},
		{"POST /step", `{"steps": -1}`, 400, "seek"},
		{"POST /step", `{"steps": 1.5}`, 400, "1.5"},
		{"POST /step", `{"until": "maen > 3"}`, 400, `"mean"`},
		{"POST /step", ``, 400, "object"},
		{"POST /seek", `{"step": 4}`, 400, "from 0 to 3"},
		{"POST /seek", `{}`, 400, "missing"},
		{"POST /checkpoint", `{"path": "named.checkpoint"}`, 400, "the server chooses"},
		{"GET /buffers/v", "", 404, "unknown buffer"},
		{"GET /buffers/..%2Ftally.toml", "", 404, "unknown buffer"},
		{"PUT /buffers/v", whole, 404, "unknown buffer"},
		{"PUT /buffers/doubled", whole, 400, "would not last"},
		{"PUT /buffers/u", whole[:len(whole)-1], 400, "ends too soon"},
		{"PUT /buffers/u", whole[:20], 400, "ends too soon"},
		{"PUT /buffers/u", whole + "more", 400, "more bytes follow"},
		{"PUT /buffers/u", "1,2,3,4,5,6,7,8,9", 400, "not a NumPy file"},
		{"PUT /buffers/u", c.npy("f8", "4, 8", make([]float64, 32)), 400, "astype('<f4')"},
		{"PUT /buffers/u", c.npy("i4", "4, 8", make([]int32, 32)), 400, "astype('<f4')"},
		{"PUT /buffers/u", strings.Replace(whole, "<f4", ">f4", 1), 400, "astype('<f4')"},
		{"PUT /buffers/u", c.npy("f4", "8, 4", make([]float32, 32)), 400, "(4, 8)"},
		{"GET /picture.png?size=big", "", 400, "640x480"},
		{"GET /picture.png?size=9000x10", "", 413, "8192"},
		{"GET /picture.png?size=8000x8000", "", 413, "in all"},
		{"GET /picture.png?window=2", "", 400, "1 window"},
		{"GET /picture.png?path=named.png", "", 400, "unknown parameter"},
		{"GET /events?wait=600", "", 400, "60"},
		{"GET /view", "", 400, "WebSocket"},
		{"GET /step", "", 405, "POST"},
		{"DELETE /log", "", 405, "GET"},
		{"GET /nothing", "", 404, "openapi.json"},
	} {
		c.refused(bad.route, bad.body, bad.status, bad.word)
		if after := c.get("GET /state", ""); !bytes.Equal(before, after) {
			t.Fatalf("%s with %.60q has changed\n%s to\n%s", bad.route, bad.body, before, after)
		}
	}
	c.expectU(3)
}

func TestParamsComeBackAsTheyWereSent(t *testing.T) {
	t.Parallel()
	c := serve(t)
	got := string(c.get("PATCH /params", `{"rate": 2, "wind": [0, 0.1, "1 / 4"], "tint": "#102030", "seed": 9007199254740993, "dt": 1e-7}`))
	for _, want := range []string{`"rate":2.0`, `"wind":[0.0,0.1,0.25]`, `"tint":"#102030"`, `"seed":9007199254740993`, `"dt":1e-07`} {
		if !strings.Contains(got, want) {
			t.Errorf("there is no %s in %s", want, got)
		}
	}
	if got := string(c.get("PATCH /params", `{"rate": true, "loud": 0, "wind": ["1", "2", "3"]}`)); !strings.Contains(got, `"rate":1.0`) || !strings.Contains(got, `[1.0,2.0,3.0]`) || !strings.Contains(got, `"loud":false`) {
		t.Errorf("a param has changed its kind in %s", got)
	}
	c.do("POST /step", `{"steps": 2}`)
	if s := c.do("PATCH /params", `{"n": 16}`); s.Step != 0 || !s.Paused || !slices.Equal(s.Buffers["u"].Shape, []int{8, 16}) {
		t.Errorf("another size gave %+v", s)
	}

	c.Write("line.toml", "params.n = 2\nbuffers.u = { type = 'float', size = 'n' }\n")
	c.WriteArray("line.npy", "3,", 1, 2, 3)
	start(t, c.Sandbox, "serve", "line.toml", "--load", "u=line.npy").refused("PATCH /params", `{"n": 5}`, http.StatusBadRequest, "n is 3", "loaded into u")
}

func TestNoParamDropsAnArrayThatHasJustBeenWritten(t *testing.T) {
	t.Parallel()
	c := serve(t)
	c.do("PUT /buffers/u", c.npy("f4", "4, 8", slices.Repeat([]float32{7}, 32)))
	refusesRestarts := func() {
		t.Helper()
		for _, change := range []string{`{"n": 16, "rate": 5}`, `{"stillborn": 2}`} { // One is a size, and the start reads the other.
			c.refused("PATCH /params", change, http.StatusConflict, "has just been written", "reset the run")
		}
		c.expectU(7)
	}
	refusesRestarts()
	c.do("POST /step", `{"steps": 2}`)
	c.expectU(9)
	c.do("POST /seek", `{"step": 0}`)
	refusesRestarts()
	c.do("PATCH /params", `{"rate": 3}`)
	c.do("POST /step", `{"steps": 1}`)
	c.expectU(10)

	c.do("POST /seek", `{"step": 0}`)
	c.do("POST /reset", "")
	if s := c.do("PATCH /params", `{"n": 16}`); !slices.Equal(s.Buffers["u"].Shape, []int{8, 16}) {
		t.Errorf("after a reset, another size gave %+v", s)
	}
}

type history struct {
	Step   []int
	Time   []float64
	Probes map[string][]float64
}

func (c *client) history() (h history) {
	must(c.t, json.Unmarshal(c.get("GET /probes", ""), &h))
	return h
}

func TestTheProbesHistoryFollowsTheTimeline(t *testing.T) {
	t.Parallel()
	c := serve(t)
	expect := func(steps []int, means ...float64) {
		t.Helper()
		if h := c.history(); !slices.Equal(h.Step, steps) || !slices.Equal(h.Probes["mean"], means) || h.Time[len(steps)-1] != float64(steps[len(steps)-1])/2 {
			t.Errorf("got %+v, want %v at %v", h, means, steps)
		}
	}
	c.do("PUT /buffers/u", c.npy("f4", "4, 8", slices.Repeat([]float32{10}, 32)))
	c.do("POST /step", `{"steps": 10}`)
	expect([]int{0, 4, 8, 10}, 10, 14, 18, 20)
	c.do("POST /seek", `{"step": 5}`)
	expect([]int{0, 4, 5}, 10, 14, 15)
	c.do("POST /seek", `{"step": 9}`)
	expect([]int{0, 4, 8, 9}, 10, 14, 18, 19)
	c.do("POST /seek", `{"step": 5}`)
	c.do("PATCH /params", `{"rate": 2}`)
	c.do("POST /step", `{"steps": 5, "every": 0}`)
	c.do("POST /step", `{"steps": 2, "every": 1}`)
	expect([]int{0, 4, 10, 11, 12}, 10, 14, 25, 27, 29)
	c.do("POST /reset", "")
	c.do("POST /step", `{"steps": 4096}`)
	if h := c.history(); len(h.Step) != 256+128+128+1 || h.Step[257] != 1032 || h.Probes["mean"][257] != 2064 {
		t.Errorf("a long run has %d samples", len(h.Step))
	}
}

func TestStepsEndAtAnUntil(t *testing.T) {
	t.Parallel()
	c := serve(t)
	if s := c.do("POST /step", `{"until": "mean >= 7"}`); s.Step != 7 || s.Ended != "mean >= 7" || s.Interrupted {
		t.Errorf("got %+v", s)
	}
	if s := c.do("POST /step", `{"steps": 3}`); s.Step != 10 || s.Ended != "" {
		t.Errorf("the until has outlasted its request: %+v", s)
	}
	if s := c.do("POST /step", `{"steps": 2, "until": "value(u, 3) > 100"}`); s.Step != 12 || s.Ended != "" || s.Interrupted {
		t.Errorf("an until that never held gave %+v", s)
	}
	c.do("POST /seek", `{"step": 4}`)
	c.expectU(4)
}

func TestLongStepsCanBeStopped(t *testing.T) {
	t.Parallel()
	c := serve(t, "--set", "rate=0")
	answers := c.stepInBackground(t.Context(), `{"steps": `+forever+`}`)
	c.awaitSteps(0)
	paused := c.do("POST /pause", "")
	var stopped state
	must(t, json.Unmarshal((<-answers).body, &stopped))
	if !stopped.Interrupted || stopped.Step != paused.Step {
		t.Errorf("a pause at step %d gave %+v", paused.Step, stopped)
	}

	// A pause ends the requests that wait for their turn too.
	answers = c.stepInBackground(t.Context(), `{"steps": `+forever+`}`)
	c.awaitSteps(paused.Step)
	waiting, body := c.dial(), `{"steps": `+forever+`}`
	fmt.Fprintf(waiting, "POST /api/v1/step HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n", c.host, c.token, len(body))
	if a := c.answerOn(waiting); a.status != http.StatusContinue {
		t.Fatalf("got %d, %v", a.status, a.err)
	}
	paused = c.do("POST /pause", "")
	<-answers
	fmt.Fprint(waiting, body)
	must(t, json.Unmarshal(c.answerOn(waiting).body, &stopped))
	if !stopped.Interrupted || stopped.Step != paused.Step {
		t.Errorf("steps that a pause at step %d has overtaken gave %+v", paused.Step, stopped)
	}

	ctx, leave := context.WithCancel(t.Context())
	answers = c.stepInBackground(ctx, `{"until": "mean < 0"}`)
	c.awaitSteps(paused.Step)
	leave()
	<-answers
	// This waits for its turn, and so would never end if the steps of the client that has gone went on.
	rested := c.do("POST /step", `{"steps": 0}`)
	if s := c.do("POST /step", `{"steps": 3}`); s.Step != rested.Step+3 {
		t.Errorf("3 steps from %d led to %d", rested.Step, s.Step)
	}
}

func TestABlowUpIsExplainedAndCanBeLeft(t *testing.T) {
	t.Parallel()
	c := serve(t, "--set", "poison=7")
	c.refused("POST /step", `{"until": "step > 100"}`, http.StatusConflict, "u turned NaN in step 7", "add")
	if s := c.state(); s.Step != 7 || !strings.Contains(s.Problem, "NaN") {
		t.Errorf("it is left as %+v", s)
	}
	c.refused("POST /step", `{"steps": 1}`, http.StatusConflict, "has blown up")
	c.refused("GET /checkpoint", "", http.StatusConflict, "has failed")
	c.refused("POST /seek", fmt.Sprintf(`{"step": %d}`, c.state().Last), http.StatusConflict, "u turned NaN in step 7")
	// A restart would lose whatever a script has written.
	if s := c.do("PATCH /params", `{"poison": -1}`); s.Step != 7 || s.Problem == "" {
		t.Errorf("a change of a param gave %+v", s)
	}
	if s := c.do("POST /seek", `{"step": 6}`); s.Problem != "" || s.Probes["mean"] != 6 {
		t.Errorf("going back gave %+v", s)
	}
	c.do("POST /step", `{"steps": 4}`)
	c.expectU(10)
}

func TestReloadsAndTheirErrors(t *testing.T) {
	t.Parallel()
	c := serve(t)
	c.do("POST /step", `{"steps": 2}`)
	c.editKernel("NAN : rate", "NAN : rat")
	problem, id := c.awaitEvent("problem", 0)
	if !strings.Contains(problem, "tally.cl:12") || c.state().Problem != problem {
		t.Errorf("the problem is %q", problem)
	}
	c.refused("POST /reload", "", http.StatusBadRequest, "tally.cl:12")
	c.refused("PATCH /params", `{"rate": 5}`, http.StatusBadRequest, "tally.cl:12")
	c.do("POST /step", `{"steps": 1}`)
	c.editKernel("NAN : rat", "NAN : 10 * rate")
	c.awaitEvent("mended", id)
	c.do("POST /step", `{"steps": 1}`)
	c.expectU(13) // The refused param has not been kept for later.

	// Another number of windows starts the run again. Steps that have begun must not be taken again on that state.
	answers := c.stepInBackground(t.Context(), `{"steps": `+forever+`}`)
	c.awaitSteps(4)
	c.Write("tally.toml", string(c.Read("tally.toml"))+"[[windows]]\ntitle = 'One'\n[[windows]]\ntitle = 'Two'\n")
	var s state
	must(t, json.Unmarshal((<-answers).body, &s))
	if !s.Interrupted || s.Step != 0 || !slices.Equal(s.Windows, []string{"One", "Two"}) {
		t.Errorf("another number of windows gave %+v", s)
	}
	c.get("GET /picture.png?window=2&size=32x32", "")
}

func TestLargeArraysCanBeReadAtOnce(t *testing.T) {
	t.Parallel()
	c := serve(t, "--set", "n=2048")
	c.do("POST /step", `{"steps": 3}`)
	want := map[string][]byte{"u": c.get("GET /buffers/u", ""), "doubled": c.get("GET /buffers/doubled", "")}
	var readers sync.WaitGroup
	for range 4 {
		for name := range want {
			readers.Go(func() {
				if a := c.try("GET /buffers/"+name, ""); !bytes.Equal(a.body, want[name]) {
					t.Errorf("%s came as other bytes, with %d, %v", name, a.status, a.err)
				}
			})
		}
	}
	readers.Wait()
	c.expectU(3)
}

func TestLargeArraysAreExactInTheHistory(t *testing.T) {
	t.Parallel()
	s := sandbox(t)
	temporary, err := os.MkdirTemp("", "short") //nolint:usetesting // A longer path would be left for the system's folder.
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(temporary)) })
	s.Setenv("TMPDIR", temporary)
	c := start(t, s, "serve", "tally.toml", "--set", "n=512")
	values := make([]float32, 512*256)
	for i := range values {
		values[i] = float32(i)
	}
	array := c.npy("f4", "256, 512", values)
	c.do("POST /step", `{"steps": 2}`)
	c.refused("PUT /buffers/u", array[:len(array)-4], http.StatusBadRequest, "ends too soon")
	c.abandonUpload("/buffers/u", array)
	c.expectU(2)
	c.do("PUT /buffers/u", array)
	c.do("POST /step", `{"steps": 5}`)
	c.do("POST /seek", `{"step": 1}`)
	c.expectU(1)
	c.do("POST /seek", `{"step": 4}`)
	if got := c.read("u").Values; got[0] != 2 || got[100000] != 100002 {
		t.Errorf("two steps after the write, u has %v and %v", got[0], got[100000])
	}
	c.do("PUT /buffers/arrow", c.npy("f4", "2, 3", []float32{1, 2, 3, 4, 5, 6}))
	if got := c.read("arrow").Values; !slices.Equal(got, []float64{1, 2, 3, 4, 5, 6}) {
		t.Errorf("vectors of 3 came back as %v", got)
	}
	c.process.Interrupt()
	c.process.Wait().Expect(t, 0)
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("%v is left among the temporary files", left)
	}
	if strings.Contains(c.process.Stderr(), "unsaved") {
		t.Error("what only a script has done was kept as a draft")
	}
}
