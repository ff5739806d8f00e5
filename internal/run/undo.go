package run

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	"tandem/internal/engine"
	"tandem/internal/run/editor"
	"tandem/internal/run/history"
)

// moment is what the run was before a change, as much as undoing that takes.
type moment struct {
	document editor.Document
	// place is set if the change was a stroke, or restarted the run. Any other leaves the state alone, and so does its undoing.
	place   *history.Bookmark
	gesture gesture
}

// gesture tells the edits of one drag from those of another. It is 0 for an edit that stands alone.
type gesture uint64

// travel is the tag of a request that undoes or redoes an edit.
type travel struct {
	to         moment
	from, onto *[]moment
}

// mostUndos limits each of the two stacks.
const mostUndos = 200

// undoStacks have the latest moment last.
type undoStacks struct{ undo, redo []moment }

func (r *Run) push(stack *[]moment, m moment) {
	if len(*stack) == mostUndos {
		r.history.Drop((*stack)[0].place)
		*stack = slices.Delete(*stack, 0, 1)
	}
	*stack = append(*stack, m)
}

func (r *Run) clearStack(stack *[]moment) {
	for _, m := range *stack {
		r.history.Drop(m.place)
	}
	*stack = nil
}

// record makes a change one that can be undone.
func (r *Run) record(before moment) {
	if !r.options.Rewinds {
		r.history.Drop(before.place)
		return
	}
	r.push(&r.stacks.undo, before)
	r.clearStack(&r.stacks.redo)
}

// recordCut makes it one that can be undone that the run has gone on from before a stroke.
func (r *Run) recordCut(place *history.Bookmark) {
	if !r.options.Rewinds || r.mouse.buttons != 0 { // The moment of a new stroke has the old timeline already.
		r.history.Drop(place)
		return
	}
	r.record(moment{document: r.document, place: place})
	r.work.touch()
	r.Say(fmt.Sprintf("went on from step %d%s", r.session.Steps(), paintIsGone))
}

// paintIsGone ends the news of a change that takes paint away.
const paintIsGone = "; Ctrl-Z brings back what was painted"

// placeBeforeRestart is nil where a restart loses nothing.
func (r *Run) placeBeforeRestart() *history.Bookmark {
	_, last := r.history.Span()
	switch {
	case !r.options.Rewinds || last == 0 && !r.history.MayHavePaint():
		return nil
	case r.BlownUp() || r.halfStepped:
		return r.history.Bookmark()
	}
	return r.history.BookmarkBeforeRestart()
}

// moment is the present one, just before an outcome is applied.
func (r *Run) moment(o editor.Outcome, restarts bool) moment {
	m := moment{document: r.document}
	m.gesture, _ = o.Tag.(gesture)
	_, isOpening := o.Tag.(*opening)
	back, isTravel := o.Tag.(*travel)
	switch last := r.continued(m.gesture); {
	case isOpening || last != nil && last.place != nil:
	case restarts:
		m.place = r.placeBeforeRestart()
	}
	if m.place == nil && isTravel && back.to.place != nil {
		m.place = r.history.Bookmark()
	}
	return m
}

// continued is the moment before the first edit of a gesture, or nil if it has had none.
func (r *Run) continued(g gesture) *moment {
	if n := len(r.stacks.undo); g != 0 && n > 0 && r.stacks.undo[n-1].gesture == g {
		return &r.stacks.undo[n-1]
	}
	return nil
}

// remember follows an outcome that has been applied.
func (r *Run) remember(before moment, o editor.Outcome) {
	back, isTravel := o.Tag.(*travel)
	switch last := r.continued(before.gesture); {
	case isTravel:
		*back.from = (*back.from)[:len(*back.from)-1]
		r.push(back.onto, before)
	case last != nil && before.place != nil:
		last.place = before.place
	case last != nil || o.Saved:
	case before.place != nil || !sameScene(before.document, o.Document):
		r.record(before)
	}
}

func sameScene(a, b editor.Document) bool {
	return (a.Text == b.Text || a.Job.Shows != nil && a.Job.Shows == b.Job.Shows) && reflect.DeepEqual(a.Job.Edits, b.Job.Edits) && slices.Equal(a.Job.Set, b.Job.Set)
}

// travelBack takes the run to the last moment of one stack, and puts the present on the other.
func (r *Run) travelBack(ctx context.Context, from, onto *[]moment, c *call) error {
	if len(*from) == 0 {
		return nil
	}
	to := (*from)[len(*from)-1]
	if to.place != nil {
		if err := r.history.Reaches(to.place); err != nil {
			c.reply.Err = err
			r.Warn(err)
			r.history.Drop(to.place)
			(*from)[len(*from)-1].place = nil // The next try still undoes the edit.
			return nil
		}
	}
	if !sameScene(to.document, r.document) {
		restore := func(present editor.Document) (engine.Job, string, error) {
			job, err := present.Restoring(to.document)
			return job, "", err
		}
		r.askEditor(editor.Request{Replace: restore, Tag: &travel{to, from, onto}}, c)
		return nil
	}
	*from = (*from)[:len(*from)-1]
	if to.place == nil {
		return nil
	}
	defer r.history.Drop(to.place)
	r.push(onto, moment{document: r.document, place: r.history.Bookmark()})
	return r.returnTo(ctx, to.place)
}

// returnTo gives the run the state of a bookmark. A run that is playing plays on from there, unless later paint would be lost.
func (r *Run) returnTo(ctx context.Context, place *history.Bookmark) error {
	if err := r.history.Reaches(place); err != nil {
		r.Warn(err)
		return r.restart()
	}
	if r.clock.mode == halted || r.BlownUp() {
		r.mended()
	}
	err := r.history.Return(ctx, place)
	first, _ := r.history.Span()
	r.watch = watch{state: sound, soundStep: min(first, r.session.Steps())}
	r.wentBack(r.session.Steps())
	if r.history.PaintAhead() {
		r.clock.mode = paused
	}
	r.returned()
	return err
}
