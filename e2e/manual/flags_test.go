//go:build linux

package manual

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"tandem/e2e/internal/harness"
)

const commandsPage = "docs/commands.md"

// commands gives each command's flags, as its help has them: "-o, --output" is one. Plain tandem is "".
func commands(s *harness.Sandbox) map[string][]string {
	flag := regexp.MustCompile(`(?m)^ +((?:-\w, )?--[\w-]+)`)
	help := s.MustRun("--help").Stdout
	_, list, _ := strings.Cut(help, "Available Commands:")
	flags := map[string][]string{"": all(flag, list)}
	for _, name := range all(regexp.MustCompile(`(?m)^  ([a-z]+) `), list) {
		flags[name] = all(flag, s.MustRun(name, "--help").Stdout)
	}
	return flags
}

// A flag belongs in its command's row or where that links to, in the section of its name, or among the common ones.
func TestEveryCommandAndFlagIsDocumented(t *testing.T) {
	t.Parallel()
	flags := commands(harness.New(t))
	if !slices.Contains(flags["render"], "-o, --output") {
		t.Fatalf("this test no longer finds the flags: %v", flags)
	}
	common, _ := at(t, commandsPage+"#flags")
	for name, list := range flags {
		command := strings.TrimSpace("tandem " + name)
		row := regexp.MustCompile("(?m)^\\| `" + command + "(`| [^a-z]).*").FindString(prose(t, commandsPage))
		if row == "" {
			t.Errorf("%s has no row for %s", commandsPage, command)
			continue
		}
		text := common + row
		for _, target := range append(targets(commandsPage, row), commandsPage+"#"+name) {
			more, _ := at(t, target)
			text += more
		}
		for _, flag := range list {
			for spelling := range strings.SplitSeq(flag, ", ") {
				if !names(text, spelling) {
					t.Errorf("%s %s is not documented", command, spelling)
				}
			}
		}
	}

	// The other way round, for the commands in running text, which no test runs.
	for _, page := range pages(t) {
		for _, code := range all(inline, prose(t, page)) {
			words := strings.Fields(code)
			if len(words) < 2 || words[0] != "tandem" || !regexp.MustCompile(`^[a-z]+$`).MatchString(words[1]) {
				continue
			}
			known := strings.Split(strings.Join(flags[words[1]], ", "), ", ")
			if flags[words[1]] == nil {
				t.Errorf("%s has `%s`, which is no command", page, code)
			}
			for _, flag := range all(regexp.MustCompile(`[ \[](--?[a-z][\w-]*)`), code) {
				if !slices.Contains(known, flag) {
					t.Errorf("%s has `%s`, which takes no %s", page, code, flag)
				}
			}
		}
	}
}
