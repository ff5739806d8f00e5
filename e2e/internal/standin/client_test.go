//go:build linux

package standin

import (
	"embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"tandem/e2e/internal/harness"
)

//go:embed testdata/client
var clientSources embed.FS

// The C client takes tandem's place in the harness.
func TestMain(m *testing.M) {
	if err := useClient(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	harness.Main(m)
}

func useClient() error {
	standIn, err := library()
	if err != nil {
		return err
	}
	client, err := compile(clientSources, "testdata/client", "client", []string{standIn, "-lGL", "-lEGL", "-lX11", "-pthread"})
	if err != nil {
		return err
	}
	return os.Setenv("TANDEM_TEST_BINARY", client)
}

func sandbox(t *testing.T) *harness.Sandbox {
	s := harness.New(t)
	s.Software()
	return s
}

// play runs a scenario, and returns what it printed and the signal that ended it, if any.
func play(t *testing.T, s *harness.Sandbox, faults Fault, args ...string) (string, Log) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "log")
	s.Setenv("STANDIN_LOG", path)
	s.Setenv("STANDIN_FAULT", faults)
	r := s.Run(args...)
	if r.Code > 128 {
		r.Stdout += syscall.Signal(r.Code - 128).String()
	} else if r.Code != 0 {
		t.Fatalf("the client ended with %+v", r)
	}
	return strings.TrimSpace(r.Stdout), ReadLog(t, path)
}
