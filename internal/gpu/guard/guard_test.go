package guard

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"tandem/internal/fault"
)

// TestMain makes the test binary a worker when it has a supervisor. Its argument names its work.
func TestMain(m *testing.M) {
	board, err := Join()
	if err != nil {
		panic(err)
	}
	if board == nil {
		os.Exit(m.Run())
	}
	err = work(board, os.Args[1])
	board.Done(fault.ExitCode(err), err)
}

const rounds = 200

func work(board *Board, name string) error {
	switch name {
	case "journal and die":
		released := board.Slot()
		released.BeginJournal([]byte("of a context that has gone"))
		released.Release()
		bare, slot := board.Slot(), board.Slot()
		bare.Enter("clFinish")
		slot.Enter("clFinish")
		slot.BeginJournal([]byte("of an earlier start"))
		slot.Journal([]byte("and its input"))
		journal := board.Input().Journal
		slot.BeginJournal(journal[0])
		for _, entry := range journal[1:] {
			slot.Journal(entry)
		}
		self, _ := os.FindProcess(os.Getpid())
		_ = self.Kill()
		select {}
	case "talk and fail":
		for i := range rounds {
			fmt.Fprintln(os.Stderr, "driver", i)
			fmt.Fprintln(board.Log(), "panic: notice", i)
		}
		fmt.Fprintln(As(Trace, board.Log()), "call")
		return twoErrors()
	}
	slot := board.Slot()
	entries, _ := strconv.Atoi(name)
	for range entries {
		slot.Journal(make([]byte, 64))
	}
	return nil
}

func twoErrors() error {
	return errors.Join(fault.Inputf(fault.Pos{File: "caf\xe9.toml", Line: 3}, "wrong").Try("Mend it."), fmt.Errorf("while saving: %w", fault.Machinef("full")))
}

func TestJournalOfAnySizeOutlivesTheWorker(t *testing.T) {
	journal := [][]byte{bytes.Repeat([]byte{0, 0xff, '\n'}, 4<<20)}
	for i := range 5000 {
		journal = append(journal, []byte(strconv.Itoa(i)))
	}
	outcome, err := Child{Args: []string{"journal and die"}, Input: Input{Journal: journal}}.Run(t.Context())
	if err != nil || outcome.Crash == nil || len(outcome.Crash.Places) != 2 {
		t.Fatalf("it ended with %d and %v, and not in two places", outcome.Code, err)
	}
	if got := outcome.Crash.Places[0].Journal; got != nil {
		t.Errorf("a slot that was claimed again has the journal %q", got)
	}
	if got := outcome.Crash.Places[1].Journal; !reflect.DeepEqual(got, journal) {
		t.Errorf("the journal has changed: it has %d entries of %d", len(got), len(journal))
	}
}

func TestMessagesKeepTheirKindAndOrderAndErrorsTheirParts(t *testing.T) {
	var got, want []Message
	show := func(m Message) error {
		got = append(got, m)
		return nil
	}
	outcome, err := Child{Args: []string{"talk and fail"}, Show: show}.Run(t.Context())
	if err != nil || outcome.Code != 2 || outcome.Err == nil || outcome.Err.Error() != twoErrors().Error() {
		t.Fatalf("it ended with %+v and %v", outcome, err)
	}
	first, _ := errors.AsType[*fault.Error](outcome.Err)
	if sent, _ := errors.AsType[*fault.Error](twoErrors()); *first != *sent {
		t.Errorf("the first error is %#v", first)
	}
	for i := range rounds {
		want = append(want, Message{Stderr, fmt.Sprintln("driver", i)}, Message{Notice, fmt.Sprintln("panic: notice", i)})
	}
	if !slices.Equal(got, append(want, Message{Trace, "call\n"})) {
		t.Errorf("the messages are %v", got)
	}
}

func BenchmarkJournal(b *testing.B) {
	if outcome, err := (Child{Args: []string{strconv.Itoa(b.N)}}).Run(b.Context()); err != nil || outcome.Code != 0 {
		b.Fatal(outcome, err)
	}
}
