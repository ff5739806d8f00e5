package scene

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"tandem/internal/fault"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// scope is a place in the file where values are written. It says what they may depend on there.
// Its readers return nil for a value that is absent, and for one that is wrong after recording why.
type scope struct {
	*loader
	allow formula.Needs
	// locals are names that exist only here, such as the counters of the passes around it.
	locals map[string]*formula.Formula
	// reads, if set, collects what the values read from the device, for a frame to fetch all at once.
	reads *[]formula.Read
	// pass, if set, is the one that is being read. It collects the fields that its keys name.
	pass *Pass
	// isEnding says that the value is a condition at which the run ends.
	isEnding bool
}

// These are what a value may depend on in a step, and in a frame.
const (
	inSteps  = formula.Clock | formula.Mouse | formula.Counter | formula.Device
	inFrames = inSteps | formula.View
)

// fixed returns the scope of values that are settled before a run starts.
func (l *loader) fixed() scope { return scope{loader: l} }

// perStep returns the scope of values that are evaluated for each step.
func (l *loader) perStep() scope { return scope{loader: l, allow: inSteps} }

// perFrame returns the scope of values that are evaluated for each frame.
func (l *loader) perFrame() scope { return scope{loader: l, allow: inFrames} }

// Value implements formula.Scope.
func (s scope) Value(name string) (*formula.Formula, error) {
	f, err := s.findValue(name)
	if err != nil {
		return nil, err
	}
	return f, s.checkAllowed(name, f.Needs)
}

// findValue looks among the locals, then the scene's names, and then the built-in values.
func (s scope) findValue(name string) (*formula.Formula, error) {
	if local := s.locals[name]; local != nil {
		return local, nil
	}
	sym := s.find(name)
	switch {
	case sym == nil:
		if builtin := s.builtin(name); builtin != nil {
			return builtin, nil
		}
		return nil, fault.Inputf(fault.Pos{}, "unknown name %q", name).Suggest(name, "names here", s.known(paramKind))
	case sym.kind == bufferKind:
		return nil, fault.Inputf(fault.Pos{}, "%q is a buffer, and a number is needed here", name).
			Try("Its first element is value(%s), and its size is len(%[1]s) or size(%[1]s).x. To compute with every element, write a kernel.", name)
	case sym.kind == probeKind && s.allow&formula.Probe == 0:
		return nil, fault.Inputf(fault.Pos{}, "%q is a probe, which cannot be used here", name).
			Try("Probes are for other probes, text, plots, notes, requirements, tests and ending a run. Here, read a buffer with value(), if need be one that a reduce pass fills.")
	}
	s.resolve(sym)
	if sym.value == nil {
		return nil, formula.ErrReported
	}
	return sym.value, nil
}

// About implements formula.Scope, for the functions that take the name of a buffer or a probe.
func (s scope) About(function, name string) (*formula.Formula, error) {
	switch function {
	case "len", "size":
		return s.aboutBuffer(function, name)
	case "frames", "frame_time", "count", "corner", "sides", "spacing":
		return s.aboutFile(function, name)
	}
	sym := s.find(name)
	if sym == nil || sym.kind != probeKind {
		return nil, fault.Inputf(fault.Pos{}, "%s() takes a probe, and %q is none", function, name).Suggest(name, "probes", s.names(probeKind))
	}
	if _, err := s.Value(name); err != nil {
		return nil, err
	}
	return sym.probe.useHistory(function), nil
}

func (s scope) aboutBuffer(function, name string) (*formula.Formula, error) {
	if !s.isBuffer(name) {
		return nil, fault.Inputf(fault.Pos{}, "%s() takes a buffer, and %q is none", function, name).Suggest(name, "buffers", s.names(bufferKind))
	}
	sym := s.find(name)
	s.resolve(sym)
	if sym.buffer == nil {
		return nil, formula.ErrReported
	}
	f := cmp.Or(sym.length, sym.buffer.Len().Integers())
	if function == "size" {
		f = cmp.Or(sym.size, sym.buffer.Extent().Integers())
	}
	return f, s.checkAllowed(name, f.Needs)
}

