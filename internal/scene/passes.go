package scene

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// Pass is one entry of a stage.
type Pass struct {
	Pos          fault.Pos
	Action       any              // *Launch, Swap, Copy, Fill or Group
	When, Repeat *formula.Formula // nil for always and once
	Counter      int              // its counter's slot; 0 for none

	Writes []*Buffer // of a derive pass or a block; nil for whatever it may change
}

// Swap makes two names trade places.
type Swap [2]*Buffer

// Copy copies the first to the second.
type Copy [2]*Buffer

// Fill sets every element.
type Fill struct {
	Buffer *Buffer
	Value  *formula.Formula
}

// Group is passes that run, or repeat, together.
type Group []*Pass

var actions = []string{"kernel", "swap", "copy", "fill", "sort", "scan", "reduce", "grid", "passes"}

// tableExamples show the actions that take a table.
var tableExamples = map[string]string{
	"fill":   `buffer = "u", value = 0`,
	"sort":   `keys = "depth", values = ["pos"]`,
	"scan":   `of = "alive", into = "offsets"`,
	"reduce": `of = "vel", by = "max", into = "fastest"`,
	"grid":   `position = "pos", radius = 0.1, into = "grid"`,
}

func (l *loader) stage(n *tomldoc.Node, derive bool) []*Pass {
	s := scope{loader: l, allow: inSteps}
	if derive {
		s = l.perFrame()
	}
	return s.passes(n, derive)
}

// passes reads a list, leaving out the passes that are too wrong to check further.
func (s scope) passes(list *tomldoc.Node, mayWrite bool) []*Pass {
	var passes []*Pass
	for _, n := range list.List() {
		if n.Table() == nil {
			continue
		}
		if p := s.pass(n, mayWrite); p.Action != nil {
			passes = append(passes, p)
		}
	}
	return passes
}

func (s scope) pass(n *tomldoc.Node, mayWrite bool) *Pass {
	p := &Pass{Pos: n.Pos, Repeat: s.count(n.Get("repeat"), 0, "repeat")}
	if counter := n.Get("counter"); counter != nil {
		s, p.Counter = s.withCounter(counter)
	}
	p.When = s.scalar(n.Get("when"))
	if mayWrite {
		for _, item := range n.Get("writes").List() {
			if b := s.buffer(item); b != nil {
				p.Writes = append(p.Writes, b)
			}
		}
	}
	given := slices.DeleteFunc(slices.Clone(actions), func(key string) bool { return n.Get(key) == nil })
	if len(given) != 1 {
		if len(given) == 0 {
			n.Errorf("this pass does nothing").Try("Give it one of: %s.", strings.Join(actions, ", "))
			for _, key := range launchKeys {
				n.Get(key)
			}
			n.Done()
		} else {
			n.Errorf("this pass has both %s and %s", given[0], given[1]).Try("A pass does one thing: make it two passes.")
		}
		return p
	}
	key := n.Get(given[0])
	if example := tableExamples[given[0]]; example != "" && !key.IsTable() {
		key.Errorf("%s must be a table", key.Key).Try("As in: %s = { %s }", key.Key, example)
		return p
	}
	switch p.Pos = key.Pos; given[0] {
	case "kernel":
		if launch := s.launch(n); key.NeedText() {
			p.Action = launch
		}
	case "swap":
		if pair, ok := s.pair(key); ok {
			p.Action = Swap(pair)
		}
	case "copy":
		if pair, ok := s.pair(key); ok {
			p.Action = Copy(pair)
		}
	case "fill":
		if fill, ok := s.fill(key); ok {
			p.Action = fill
		}
	case "passes":
		p.Action = Group(s.passes(key, false))
	default:
		s.serving = fmt.Sprintf("the %s on line %d", key.Key, key.Pos.Line)
		read := map[string]func(*tomldoc.Node) block{"sort": s.sort, "scan": s.scan, "reduce": s.reduce, "grid": s.grid}[given[0]]
		if b := read(key); b.passes != nil {
			p.Action, p.Writes = b.passes, b.writes
		}
		key.Done()
	}
	n.Done()
	return p
}

func (s scope) withCounter(n *tomldoc.Node) (scope, int) {
	name := n.Text("i")
	if s.find(name) != nil || s.counters[name] != nil || !identifier.MatchString(name) {
		n.Errorf("%q cannot name a counter", name).Try("Choose a plain name that no parameter, buffer, probe or outer counter has.")
	}
	slot := s.newSlots(1)
	counters := map[string]*formula.Formula{name: formula.Slots(slot, 1, formula.Counter)}
	maps.Copy(counters, s.counters)
	s.counters = counters
	return s, slot
}

// usable is the buffer that n names, if passes of this stage may use it.
func (s scope) usable(n *tomldoc.Node) *Buffer {
	b := s.buffer(n)
	if b == nil {
		return nil
	}
	if err := s.permit(b.Name, b.Extent().Needs); err != nil {
		s.report(err, n.Pos)
		return nil
	}
	return b
}

// pair reads the two buffers of a swap or a copy. Only a copy may join a buffer and an image.
func (s scope) pair(n *tomldoc.Node) (pair [2]*Buffer, ok bool) {
	if len(n.List()) != 2 {
		n.Errorf("%s takes two names", n.Key).Try(`As in: %s = ["u", "next"]. For more pairs, write more passes.`, n.Key)
		return pair, false
	}
	a, b := s.usable(n.Items[0]), s.usable(n.Items[1])
	if a == nil || b == nil {
		return pair, false
	}
	vars := s.typicalVars()
	alike := a.Kind() == b.Kind() || n.Key == "copy" && a.Type == b.Type && (a.Format == nil || b.Format == nil)
	switch {
	case a == b:
		n.Errorf("%s names %s twice", n.Key, a.Name).Try("Name two different buffers.")
	case !alike || a.PerView() != b.PerView() || !slices.Equal(a.Axes(vars), b.Axes(vars)):
		n.Errorf("cannot %s %s, %s, and %s, %s", n.Key, a.Name, s.describe(a), b.Name, s.describe(b)).Try("Give both the same type and size.")
	default:
		return [2]*Buffer{a, b}, true
	}
	return pair, false
}

func (s scope) fill(n *tomldoc.Node) (Fill, bool) {
	defer n.Done()
	b, value := s.usable(n.Need("buffer", `"u"`)), n.Get("value")
	if b == nil {
		return Fill{}, false
	}
	f := formula.Const(0)
	if value != nil {
		f = s.element(value, b)
	}
	if f != nil && f.Needs == 0 {
		s.report(b.Encode(make([]byte, b.Type.Size()), f, s.scene.start), f.Pos)
	}
	return Fill{b, f}, f != nil
}

// walk calls visit for each pass, and for those inside groups.
func walk(passes []*Pass, visit func(*Pass)) {
	for _, p := range passes {
		visit(p)
		if group, ok := p.Action.(Group); ok {
			walk(group, visit)
		}
	}
}
