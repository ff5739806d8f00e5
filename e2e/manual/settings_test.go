//go:build linux

package manual

import (
	"regexp"
	"strings"
	"testing"

	"tandem/e2e/internal/harness"
)

// config.toml is the settings' reference. The binary tells which it knows when it is given a wrong one.
func TestEverySettingIsDocumented(t *testing.T) {
	t.Parallel()
	s, text := harness.New(t), read(t, "config.toml")
	header := regexp.MustCompile(`(?m)^(\[\w+\])`)
	headers := append([]string{""}, all(header, text)...)
	for i, body := range header.Split(text, -1) {
		s.Config(headers[i] + "\nzzz = 1")
		said := s.Run("list").Stderr
		known := all(regexp.MustCompile(`The keys here are: ([^.]+)\.`), said)
		if len(known) != 1 {
			t.Fatalf("no keys of %s are offered in:\n%s", headers[i], said)
		}
		for key := range strings.SplitSeq(known[0], ", ") {
			explained := regexp.MustCompile(`(?m)^` + key + ` = .*\s# \S`).MatchString(body)
			if isTable := i == 0 && strings.Contains(text, "\n["+key+"]"); !explained && !isTable {
				t.Errorf("config.toml has no line with a comment for %s", strings.TrimSpace(headers[i]+" "+key))
			}
		}
	}
}