// checkAllowed refuses a name that depends on more than this place allows.
func (s scope) checkAllowed(name string, needs formula.Needs) error {
	forbidden := needs &^ s.allow
	switch {
	case forbidden == 0:
		return nil
	case forbidden == formula.View && s.allow != 0:
		return fault.Inputf(fault.Pos{}, "%q belongs to a view, so only [[derive]] may use it", name).
			Try("Each window has its own size and camera, and all show one simulation. Move this pass to [[derive]].")
	}
	return fault.Inputf(fault.Pos{}, "%q changes during a run, and this value is fixed before it starts", name).Try("Use only parameters and numbers here.")
}

// has reports whether the name means anything here.
func (s scope) has(name string) bool {
	return s.locals[name] != nil || s.find(name) != nil || s.builtin(name) != nil
}

func (l *loader) isBuffer(name string) bool {
	sym := l.find(name)
	return sym != nil && sym.kind == bufferKind || l.isField(name)
}

// lookUp returns either the buffer or the value that has a name here.
func (s scope) lookUp(name string) (*Buffer, *formula.Formula, error) {
	if !s.isBuffer(name) {
		value, err := s.Value(name)
		return nil, value, err
	}
	b := s.find(name).buffer
	if b == nil {
		return nil, nil, formula.ErrReported
	}
	return b, nil, s.checkAllowed(name, b.Extent().Needs)
}

// checkKnown records an error, and reports false, if n is a bare name that means nothing here.
// Unlike an expression's error, this one suggests buffers too.
func (s scope) checkKnown(n *tomldoc.Node) bool {
	name, _ := n.AsText()
	if identifier.MatchString(name) && !s.has(name) {
		n.Errorf("unknown name %q", name).Suggest(name, "names here", s.known(bufferKind, paramKind))
		return false
	}
	return true
}

// known lists the names to suggest here, with those of the scene that are of the given kinds.
func (s scope) known(kinds ...symbolKind) []string {
	if s.allow&formula.Probe != 0 {
		kinds = append(kinds, probeKind)
	}
	builtins := slices.DeleteFunc(slices.Clone(builtinNames), func(name string) bool { return s.locals[name] != nil })
	return slices.Concat(slices.Sorted(maps.Keys(s.locals)), s.names(kinds...), builtins)
}

// value reads a number, a bool, an expression or a list of those.
func (s scope) value(n *tomldoc.Node) *formula.Formula {
	if n == nil {
		return nil
	}
	f := s.compile(n)
	if f == nil {
		return nil
	}
	placed := *f // The formula may be a param's own, which must keep its place.
	placed.Pos = n.Pos
	return &placed
}

func (s scope) compile(n *tomldoc.Node) *formula.Formula {
	switch v := n.Value.(type) {
	case int64:
		return formula.Int(v)
	case float64:
		return formula.Float(v)
	case bool:
		return formula.Bool(v)
	case string:
		f, err := s.compileText(v, n.Pos)
		if err != nil {
			s.report(err, n.Pos)
			return nil
		}
		return f
	}
	if n.IsArray() {
		items := make([]*formula.Formula, len(n.Items))
		for i, item := range n.Items {
			items[i] = s.value(item)
		}
		if slices.Contains(items, nil) {
			return nil
		}
		if f := formula.Join(items...); f.Width() >= 1 && f.Width() <= 16 {
			return f
		}
	}
	s.errs.Inputf(n.Pos, "%s must be a number, an expression in quotes, or a list of 1 to 16 of them", n.Key).Try(`As in: 0.5, "n / 2" or [0, 1, 0].`)
	return nil
}

// refuseWord reports whether n is one word that names nothing here. If so, it records an error that also has the remedy.
func (s scope) refuseWord(n *tomldoc.Node, remedy string) bool {
	word, _ := n.AsText()
	if !identifier.MatchString(word) {
		return false
	}
	_, err := s.compileText(word, n.Pos)
	var e *fault.Error
	if s.has(word) || !errors.As(err, &e) {
		return false
	}
	e.Fix += "\n" + remedy
	s.report(e, n.Pos)
	return true
}

