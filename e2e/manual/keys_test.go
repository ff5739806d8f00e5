//go:build linux

package manual

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tandem/e2e/internal/harness"
)

// The keys come from the code that handles them, since a list could lack one as the manual does.
func TestEveryKeyboardKeyIsDocumented(t *testing.T) {
	t.Parallel()
	var source string
	for _, file := range files(t, "internal/front/window/*.go") {
		// These two only translate keys, from the keyboard's layout and from a browser's names.
		if !strings.HasSuffix(file, "/events.go") && !strings.HasSuffix(file, "/page_input.go") {
			source += read(t, file)
		}
	}
	constant := regexp.MustCompile(`glfw\.Key([A-Z]\w*)`)
	editing := regexp.MustCompile(`(?s)map\[glfw\.Key\]ui\.Kind\{.*?\}`)
	spelling := map[string]string{"Escape": "Esc", "KPEnter": "Enter", "Equal": "plus", "Minus": "minus", "KP0": "0"}
	inputs := func(text string) []string { return regexp.MustCompile(`[\w?]+`).FindAllString(text, -1) }

	table, _ := at(t, "docs/windows.md#keys-and-mouse")
	listed := inputs(strings.Join(all(regexp.MustCompile(`(?m)^\| ([^|]+)`), table), " "))
	_, help, _ := strings.Cut(harness.New(t).MustRun("--help").Stdout, "In a window")
	help, _, _ = strings.Cut(help, "\n\n")
	helped := inputs(strings.Join(all(regexp.MustCompile(`(?m)^  (.+)`), help), " "))

	keys := append(all(constant, editing.ReplaceAllString(source, "")), all(regexp.MustCompile(`e == '(.)'`), source)...)
	if !slices.Contains(keys, "Space") || !slices.Contains(keys, "?") {
		t.Fatalf("this test no longer finds the keys: %v", keys)
	}
	for _, key := range slices.Compact(slices.Sorted(slices.Values(keys))) {
		key = cmp.Or(spelling[key], key)
		if !slices.Contains(listed, key) {
			t.Errorf("the table of docs/windows.md lacks the key %s", key)
		} else if !slices.Contains(helped, key) {
			t.Errorf("panel.Keys lacks the key %s", key)
		}
	}
	for _, key := range all(constant, strings.Join(editing.FindAllString(source, -1), " ")) {
		key = cmp.Or(spelling[key], key)
		if !slices.Contains(inputs(table), key) {
			t.Errorf("docs/windows.md lacks the key %s, which edits a value", key)
		}
	}
}
