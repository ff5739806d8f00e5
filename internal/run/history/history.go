// Package history lets a run go back to any earlier step, to the byte.
//
// It logs every input with its step, and keeps origins: states from which the steps can be run
// again. An origin is step 0, a checkpoint, or a snapshot on the device. To reach a step, it restores
// the last origin before it and plays the log. The same replay finds the pass that blew up and,
// in another process, the kernel that crashed.
//
// A History belongs to whichever thread has its session.
package history

import (
	"maps"
	"slices"
	"time"

	"tandem/compute"
	"tandem/internal/engine"
)

// Options say how much a history keeps.
type Options struct {
	Budget    int64 // This many bytes of the device may hold snapshots.
	Snapshots int   // There are at most this many.
	// Gap is how long the steps between two snapshots take at least.
	Gap time.Duration

	// Tracks has the probes' lowest and highest values, and the plots over time, follow every step.
	Tracks bool

	// OnCut, if set, is told when a new branch takes the place of later steps that have paint. It gets a
	// bookmark of the old timeline, just after its last stroke, and calls Drop.
	OnCut func(*Bookmark)
}

// History is the timeline of a run. After going back, the later steps stay within reach until the run
// takes a step or gets an input, which starts a new branch in their place. Only a Bookmark keeps the old one.
type History struct {
	options Options
	session *engine.Session

	timeline
	bookmarks []*Bookmark
	strokes   int // This many inputs have painted, on any timeline.

	arrayFiles []*ArrayFile // These have been written, on any timeline, and have yet to be removed.
	arrayBytes int64        // This is their size.

	snapshots []*origin // These are all that have one, on any timeline, the oldest first.
	pinned    *origin   // Its snapshot is the last to be given up.

	live     *engine.Version   // This is the scene's present version, which the past need not have had.
	versions []*engine.Version // These are the earlier ones that a replay may need.
	edited   bool              // The session's params or version may differ from those of now.

	journaling bool // The journal has an origin, so inputs are worth sending.

	// These are how long the last snapshot took, and all of them.
	snapshotCost, snapshotTime time.Duration
}

// timeline is a start, and the inputs that have followed it.
type timeline struct {
	log     log
	samples []Sample  // They are in the order of their steps. Like the log, they are shared with bookmarks.
	origins []*origin // They are in the order of their steps.
	fresh   bool      // It has just begun, and its probes have not.
	resumed bool      // It began at a checkpoint.
	end     int       // This is its furthest step.
	now     position  // This is where the state is.
}

// position is a place on the timeline, with all that the inputs before it have set.
type position struct {
	played  int // This many inputs have been played since the start.
	version *engine.Version
	params  map[string][]float64
	mouse   compute.Mouse
	digest  uint64        // It sums up the start and all inputs; see Digest.
	spent   time.Duration // The steps up to here took this long.
}

// New makes the history of a session. The caller calls Start or Resume, and in the end Close.
func New(session *engine.Session, options Options) *History {
	h := &History{options: options, session: session}
	session.OnSpare = h.fit
	return h
}

// Close frees the snapshots and the earlier versions of the scene. It leaves the array files, which the journal may name.
func (h *History) Close() {
	h.bookmarks = nil
	h.clear()
}

// clear forgets the timeline.
func (h *History) clear() {
	h.timeline = timeline{}
	h.adoptVersion()
	h.releaseUnusedSnapshots()
	h.releaseUnusedVersions()
}

// adoptVersion follows an edit that has restarted the run.
func (h *History) adoptVersion() {
	if h.live != nil && h.live != h.session.Version() {
		h.versions = append(h.versions, h.live)
	}
	h.live = h.session.Version()
}

// Start brings the session to step 0, and begins a new timeline. The digest says what it starts from.
func (h *History) Start(digest uint64) error { return h.begin(&origin{}, digest) }

// Resume is Start from a checkpoint.
func (h *History) Resume(path string, step int, digest uint64) error {
	return h.begin(&origin{step: step, file: identify(path)}, digest)
}