// vector reads a value of least to most components.
func (s scope) vector(n *tomldoc.Node, least, most int) *formula.Formula {
	if text, _ := n.AsText(); least == 3 && slices.Contains([]string{"x", "y", "z"}, text) && s.refuseWord(n, "Give a vector. The z axis is [0, 0, 1].") {
		return nil
	}
	f := s.value(n)
	if f == nil {
		return nil
	}
	f = f.Narrowed(most)
	if f.Width() >= least && f.Width() <= most {
		return f
	}
	e := s.errs.Inputf(n.Pos, "%s has %s", n.Key, fault.Count(f.Width(), "component"))
	if least == most {
		e.Try("It takes %s.", fault.Count(least, "number"))
	} else {
		e.Try("It takes a list of %d to %d numbers.", least, most)
	}
	return nil
}

func (s scope) scalar(n *tomldoc.Node) *formula.Formula { return s.vector(n, 1, 1) }

// within is like scalar, with limits. A fixed value beyond them is an error, and one that changes stops at them.
func (s scope) within(n *tomldoc.Node, least, most float64, remedy string) *formula.Formula {
	if s.refuseWord(n, remedy) {
		return nil
	}
	f := s.scalar(n)
	if f == nil {
		return nil
	}
	if f.Needs == 0 {
		if v := f.Value(s.scene.start); !(v >= least && v <= most) {
			n.Errorf("%s is %v", n.Key, v).Try("%s", remedy)
		}
	}
	return f.Map(func(v float64) float64 {
		if v > least {
			return min(v, most)
		}
		return least // NaN comes here too.
	})
}

// number is like scalar, with a fallback for a value that is absent or wrong.
func (s scope) number(n *tomldoc.Node, fallback float64) *formula.Formula {
	if f := s.scalar(n); f != nil {
		return f
	}
	return formula.Const(fallback)
}

// counts reads a list of up to maxLen whole numbers, none below least. Those that never change are
// checked at once, and the others when they are used. The text what names them in an error.
func (s scope) counts(n *tomldoc.Node, maxLen, least int, what string) []*formula.Formula {
	f := s.vector(n, 1, maxLen)
	if f == nil {
		return nil
	}
	all := make([]*formula.Formula, f.Width()-f.Spare) // Twice the size of a 2D buffer has no third axis of 2.
	for i := range all {
		all[i] = f.Component(i)
		if f.Needs != 0 {
			continue
		}
		if _, err := all[i].Count(s.scene.start, least, what); err != nil {
			s.report(err, n.Pos)
			return nil
		}
	}
	return all
}

// count is like counts for one number.
func (s scope) count(n *tomldoc.Node, least int, what string) *formula.Formula {
	if all := s.counts(n, 1, least, what); all != nil {
		return all[0]
	}
	return nil
}

// firstOf reads the key count, which limits a pass or a probe to the first elements of b. Without it the result
// is nil, unless b follows frames that differ in length.
func (s scope) firstOf(table *tomldoc.Node, b *Buffer) *formula.Formula {
	count := s.scalar(table.Get("count"))
	if b == nil {
		return nil
	}
	if count == nil {
		return b.LiveCount()
	}
	if count.Needs == 0 && !(count.Value(s.scene.start) >= 0) {
		table.Get("count").Errorf("count is %v", count.Value(s.scene.start)).Try("Give how many elements to take, from 0 on.")
	}
	return formula.AtMost(count, b.Len())
}

// fixedInts is like counts for numbers that never change, and evaluates them.
func (l *loader) fixedInts(n *tomldoc.Node, maxLen, least int, what string) []int {
	var all []int
	for _, f := range l.fixed().counts(n, maxLen, least, what) {
		all = append(all, int(f.Value(l.scene.start)))
	}
	return all
}

// fixedInt is like fixedInts for one number. It reports false if n is absent or wrong.
func (l *loader) fixedInt(n *tomldoc.Node, least int, what string) (int, bool) {
	values := l.fixedInts(n, 1, least, what)
	if values == nil {
		return 0, false
	}
	return values[0], true
}

// color reads "#rrggbb", or three or four numbers from 0 to 1. The result always has an alpha.
func (s scope) color(n *tomldoc.Node) *formula.Formula {
	if s.refuseWord(n, `A colour is written as "#rrggbb", so white is "#ffffff". "#00000000" is transparent.`) {
		return nil
	}
	f := s.vector(n, 3, 4)
	if f != nil && f.Width() == 3 {
		return formula.Join(f, formula.Const(1))
	}
	return f
}
