//go:build linux

package harness

import (
	"os"
	"path/filepath"
)

// Shell runs a bash script to its end, with tandem on its PATH.
func (s *Sandbox) Shell(script string) Result {
	s.t.Helper()
	bin, err := os.MkdirTemp(s.root, "bin")
	s.check(err)
	s.check(os.Symlink(program, filepath.Join(bin, "tandem")))
	p := s.spawn("bash", "-c", `PATH=$0:$PATH; `+script, bin)
	s.t.Cleanup(p.kill)
	return p.Wait()
}
