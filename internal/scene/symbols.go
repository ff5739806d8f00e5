package scene

import (
	"regexp"
	"slices"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

type symbolKind string

const (
	paramKind  symbolKind = "parameter"
	bufferKind symbolKind = "buffer"
	probeKind  symbolKind = "probe"
)

// symbol is a name of the scene. It is resolved when first needed, so that order in the file
// does not matter. After that, value and buffer are both nil if it has an error.
type symbol struct {
	name     string
	kind     symbolKind
	pos      fault.Pos
	resolve  func()
	resolved bool

	value  *formula.Formula
	buffer *Buffer
	probe  *Probe
	param  *Param

	setting *tomldoc.Node // of a param: replaces the scene's value
	draft   *bufferDraft
}

// isGrid reports whether a grid pass declared the name. Every other buffer has a draft.
func (sym *symbol) isGrid() bool { return sym.kind == bufferKind && sym.draft == nil }

var identifier = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

func reserved(name string) bool { return name == "dt" || name == "seed" || name == "steps_per_frame" }

// declare adds the name of n to the one namespace, or is nil after an error.
func (l *loader) declare(n *tomldoc.Node, kind symbolKind) *symbol {
	other := l.find(n.Key)
	switch {
	case !identifier.MatchString(n.Key):
		n.Errorf("%q cannot name a %s", n.Key, kind).Try("A name is letters, digits and underscores, as in a kernel.")
	case reserved(n.Key):
		n.Errorf("the name %q is reserved", n.Key).Try("Set %s at the top of the file, before any [table], or choose another name.", n.Key)
	case other != nil:
		n.Errorf("%q is already the name of a %s, on line %d", n.Key, other.kind, other.pos.Line).
			Try("Params, buffers, images and probes share one set of names: rename one of the two.")
	default:
		return l.add(n.Key, kind, n.Pos)
	}
	return nil
}

func (l *loader) add(name string, kind symbolKind, pos fault.Pos) *symbol {
	sym := &symbol{name: name, kind: kind, pos: pos}
	l.symbols = append(l.symbols, sym)
	return sym
}

func (l *loader) find(name string) *symbol {
	for _, sym := range l.symbols {
		if sym.name == name {
			return sym
		}
	}
	return nil
}

func (l *loader) names(kinds ...symbolKind) []string {
	var names []string
	for _, sym := range l.symbols {
		if slices.Contains(kinds, sym.kind) {
			names = append(names, sym.name)
		}
	}
	return names
}

// named is the symbol of that kind, not yet resolved, or nil after an error at pos.
func (l *loader) named(name string, kind symbolKind, pos fault.Pos) *symbol {
	sym := l.find(name)
	switch {
	case sym == nil:
		l.errs.Inputf(pos, "unknown %s %q", kind, name).Suggest(name, string(kind)+"s", l.names(kind))
	case sym.kind != kind:
		l.errs.Inputf(pos, "%q is a %s, and a %s is needed here", name, sym.kind, kind).Suggest(name, string(kind)+"s", l.names(kind))
	default:
		return sym
	}
	return nil
}

func (l *loader) resolveAll(kinds ...symbolKind) {
	for _, sym := range l.symbols {
		if slices.Contains(kinds, sym.kind) {
			l.need(sym)
		}
	}
}

func (l *loader) need(sym *symbol) {
	if start := slices.Index(l.resolving, sym); start >= 0 {
		var chain []string
		for _, link := range l.resolving[start:] {
			chain = append(chain, link.name)
		}
		l.errs.Inputf(sym.pos, "a cycle: %s -> %s", strings.Join(chain, " -> "), sym.name).Try("Give one of them a value that does not depend on the others.")
		return
	}
	if !sym.resolved {
		l.resolving = append(l.resolving, sym)
		sym.resolve()
		l.resolving, sym.resolved = l.resolving[:len(l.resolving)-1], true
	}
}

// buffer is the buffer or image that n names, or nil if n is absent or wrong.
func (l *loader) buffer(n *tomldoc.Node) *Buffer {
	if !n.NeedText() {
		return nil
	}
	if sym := l.named(n.Text(""), bufferKind, n.Pos); sym != nil {
		l.need(sym)
		return sym.buffer
	}
	return nil
}

var builtinNames = []string{"step", "time", "mouse", "mouse_move", "buttons", "window", "camera"}

// BuiltinValue is a built-in value, whatever the scene has given that name to. It is nil for
// other names.
func BuiltinValue(name string) *formula.Formula {
	switch name {
	case "step":
		return formula.Slots(StepSlot, 1, formula.Clock)
	case "time":
		return formula.Slots(TimeSlot, 1, formula.Clock)
	case "mouse":
		return formula.Slots(MouseSlot, 3, formula.Mouse)
	case "mouse_move":
		return formula.Slots(MouseMoveSlot, 3, formula.Mouse)
	case "buttons":
		return formula.Slots(ButtonsSlot, 1, formula.Mouse)
	case "window":
		return formula.Slots(WindowSlot, 2, formula.View)
	case "camera":
		return formula.Slots(CameraSlot, 16, formula.View)
	}
	f, _ := formula.Constant(name)
	return f
}
