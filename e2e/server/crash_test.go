//go:build linux

package server

import (
	"net/http"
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
	c.replace("tally.cl", "step + 1 == crash", "0")
	c.awaitEvent("started", id)
	c.do("POST /step", `{"steps": 9}`)
	c.expectU(18)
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
