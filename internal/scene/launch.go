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
	Source *Source // of a private kernel; nil for one of the scene's

	Over  []*formula.Formula // nil after an error
	Group []*formula.Formula // nil to let the driver choose
	Pad   bool

	ByPosition bool
	Args       []Arg // all of them by position, or those given by name

	scope *scope
}

var launchKeys = []string{"over", "group", "pad", "args"}

func (s scope) launch(n *tomldoc.Node) *Launch {
	k := &Launch{Kernel: n.Get("kernel").Text(""), scope: &s, Pad: n.Get("pad").Bool(false)}
	over := n.Need("over", `"u" (a buffer, an image, or sizes)`)
	if name, _ := over.AsText(); s.isBuffer(name) {
		if b := s.usable(over); b != nil {
			k.Over = b.Size
		}
	} else if !s.refuseUnknown(over) {
		k.Over = s.counts(over, 3, 1, "the range of "+k.Kernel)
	}
	group := n.Get("group")
	if k.Group = s.counts(group, 3, 1, "the group of "+k.Kernel); k.Over != nil && len(k.Group) > len(k.Over) {
		group.Errorf("group has %d axes, and the range has %d", len(k.Group), len(k.Over)).Try("Give one size for each axis of over.")
		k.Group = nil
	}
	args := n.Get("args")
	if k.ByPosition = args != nil && !args.IsTable(); k.ByPosition {
		for _, item := range args.List() {
			k.Args = append(k.Args, s.arg(item))
		}
		return k
	}
	for _, item := range args.Entries() {
		a := s.arg(item)
		a.Name = item.Key
		k.Args = append(k.Args, a)
	}
	return k
}

// Named finds what binds to the kernel's argument of that name: an entry of args, or else
// whatever has the name in the scene. The Arg is empty where the user has the error already.
func (k *Launch) Named(name string, pos fault.Pos) (Arg, error) {
	if i := slices.IndexFunc(k.Args, func(a Arg) bool { return a.Name == name }); i >= 0 {
		return k.Args[i], nil
	}
	s, a := k.scope, Arg{Name: name, Pos: pos, Text: name}
	if s == nil {
		return a, fault.Failedf("the built-in kernel %s lacks its argument %s", k.Kernel, name)
	}
	if !s.has(name) {
		e := fault.Inputf(pos, "nothing to bind to the argument %q of %s", name, k.Kernel).Suggest(name, "names here", s.known(bufferKind, paramKind))
		return a, e.Try("%s\nDeclare %s in the scene, or give it in the pass: args = { %[2]s = ... }", e.Fix, name)
	}
	var err error
	if !s.isBuffer(name) {
		a.Value, err = s.Value(name)
	} else if a.Buffer = s.find(name).buffer; a.Buffer != nil {
		err = s.permit(name, a.Buffer.Extent().Needs)
	}
	switch {
	case errors.Is(err, formula.ErrReported):
		return Arg{}, nil
	case err != nil:
		return Arg{}, fault.Locate(err, pos)
	}
	return a, nil
}
