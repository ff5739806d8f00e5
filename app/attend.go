package app

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tandem/internal/fault"
	"tandem/internal/files/changes"
	"tandem/internal/front/window"
	"tandem/internal/gpu/display"
	"tandem/internal/gpu/guard"
	"tandem/internal/run"
	"tandem/internal/run/drafts"
	"tandem/internal/ui/panel"
)

// attendant supervises the windows of somebody who is watching. It keeps their log and their unsaved
// work across a kernel's crash, and starts the run again when they have mended that.
type attendant struct {
	*supervisor
	args  []string
	files func() []string // These are read by the scenes of the command line.
	// fromIcon says that there may be no terminal, so that any failure must be shown in a window.
	fromIcon bool
	// headless says that there is no window, and that a failure is shown only to the server's clients.
	headless bool

	terminal   io.Writer
	transcript *guard.Transcript
	recoveries []*run.Recovery  // The last worker that opened a scene has left these.
	watcher    *changes.Watcher // It is set from a crash until the next start.
}

// These are the buttons of a message.
const (
	startAgain = "Start again"
	undoEdit   = "Undo the last edit"
	quit       = "Quit"
)

// attend runs a command line with windows, until the user has closed them.
func (a *app) attend(ctx context.Context, args []string, fromIcon bool, files func() []string) error {
	return (&attendant{supervisor: &supervisor{app: a}, args: args, files: files, fromIcon: fromIcon}).attend(ctx)
}

func (t *attendant) attend(ctx context.Context) error {
	a := t.app
	t.transcript = a.listener.transcript()
	t.terminal = a.stderr
	a.stderr = io.MultiWriter(t.transcript, t.terminal)
	defer t.close()
	t.crashed = t.watchFiles
	for retry := false; ; retry = true {
		outcome, err := t.runAgain(ctx)
		hasServed := t.headless && t.listener.starts.Load() > 0 // Such a server outlives any failure.
		badSave := retry && outcome.Code == int(fault.Input)    // The save that was to mend it has an error.
		if badSave || hasServed && outcome.Code != 0 {
			t.watchFiles(outcome)
		}
		switch {
		case err == nil && outcome.Code == 0:
			return nil
		case err == nil:
			err = outcome.Err
		}
		if err != nil {
			fmt.Fprintln(a.stderr, err)
		}
		t.listener.ended(err)
		code := exitCode(max(outcome.Code, fault.ExitCode(err)))
		waits := t.watcher != nil || t.fromIcon && err != nil
		if t.headless {
			waits = hasServed
		}
		if ctx.Err() != nil || !waits {
			return code
		}
		if !t.awaitRemedy(ctx, err) {
			return code
		}
	}
}

// runAgain is runWindows. With no window, nobody can be asked whether to undo an edit with which the run cannot even start, so it does.
func (t *attendant) runAgain(ctx context.Context) (guard.Outcome, error) {
	if !t.headless || len(t.recoveries) == 0 || t.recoveries[0] == nil || t.recoveries[0].Before == nil {
		return t.runWindows(ctx)
	}
	kept, starts := t.recoveries, t.listener.starts.Load()
	outcome, err := t.runWindows(ctx)
	if outcome.Crash == nil || t.listener.starts.Load() > starts || ctx.Err() != nil {
		return outcome, err
	}
	t.stopWatching()
	undone := *kept[0]
	undone.Undo()
	t.recoveries = []*run.Recovery{&undone}
	t.listener.onStart = func() {
		const warning = "the run crashed at its start with the last edit, so that has been undone"
		fmt.Fprintln(t.stderr, "warning:", warning)
		t.listener.server.Warn(warning)
	}
	outcome, err = t.runWindows(ctx)
	t.listener.onStart = nil
	if t.listener.starts.Load() == starts { // The edit was not to blame.
		t.watchFiles(outcome)
		t.recoveries = kept
		outcome.Reply = nil
	}
	return outcome, err
}

func (t *attendant) runWindows(ctx context.Context) (guard.Outcome, error) {
	var recovered []*drafts.Draft
	for _, r := range t.recoveries {
		if r == nil {
			recovered = append(recovered, nil)
		} else {
			recovered = append(recovered, &r.Draft)
		}
	}
	child := t.child(t.args)
	child.Input.Data, _ = json.Marshal(recovered) // Plain data always encodes.
	child.Stdout, child.Show, child.Transcript = t.stdout, guard.PrintTo(t.terminal), t.transcript
	t.listener.serve(&child)
	outcome, err := t.runChild(ctx, child, func() {})
	t.takeRecoveries(outcome)
	return outcome, err
}

