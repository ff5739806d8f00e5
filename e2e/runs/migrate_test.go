//go:build linux

package runs

import (
	"slices"
	"strings"
	"testing"
)

const splitPass = `{ kernel = "split", over = "memory" }`

// newMigration has split.toml as s.toml, and a checkpoint of its earlier version as old: step 5, with n = 3.
func newMigration(t *testing.T) folder {
	f := newFolder(t)
	f.copy(f.Fixture("unsplit.toml"), "s.toml")
	f.must("s.toml --steps 5 --set n=3 --checkpoint old")
	f.copy(f.Fixture("split.toml"), "s.toml")
	return f
}

// expectBuffer resumes s.toml with the given arguments, and looks at one buffer.
func (f folder) expectBuffer(words, name string, want ...float64) {
	f.t.Helper()
	f.must("s.toml " + words + " --save " + name + "=" + name + ".npy")
	if got := f.Array(name + ".npy").Values; !slices.Equal(got, want) {
		f.t.Errorf("after %s, %s is %v, want %v", words, name, got, want)
	}
}

func TestMigrationDropsSplitsAndKeepsBuffers(t *testing.T) {
	f := newMigration(t)
	said := f.must("s.toml --resume old --steps 2 --checkpoint new").Stderr
	if !strings.Contains(said, "old: migrated to the scene's present buffers by the [[migrate]] entry at s.toml:25\n") || strings.Count(said, "old: ") != 1 {
		t.Errorf("the run says %q", said)
	}
	f.expectBuffer("--resume new --steps 0", "u", 7, 8, 9)
	f.expectBuffer("--resume new --steps 0", "memory", 7, 7, 7)
	f.expectBuffer("--resume old --steps 2 --check-bounds", "tens", 70, 71, 72)
	if said := f.must("s.toml --resume new --steps 1 --checkpoint new").Stderr; strings.Contains(said, "migrated") {
		t.Errorf("a checkpoint that fits was migrated: %q", said)
	}
}