func (h *History) begin(first *origin, digest uint64) error {
	h.clear()
	h.now = position{version: h.live, params: h.session.Sim.Params(), digest: digest}
	h.edited = false
	h.end = first.step
	first.position = h.now
	h.origins = []*origin{first}
	h.fresh = true
	h.resumed = first.file != nil
	h.trim()
	h.beginJournal()
	return h.load(first)
}

// BeginProbes takes the first value of the probes that need one and have none. The origins at
// the timeline's start remember them, since a replay has no window, which some of them may depend on.
func (h *History) BeginProbes(window *engine.Window) error {
	if err := h.session.BeginProbes(window); err != nil {
		return err
	}
	if h.fresh {
		for _, o := range h.origins {
			o.probes = h.session.Sim.ProbeHistory()
		}
		h.fresh = false
	}
	return nil
}

// Digest tells runs apart. Two states of one scene with the same digest have had the same start
// and the same inputs, so the later one follows from the earlier.
func (h *History) Digest() uint64 { return h.now.digest }

// Span gives the first and the last step that GoTo can reach. If there is none, first is the greater.
func (h *History) Span() (first, last int) {
	for _, o := range h.origins {
		if o.usable() {
			return o.step, h.end
		}
	}
	return h.end + 1, h.end
}

// Resumed reports whether the timeline began at a checkpoint.
func (h *History) Resumed() bool { return h.resumed }

// MayHavePaint reports whether the state may have something that a restart would not bring back.
func (h *History) MayHavePaint() bool {
	return h.LastStroke() != 0 || h.resumed && h.session.Sim.StepsReadMouse()
}

// Edited follows an edit of the scene that has kept the state.
func (h *History) Edited() {
	h.edited = true
	version := h.session.Version()
	if version != h.live {
		// Unlike a param, a version is logged even if no step sees it, since it may add or remove buffers.
		h.cutFuture()
		h.logVersion()
		h.versions = append(h.versions, h.live)
		h.live = version
		h.logVersion()
	}
	h.journalEdit()
	h.trim()
}

// Paint runs the scene's brushes along a path, between two steps, and keeps the slice.
func (h *History) Paint(path []compute.Mouse) error {
	return h.logAndPlay(Input{Kind: PaintInput, Path: path})
}

// Marks say where the timeline has been changed. Nobody may change the slice, and any thread may read it.
func (h *History) Marks() []Mark { return h.log.marks }

// LastStroke tells what has been painted on the timeline from anything else that has. It is 0 for nothing.
func (h *History) LastStroke() int { return h.log.lastStroke().Stroke }

// JustPainted reports whether something has been painted or written that no step has seen.
func (h *History) JustPainted() bool {
	last := h.log.lastStroke()
	return last.Stroke != 0 && last.Step == h.session.Steps()
}

// PaintAhead reports whether the run has gone back to before something that was painted.
func (h *History) PaintAhead() bool {
	last := h.log.lastStroke()
	return last.Stroke != 0 && last.index >= h.now.played && h.session.Steps() < h.end
}

func (h *History) logAndPlay(in Input) error {
	h.branch()
	in.Step = h.session.Steps()
	h.append(in)
	err := h.playDue()
	h.trim()
	return err
}

// LogMouse comes before steps. It logs what the mouse will do in them, from the present step on.
func (h *History) LogMouse(mouse []compute.Mouse) {
	h.branch()
	var inputs []Input
	last := h.now.mouse
	for i, m := range mouse {
		if m != last {
			inputs = append(inputs, Input{Kind: MouseInput, Step: h.session.Steps() + i, Mouse: m})
			last = m
		}
	}
	h.append(inputs...)
	h.trim()
}

// Step queues one step, inside an acquire. The window may be nil; see engine.Session.Track.
func (h *History) Step(window *engine.Window) error {
	h.fresh = false
	for in := h.due(); in != nil && in.Kind == MouseInput; in = h.due() {
		h.now.advance(in)
	}
	if err := h.session.BeginTraces(window); err != nil {
		return err
	}
	h.session.Sim.SetMouse(h.now.mouse)
	if err := h.session.Step(); err != nil {
		return err
	}
	h.end = max(h.end, h.session.Steps())
	if !h.options.Tracks {
		return nil
	}
	return h.session.Track(window)
}