// recovered is for a worker. It gives the work that its supervisor has kept from an earlier one.
func (a *app) recovered() (all []*drafts.Draft) {
	_ = json.Unmarshal(a.board.Input().Data, &all) // Without an attendant there is none.
	return all
}

func (t *attendant) takeRecoveries(outcome guard.Outcome) {
	var latest []*run.Recovery
	if json.Unmarshal(outcome.Reply, &latest) == nil {
		t.recoveries = latest
	}
}

// watchFiles follows a kernel's crash at once, since the user may mend it while it is being explained.
func (t *attendant) watchFiles(outcome guard.Outcome) {
	t.takeRecoveries(outcome)
	paths := t.files()
	for _, r := range t.recoveries {
		if r != nil {
			paths = append(paths, r.Files...)
		}
	}
	if t.watcher == nil {
		t.watcher = changes.New()
		t.watcher.Watch(paths, true)
	}
}

func (t *attendant) stopWatching() {
	if t.watcher != nil {
		t.watcher.Close()
		t.watcher = nil
	}
}

// awaitRemedy shows a failure in a window, and reports whether to start again: after a save, or because the user asks.
func (t *attendant) awaitRemedy(ctx context.Context, failure error) (again bool) {
	failure = cmp.Or(failure, errors.New("the run has failed"))
	message := panel.Notice{Title: "It cannot start", Cause: failure.Error(), Buttons: []string{startAgain, quit}}
	if len(t.recoveries) > 0 {
		message.Title = "The run has stopped"
		message.Advice = "Your unsaved work has been kept."
	}
	if i := slices.IndexFunc(t.recoveries, func(r *run.Recovery) bool { return r != nil && r.Before != nil }); i >= 0 {
		message.Buttons = slices.Insert(message.Buttons, 1, undoEdit)
		if edits := t.recoveries[i].Draft.Edits; len(edits) > 0 && len(edits[len(edits)-1].Path) > 0 {
			message.Advice += " The last edit was of " + strings.Join(edits[len(edits)-1].Path, ".") + "."
		}
	}
	var saved <-chan struct{}
	if t.watcher != nil {
		fmt.Fprintln(t.stderr, "waiting: save the scene or a kernel to start again, or press Ctrl-C")
		message.Advice = "Mend the scene or the kernel and save it, and the run starts again by itself. " + message.Advice
		saved = t.watcher.Saved
		defer t.stopWatching()
	}
	restart := t.listener.crashed(failure)
	var answer <-chan string
	if !t.headless {
		var dismiss func()
		answer, dismiss = t.show(ctx, message)
		defer dismiss()
	}
	chosen := awaitChoice(ctx, answer, saved, restart)
	if chosen == undoEdit {
		for _, r := range t.recoveries {
			r.Undo()
		}
	}
	return chosen != quit
}

// show has a worker show a message, until the user chooses or dismiss is called. If it cannot be shown, the channel is closed.
func (t *attendant) show(ctx context.Context, message panel.Notice) (chosen <-chan string, dismiss func()) {
	child := t.child([]string{messageName, "--config=" + t.configPath})
	child.Input.Data, _ = json.Marshal(message) // Plain data always encodes.
	showing, stop := context.WithCancel(ctx)
	answer := make(chan string, 1)
	go func() {
		defer close(answer)
		if outcome, _ := child.Run(showing); len(outcome.Reply) > 0 {
			answer <- string(outcome.Reply)
		}
	}()
	return answer, func() {
		stop()
		for range answer { // The window must be gone before the next one opens.
			continue
		}
	}
}

// awaitChoice takes a save, or a client's request, for the choice to start again. Any of the channels may be nil.
func awaitChoice(ctx context.Context, answer <-chan string, saved, restart <-chan struct{}) (chosen string) {
	for {
		select {
		case <-saved:
			return startAgain
		case <-restart:
			return startAgain
		case <-ctx.Done():
			return quit
		case chosen, shown := <-answer:
			if shown {
				return chosen
			}
			if saved == nil {
				return quit
			}
			answer = nil
		}
	}
}

// messageName is the hidden command under which a worker shows a message.
const messageName = "__message"

func (a *app) messageCommand() *cobra.Command {
	return &cobra.Command{
		Use: messageName, Hidden: true, Args: cobra.NoArgs,
		RunE: a.supervised(func(ctx context.Context, _ []string) error {
			var message panel.Message
			if err := json.Unmarshal(a.board.Input().Data, &message.Notice); err != nil {
				return errors.New("there is no message to show")
			}
			defer display.Close()
			chosen, err := window.Tell(ctx, &message)
			a.board.Reply([]byte(chosen))
			return err
		}),
	}
}
