//go:build unix

package app

import (
	"os"
	"testing"
)

func TestOnlyAbsoluteXDGPathsAreKept(t *testing.T) {
	cases := map[string]struct{ given, kept string }{
		"XDG_CONFIG_HOME": {"/with:colon", "/with:colon"},
		"XDG_CACHE_HOME":  {"", ""},
		"XDG_DATA_HOME":   {"~/data", ""},
		"XDG_STATE_HOME":  {"state", ""},
		"XDG_RUNTIME_DIR": {"./run", ""},
		"XDG_CONFIG_DIRS": {"etc:.", ""},
		"XDG_DATA_DIRS":   {"/usr/share:share::/opt/share", "/usr/share:/opt/share"},
	}
	for name, c := range cases {
		t.Setenv(name, c.given)
	}
	dropRelativeXDG()
	for name, c := range cases {
		if got, isSet := os.LookupEnv(name); got != c.kept || isSet != (c.kept != "") {
			t.Errorf("%s=%s became %q (set: %v), want %q", name, c.given, got, isSet, c.kept)
		}
	}
}
