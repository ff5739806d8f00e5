package server

import (
	"encoding/json"
	"maps"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"tandem/internal/front/server/api"
)

func TestTheDescriptionHasExactlyTheRoutes(t *testing.T) {
	var described struct{ Paths map[string]map[string]any }
	if err := json.Unmarshal(description, &described); err != nil {
		t.Fatal(err)
	}
	manual, err := os.ReadFile("../../../docs/server.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, route := range slices.Concat(new(Server).routes(), new(api.Server).Routes()) {
		method := strings.ToLower(route.Method)
		if described.Paths[route.Path][method] == nil {
			t.Errorf("%s %s is not described", route.Method, route.Path)
		}
		delete(described.Paths[route.Path], method)
		if name := "`" + route.Method + " " + strings.Replace(route.Path, "{name}", "NAME", 1) + "`"; !strings.Contains(string(manual), name) {
			t.Errorf("the manual lacks %s", name)
		}
	}
	for path, left := range described.Paths {
		delete(left, "parameters")
		if len(left) > 0 {
			t.Errorf("%s of %s is described, and not served", slices.Collect(maps.Keys(left)), path)
		}
	}
}

func TestWhichHostsAreOwn(t *testing.T) {
	machine, _ := os.Hostname()
	onLoopback, onNetwork := newGate("", "127.0.0.1", true), newGate("", "Given.example", false)
	for host, want := range map[string][2]bool{
		"localhost:1": {true, true}, "LOCALHOST": {true, true}, "127.0.0.2:80": {true, true}, "[::1]:80": {true, true},
		"192.0.2.1:80": {false, true}, "given.example:80": {false, true}, machine + ":80": {machine == "localhost", true},
		machine + ".elsewhere.example": {}, "127.0.0.1.elsewhere.example": {}, "": {},
	} {
		r := httptest.NewRequest("GET", "/", nil)
		r.Host = host
		if got := [2]bool{onLoopback.checkPlace(r) == nil, onNetwork.checkPlace(r) == nil}; got != want {
			t.Errorf("%q gets in on loopback, and on a network: %v", host, got)
		}
	}
}
