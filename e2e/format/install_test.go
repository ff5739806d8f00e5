//go:build linux

package format

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// installFromCopy installs tandem into bin from a copy of the sources, which it then deletes.
func installFromCopy(t *testing.T, bin string) {
	t.Helper()
	checkout, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	// Go's build cache is keyed by folder, so each checkout's copy is always in the same one.
	copied := filepath.Join(os.TempDir(), fmt.Sprintf("tandem-copy-%d-%.6x", os.Getuid(), sha256.Sum256([]byte(checkout))))
	cmd := exec.Command("bash", "-euo", "pipefail", "-c", `
		rm -rf "$0"; mkdir -m 700 "$0"; trap 'rm -rf "$0"' EXIT
		tar -c go.* *.go config.toml $(go list -deps . | sed -n 's|^tandem/||p') | tar -x -C "$0"
		GOBIN=$1 go install -C "$0" -ldflags '-X tandem/app.stamp=v1.2.3' .`, copied, bin)
	cmd.Dir = checkout
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("installing from %s: %v\n%s", copied, err, out)
	}
}

func TestInstalledBinaryNeedsNoCheckout(t *testing.T) {
	b := newBox(t)
	installFromCopy(t, b.Path("bin"))
	// Between them these read the defaults, scenes, kernels, shaders, references and template.
	r := b.Shell(`set -e; bin/tandem version; bin/tandem test julia; bin/tandem new pond; bin/tandem render pond --size 64x64 -o pond.png`)
	if r.Code != 0 {
		t.Fatalf("exit %d\n%s%s", r.Code, r.Stdout, r.Stderr)
	}
	b.says(r.Stdout, "tandem v1.2.3 go1", "0 failed")
	b.sized("pond.png", 64, 64)
}
