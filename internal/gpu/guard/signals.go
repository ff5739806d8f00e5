package guard

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// deliberate is how long after the first SIGINT another one is taken for a person's second Ctrl-C.
// A program such as timeout sends two at once: one to the process, and one to its group.
const deliberate = 250 * time.Millisecond

// StopOnSignals gives a context that ends at the first SIGINT, SIGTERM, SIGHUP or SIGQUIT. Further
// ones do nothing, so that the run can end in order. A signal that was ignored when the process
// started, as under nohup, stays ignored. It must be called once, before a driver is loaded.
//
// With secondCtrlCKills, a deliberate second Ctrl-C ends the process at once, and with it any worker.
func StopOnSignals(secondCtrlCKills bool) context.Context {
	signals := make(chan os.Signal, 8)
	for _, s := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
		if ignoredAtStart(s) {
			signal.Ignore(s)
		} else {
			signal.Notify(signals, s)
		}
	}
	ctx, stop := context.WithCancel(context.Background())
	go func() {
		defer stop()
		var firstCtrlC time.Time
		for s := range signals {
			stop()
			switch {
			case s != syscall.SIGINT:
			case firstCtrlC.IsZero():
				firstCtrlC = time.Now()
			case secondCtrlCKills && time.Since(firstCtrlC) > deliberate:
				dieOfCtrlC()
			}
		}
	}()
	return ctx
}
