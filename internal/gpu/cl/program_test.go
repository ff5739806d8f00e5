package cl

import "testing"

func TestAnErrorKeepsItsLineAfterThePrefix(t *testing.T) {
	// The first is as NVIDIA's driver 580 reports line 12. The second is from a compiler that follows #line.
	for _, log := range []string{"<kernel>:15:46: error: use of undeclared identifier 'rat'", "<source>:12:46: error: use of undeclared identifier 'rat'"} {
		if got := withoutPrefix(log); got != "<source>:12:46: error: use of undeclared identifier 'rat'" {
			t.Errorf("%q became %q", log, got)
		}
	}
}
