//go:build linux

package server

import (
	"net/http"
	"path/filepath"
	"slices"
	"testing"
)

func TestTheServerOutlivesACrash(t *testing.T) {
	t.Parallel()
	c := serve(t, "--set", "n=512")
	c.do("PATCH /params", `{"rate": 2, "crash": 5}`)
	// The replay that names the kernel must find this array, which is too large for the journal.
	c.do("PUT /buffers/u", c.npy("f4", "256, 512", slices.Repeat([]float32{1}, 512*256)))
	c.refused("POST /step", `{"steps": 9}`, http.StatusInternalServerError, "tally.", "add", "step 5")
	c.refused("GET /state", "", http.StatusInternalServerError, "add", "A reset")
	_, id := c.awaitEvent("crashed", 0)
	if s := c.do("POST /reset", ""); s.Step != 0 || s.Params["rate"] != 2.0 {
		t.Errorf("it has started again as %+v", s)
	}
	c.do("POST /step", `{"steps": 4}`)
	c.expectU(8)

	// An edit with which it cannot even start must not lock the user out.
	c.refused("PATCH /params", `{"stillborn": 1}`, http.StatusInternalServerError, "begin")
	if s := c.do("POST /reset", ""); s.Params["stillborn"] != 0.0 || s.Params["rate"] != 2.0 {
		t.Errorf("it has started again as %+v", s)
	}

	_, id = c.awaitEvent("crashed", id)
	c.refused("POST /step", `{"steps": 9}`, http.StatusInternalServerError, "step 5")
	_, id = c.awaitEvent("crashed", id)
	c.editKernel("step + 1 == crash", "0")
	c.awaitEvent("started", id)
	c.do("POST /step", `{"steps": 9}`)
	c.expectU(18)
}

func TestAfterACrashTheRunGoesOnFromItsCheckpoint(t *testing.T) {
	t.Parallel()
	c := serve(t, "--set", "crash=25", "--checkpoint", "run.checkpoint", "--checkpoint-every", "10")
	c.do("PATCH /params", `{"rate": 2}`)
	c.refused("POST /step", `{"steps": 30}`, http.StatusInternalServerError, "step 25")
	_, id := c.awaitEvent("crashed", 0)
	c.editKernel("u[cell()] += step + 1 == poison ? NAN : rate;", "u[cell()] += rate;")
	c.awaitEvent("started", id)
	if s := c.do("PATCH /params", `{"crash": -1}`); s.Step != 20 {
		t.Errorf("it has started again as %+v", s)
	}
	c.do("POST /step", `{"steps": 12}`)
	c.expectU(64)
	c.process.Interrupt()
	c.process.Wait().Expect(t, 0)
	if earlier, _ := filepath.Glob(c.Path("earlier*")); earlier != nil {
		t.Errorf("the run took its own checkpoint for another's: %v", earlier)
	}
	if s := start(t, c.Sandbox, "serve", "tally.toml", "--resume", "run.checkpoint").state(); s.Step != 32 || s.Probes["mean"] != 64 || !s.Paused {
		t.Errorf("it resumes as %+v", s)
	}
}

func TestAKernelThatCannotStartCostsNoParam(t *testing.T) {
	t.Parallel()
	c := serve(t, "--set", "crash=1")
	c.do("PATCH /params", `{"rate": 2}`)
	c.refused("POST /step", `{"steps": 1}`, http.StatusInternalServerError)
	_, id := c.awaitEvent("crashed", 0)
	c.editKernel("if (stillborn == 1)", "if (stillborn != 1)")
	_, id = c.awaitEvent("crashed", id)
	c.editKernel("if (stillborn != 1)", "if (stillborn == 1)")
	c.awaitEvent("started", id)
	if s := c.state(); s.Params["rate"] != 2.0 {
		t.Errorf("it has started again as %+v", s)
	}
}

func TestAJobsCrashReachesItsClientAndEndsIt(t *testing.T) {
	t.Parallel()
	s := sandbox(t)
	c := start(t, s, "render", "tally.toml", "--steps", forever, "--set", "crash=3000", "--listen", "0")
	a := c.try("GET /state", "")
	for a.status == http.StatusOK {
		a = c.try("GET /state", "")
	}
	a.expect(t, http.StatusServiceUnavailable, "add", "step 3000")
	c.process.Wait().Expect(t, 1, "step 3000")
}