// Spend notes how long steps have taken, which is about how long they would take again.
func (h *History) Spend(took time.Duration) { h.now.spent += took }

// branch makes the present the end of the timeline, with the scene as it is now.
func (h *History) branch() {
	h.cutFuture()
	if !h.edited {
		return
	}
	h.edited = false
	h.logVersion()
	params := h.session.Sim.Params()
	if !maps.EqualFunc(params, h.now.params, slices.Equal) {
		h.logDone(Input{Kind: ParamsInput, Step: h.session.Steps(), Params: params})
	}
}

// logVersion logs a change to the live version. It logs the params too, since later edits change
// the version's own.
func (h *History) logVersion() {
	if h.now.version != h.live {
		h.logDone(Input{Kind: VersionInput, Step: h.session.Steps(), Params: h.session.Sim.Params(), version: h.live})
	}
}

// logDone logs an input that has had its effect already.
func (h *History) logDone(in Input) {
	h.append(in)
	h.now.advance(h.due())
}

func (h *History) append(inputs ...Input) {
	for _, in := range inputs {
		if in.paints() {
			h.strokes++
		}
		h.log.append(in, h.strokes)
	}
	if len(inputs) > 0 {
		h.journalInputs(inputs)
	}
}

// due is the next input, if it comes before the next step.
func (h *History) due() *Input {
	if in := h.log.at(h.now.played); in != nil && in.Step <= h.session.Steps() {
		return in
	}
	return nil
}

func (h *History) cutFuture() {
	step := h.session.Steps()
	if h.end == step && h.log.at(h.now.played) == nil {
		return
	}
	if h.PaintAhead() && h.options.OnCut != nil {
		h.options.OnCut(h.bookmarkAfterPaint())
	}
	h.end = step
	h.log.cutFrom(h.now.played)
	h.cutSamples(step)
	h.dropOrigins(func(o *origin) bool { return o.step > step || o.played > h.now.played })
	h.releaseUnusedVersions()
	h.beginJournal()
}

// These limit what the host keeps. Past one of them, the earliest steps go out of reach.
const (
	mostVersions  = 32
	leastLogBytes = 64 << 20 // The log may take this much even where snapshots may take less.
)

func (h *History) logBudget() int64 { return max(h.options.Budget, leastLogBytes) }

func (h *History) trim() {
	for len(h.versions) > mostVersions || h.log.bytes > h.logBudget() {
		if len(h.versions) > mostVersions && h.expireBookmark() {
			continue
		}
		if len(h.origins) == 0 {
			break
		}
		first := h.origins[0]
		wasSnapshot := first.snapshot != nil
		h.dropOrigins(func(o *origin) bool { return o == first })
		h.forgetUnreachable()
		if !wasSnapshot { // The journal may have started there, and would grow without end.
			h.beginJournal()
		}
	}
	if len(h.origins) == 0 {
		h.forgetUnreachable()
	}
}

// forgetUnreachable drops the inputs and the versions from before the first origin.
func (h *History) forgetUnreachable() {
	keep := h.now.played
	if len(h.origins) > 0 {
		keep = min(keep, h.origins[0].played)
	}
	h.log.cutBefore(keep)
	h.releaseUnusedVersions()
}

func (h *History) releaseUnusedVersions() {
	if len(h.versions) == 0 {
		return
	}
	used := map[*engine.Version]bool{}
	h.addVersions(used)
	for _, b := range h.bookmarks {
		b.addVersions(used)
	}
	var kept []*engine.Version
	for _, version := range h.versions {
		if used[version] {
			kept = append(kept, version)
		} else {
			version.Release()
		}
	}
	h.versions = kept
}

// addVersions adds to a set those that a replay of the timeline may need.
func (t *timeline) addVersions(used map[*engine.Version]bool) {
	used[t.now.version] = true
	for _, o := range t.origins {
		used[o.version] = true
	}
	for _, m := range t.log.marks {
		if m.index >= t.log.first {
			used[t.log.at(m.index).version] = true
		}
	}
	delete(used, nil)
}
