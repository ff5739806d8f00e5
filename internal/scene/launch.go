package scene

import (
	"errors"
	"slices"

	"tandem/internal/fault"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// Launch runs a kernel.
type Launch struct {
	Kernel string

	Over  []*formula.Formula // This is the global size. It is nil after an error.
	Group []*formula.Formula // This is the local size. If it is nil, the driver chooses.
	Pad   bool               // Over is rounded up to whole groups.

	// Args are all of the kernel's arguments if ByPosition is set, and otherwise those given by name.
	Args       []Arg
	ByPosition bool

	scope scope // The other arguments are looked up here, once the compiler has given their names.
}

func (*Launch) writes() []*Buffer { return nil }

// launchKeys are the keys that a pass may have beside "kernel".
var launchKeys = []string{"over", "group", "pad", "args"}

func (s scope) readLaunch(pass, kernel *tomldoc.Node) Action {
	k := &Launch{Kernel: kernel.Text(""), Pad: pass.Get("pad").Bool(false), scope: s}
	k.Over = s.readRange(pass.Need("over", `"u" (a buffer, an image, or sizes)`), k.Kernel)
	group := pass.Get("group")
	k.Group = s.counts(group, 3, 1, "the group of "+k.Kernel)
	for k.Over != nil && len(k.Group) > len(k.Over) && s.isOne(k.Group[len(k.Group)-1]) {
		k.Group = k.Group[:len(k.Group)-1]
	}
	if k.Over != nil && len(k.Group) > len(k.Over) {
		group.Errorf("group has %d axes, and the range has %d", len(k.Group), len(k.Over)).Try("Give one size for each axis of over.")
		k.Group = nil
	}
	args := pass.Get("args")
	k.ByPosition = args != nil && !args.IsTable()
	if k.ByPosition {
		for _, item := range args.List() {
			k.Args = append(k.Args, s.readArg(item))
		}
	} else {
		k.Args = s.readNamedArgs(args)
	}
	if !kernel.NeedText() {
		return nil
	}
	return k
}

func (s scope) readNamedArgs(table *tomldoc.Node) (args []Arg) {
	for _, item := range table.Entries() {
		a := s.readArg(item)
		a.Name = item.Key
		args = append(args, a)
	}
	return args
}

func (s scope) isOne(f *formula.Formula) bool { return f.Needs == 0 && f.Value(s.scene.start) == 1 }

// readRange reads a launch's global size: that of a buffer, or up to three numbers.
func (s scope) readRange(over *tomldoc.Node, kernel string) []*formula.Formula {
	if name, _ := over.AsText(); s.isBuffer(name) {
		s.pass = &Pass{} // The range needs only a field's size, so the pass need not gather it.
		if b := s.anyPassBuffer(over); b != nil {
			return b.Size
		}
		return nil
	}
	if !s.checkKnown(over) {
		return nil
	}
	return s.counts(over, 3, 1, "the range of "+kernel)
}

// Has reports whether args or the scene has anything of that name.
func (k *Launch) Has(name string) bool {
	return k.scope.has(name) || slices.ContainsFunc(k.Args, func(a Arg) bool { return a.Name == name })
}

// Named finds what to bind to the kernel's argument of that name: an entry of args, or else
// whatever has the name in the scene. The Arg is Broken if its error has been reported already.
func (k *Launch) Named(name string, pos fault.Pos) (Arg, error) {
	for _, a := range k.Args {
		if a.Name == name {
			return a, nil
		}
	}
	s := k.scope
	if !s.has(name) {
		e := fault.Inputf(pos, "nothing to bind to the argument %q of %s", name, k.Kernel).Suggest(name, "names here", s.known(bufferKind, paramKind))
		return Arg{}, e.Try("%s\nDeclare %s in the scene, or give it in the pass: args = { %[2]s = ... }", e.Fix, name)
	}
	buffer, value, err := s.lookUp(name)
	switch {
	case errors.Is(err, formula.ErrReported):
		return Arg{}, nil
	case err != nil:
		return Arg{}, fault.Locate(err, pos)
	}
	return Arg{Name: name, Pos: pos, Text: name, Buffer: buffer, Value: value}, nil
}
