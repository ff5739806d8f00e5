//go:build !windows

package guard

// #include <signal.h>
//
// static unsigned ignored;
//
// // This runs before the Go runtime, which replaces most handlers and remembers only those of SIGHUP and SIGINT.
// __attribute__((constructor)) static void note_ignored_signals(void) {
// 	for (int s = 1; s < 32; s++) {
// 		struct sigaction action;
// 		if (sigaction(s, 0, &action) == 0 && action.sa_handler == SIG_IGN) ignored |= 1u << s;
// 	}
// }
//
// static int was_ignored(int s) { return ignored >> s & 1; }
import "C"

import (
	"os"
	"os/signal"
	"syscall"
)

func ignoredAtStart(s syscall.Signal) bool { return C.was_ignored(C.int(s)) != 0 }

// dieOfCtrlC ends the process by the signal, which tells a shell to leave its loop or script too.
func dieOfCtrlC() {
	signal.Reset(syscall.SIGINT)
	_ = syscall.Kill(os.Getpid(), syscall.SIGINT) // A process may always signal itself.
}
