package scene

import (
	"maps"
	"slices"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// Pass is one entry of a stage. The stages are init, prepare, step and derive.
type Pass struct {
	Pos    fault.Pos
	Kind   string // This is the key that gives the action, such as "kernel" or "sort".
	Action Action

	// When is nil for a pass that always runs, and Repeat for one that runs once.
	When, Repeat *formula.Formula
	// Until, if set, ends the repeats after one at which it holds.
	Until *formula.Formula
	// Counter is the slot that counts the repeats, or 0 if there is none.
	Counter int
	// Writes are the only buffers whose change matters. If it is nil, all that the action may change do.
	Writes []*Buffer
	// Overwrites says that a derive pass replaces all of its outputs, so they need not be cleared first.
	Overwrites bool
	// Fields are the fields of structs that the action reads. Those of a group's members are their own.
	Fields []*Buffer
}

// Action is what a pass does. There is one type for each entry of passKinds.
type Action interface {
	// writes returns the results of an action that Tandem's own kernels carry out, and nil for the others.
	writes() []*Buffer
}

// passKind is one kind of pass. A new kind needs an entry in passKinds, and a case in package plan's planAction.
type passKind struct {
	key string
	// example shows the contents of the key's table. It is empty if the key takes no table.
	example string
	// read is given the pass's table and the value under key. It returns nil after an error.
	read func(s scope, pass, value *tomldoc.Node) Action
}

func passKinds() []passKind {
	return []passKind{
		{key: "kernel", read: scope.readLaunch},
		{key: "swap", read: scope.readSwap},
		{key: "copy", read: scope.readCopy},
		{key: "fill", read: scope.readFill, example: `buffer = "u", value = 0`},
		{key: "sort", read: scope.readSort, example: `keys = "depth", values = ["pos"]`},
		{key: "scan", read: scope.readScan, example: `of = "alive", into = "offsets"`},
		{key: "reduce", read: scope.readReduce, example: `of = "vel", by = "max", into = "fastest"`},
		{key: "histogram", read: scope.readHistogram, example: `of = "speed", into = "counts", range = [0, 1]`},
		{key: "compact", read: scope.readCompact, example: `keep = "lives", values = ["pos", "lives"], count = "alive"`},
		{key: "grid", read: scope.readGrid, example: `position = "pos", radius = 0.1, into = "grid"`},
		{key: "fft", read: scope.readFFT, example: `of = "u", into = "spectrum"`},
		{key: "stencil", read: scope.readStencil, example: `function = "diffuse", writes = "u", radius = 1, boundary = "periodic"`},
		{key: "passes", read: scope.readGroup},
	}
}

// Swap makes two buffers trade places.
type Swap [2]*Buffer

// Copy copies the first buffer to the second.
type Copy [2]*Buffer

// Fill sets every element of a buffer.
type Fill struct {
	Buffer *Buffer
	Value  *formula.Formula
}

// Group is passes that run, or repeat, together.
type Group []*Pass

func (Swap) writes() []*Buffer  { return nil }
func (Copy) writes() []*Buffer  { return nil }
func (Fill) writes() []*Buffer  { return nil }
func (Group) writes() []*Buffer { return nil }

func (l *loader) readStages(root *tomldoc.Node) {
	s := l.scene
	initial, prepare, step := root.Get("init"), root.Get("prepare"), root.Get("step")
	s.Init = l.perStep().readPasses(initial, false)
	s.Prepare = l.perStep().readPasses(prepare, false)
	s.Step = l.perStep().readPasses(step, false)
	s.Derive = l.perFrame().readPasses(root.Get("derive"), true)
	for _, stage := range []*tomldoc.Node{initial, prepare, step, root.Get("derive")} {
		dropPassNames(stage)
	}
	s.StartText = initial.Source() + prepare.Source()
	s.StepText = step.Source()
}

// readPasses reads a list of passes, and leaves out those that are too wrong to check further.
// With takesWrites, they may have the keys writes and overwrites.
func (s scope) readPasses(list *tomldoc.Node, takesWrites bool) []*Pass {
	var passes []*Pass
	for _, n := range list.List() {
		if n.Table() == nil {
			continue
		}
		if p := s.readPass(n, takesWrites); p != nil {
			passes = append(passes, p)
		}
	}
	return passes
}

func (s scope) readPass(n *tomldoc.Node, takesWrites bool) *Pass {
	p := &Pass{Repeat: s.count(n.Get("repeat"), 0, "repeat")}
	if counter := n.Get("counter"); counter != nil {
		s, p.Counter = s.withCounter(counter)
	}
	s.pass = p
	p.When = s.scalar(n.Get("when"))
	p.Until = s.scalar(n.Get("until"))
	if n.Get("until") != nil && n.Get("repeat") == nil {
		n.Get("until").Errorf("until ends a pass's repetitions, and this pass has no repeat").
			Try("Add the most repetitions, as in repeat = 1000. To end the whole run, put until at the top of the file, before any [table].")
	}
	s.readPassName(n)
	if takesWrites {
		p.Overwrites = n.Get("overwrites").Bool(false)
		for _, item := range n.Get("writes").List() {
			if b := s.anyBuffer(item); b != nil {
				p.Writes = append(p.Writes, b.Whole())
			}
		}
	}
	kind, ok := kindOfPass(n)
	if !ok {
		return nil
	}
	value := n.Get(kind.key)
	takesTable := kind.example != ""
	if takesTable && !value.IsTable() {
		value.Errorf("%s must be a table", kind.key).Try("As in: %s = { %s }", kind.key, kind.example)
		return nil
	}
	p.Pos, p.Kind = value.Pos, kind.key
	p.Action = kind.read(s, n, value)
	if takesTable {
		value.Done()
	}
	n.Done()
	if p.Action == nil || !s.checkFieldsAreRead(p.Action, p.Pos) {
		return nil
	}
	if results := p.Action.writes(); results != nil {
		p.Writes = slices.DeleteFunc(slices.Clone(results), func(b *Buffer) bool { return b.Field != nil })
	}
	return p
}

// kindOfPass finds the one kind whose key the pass has. It records an error if there is none, or several.
func kindOfPass(n *tomldoc.Node) (passKind, bool) {
	var keys []string
	var found []passKind
	for _, kind := range passKinds() {
		keys = append(keys, kind.key)
		if n.Get(kind.key) != nil {
			found = append(found, kind)
		}
	}
	switch len(found) {
	case 1:
		return found[0], true
	case 0:
		n.Errorf("this pass does nothing").Try("Give it one of: %s.", strings.Join(keys, ", "))
		// Most often "kernel" is missing or misspelt, so a launch's other keys are not reported as unknown.
		for _, key := range launchKeys {
			n.Get(key)
		}
		n.Done()
	default:
		n.Errorf("this pass has both %s and %s", found[0].key, found[1].key).Try("A pass does one thing: make it two passes.")
	}
	return passKind{}, false
}

// withCounter returns a scope that also knows the counter that n names, and the counter's slot.
func (s scope) withCounter(n *tomldoc.Node) (scope, int) {
	name := n.Text("i")
	if s.find(name) != nil || s.locals[name] != nil || !identifier.MatchString(name) {
		n.Errorf("%q cannot name a counter", name).Try("Choose a plain name that no parameter, buffer, probe or outer counter has.")
	}
	slot := s.newSlots(1)
	locals := map[string]*formula.Formula{name: formula.Slots(slot, 1, formula.Counter).Integers()}
	maps.Copy(locals, s.locals)
	s.locals = locals
	return s, slot
}

// passBuffer returns the buffer of numbers that n names, if the passes of this stage may use it.
func (s scope) passBuffer(n *tomldoc.Node) *Buffer { return s.numbers(n, s.anyPassBuffer(n)) }

// anyPassBuffer is like passBuffer, and also takes a buffer of structs.
func (s scope) anyPassBuffer(n *tomldoc.Node) *Buffer {
	b := s.anyBuffer(n)
	if b == nil {
		return nil
	}
	if err := s.checkAllowed(b.Name, b.Extent().Needs); err != nil {
		s.report(err, n.Pos)
		return nil
	}
	if b.Field != nil && !slices.Contains(s.pass.Fields, b) {
		s.pass.Fields = append(s.pass.Fields, b)
	}
	return b
}

func (s scope) readGroup(_, n *tomldoc.Node) Action { return Group(s.readPasses(n, false)) }

func (s scope) readSwap(_, n *tomldoc.Node) Action {
	pair, ok := s.readPair(n)
	if !ok {
		return nil
	}
	return Swap(pair)
}

func (s scope) readCopy(_, n *tomldoc.Node) Action {
	pair, ok := s.readPair(n)
	if !ok {
		return nil
	}
	return Copy(pair)
}

// readPair reads the two buffers of a swap or a copy. Only a copy may pair a buffer with an image.
func (s scope) readPair(n *tomldoc.Node) (pair [2]*Buffer, ok bool) {
	if len(n.List()) != 2 {
		n.Errorf("%s takes two names", n.Key).Try(`As in: %s = ["u", "next"]. For more pairs, write more passes.`, n.Key)
		return pair, false
	}
	a, b := s.anyPassBuffer(n.Items[0]), s.anyPassBuffer(n.Items[1])
	if a == nil || b == nil {
		return pair, false
	}
	if a == b {
		n.Errorf("%s names %s twice", n.Key, a.Name).Try("Name two different buffers.")
		return pair, false
	}
	sameType := a.Kind() == b.Kind()
	if n.Key == "copy" && (a.Format == nil || b.Format == nil) {
		sameType = a.Type == b.Type
	}
	vars := s.scene.TypicalVars()
	sameSize := a.PerView() == b.PerView() && slices.Equal(a.Axes(vars), b.Axes(vars))
	if !sameType || !sameSize {
		n.Errorf("cannot %s %s, %s, and %s, %s", n.Key, a.Name, s.scene.Describe(a), b.Name, s.scene.Describe(b)).Try("Give both the same type and size.")
		return pair, false
	}
	return [2]*Buffer{a, b}, true
}

func (s scope) readFill(_, n *tomldoc.Node) Action {
	b := s.anyPassBuffer(n.Need("buffer", `"u"`))
	valueKey := n.Get("value")
	if b == nil {
		return nil
	}
	value := formula.Const(0)
	if valueKey != nil {
		value = s.element(valueKey, b)
	}
	if value == nil {
		return nil
	}
	if value.Needs == 0 { // A fixed value that does not fit the type is refused before the run.
		err := b.Encode(make([]byte, b.Type.Size()), value, s.scene.start)
		s.report(err, value.Pos)
	}
	return Fill{Buffer: b, Value: value}
}
