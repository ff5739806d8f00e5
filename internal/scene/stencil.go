package scene

import (
	"cmp"
	"fmt"
	"slices"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// Stencil applies one of the scene's functions to each cell of a grid.
type Stencil struct {
	// Call names the function, and binds its parameters as those of a kernel are bound. It has no range.
	Call Launch
	// Writes are the fields that the function changes. They all have the size of the grid.
	Writes []*Buffer

	// Fields are the buffers that have a neighbourhood of their own. All others have Common.
	Fields []StencilField
	Common Neighbourhood

	// Fuse is the number of steps in one sweep over memory, or Automatic.
	Fuse int
}

// Automatic leaves it to a trial on the device how many steps are fused.
const Automatic = -1

// These bound what a stencil may ask for. They are far beyond what any scheme or device gains by.
const (
	largestRadius = 64
	MostFused     = 16
)

// StencilField is an entry of a stencil's table of fields.
type StencilField struct {
	Buffer *Buffer
	Pos    fault.Pos
	Neighbourhood
}

// Neighbourhood says how far a function may read from its own cell, and what it finds beyond the grid.
type Neighbourhood struct {
	// Low and High are the numbers of cells towards the start and the end of each axis.
	Low, High int
	// Faces has the low and the high face of each axis.
	Faces [3][2]Boundary
}

// Reaches reports whether the neighbourhood has more than the cell itself.
func (n Neighbourhood) Reaches() bool { return n.Low > 0 || n.High > 0 }

// Boundary is what lies beyond one face of a grid.
type Boundary struct {
	Rule  BoundaryRule
	Value *formula.Formula // It is set for the rule Fixed.
}

// BoundaryRule is a kind of boundary. kernels/tandem/stencil.h has the same numbers.
type BoundaryRule int

// These are the rules.
const (
	Unstated BoundaryRule = iota
	Periodic
	Clamped
	Mirrored
	Fixed
)

// boundaryNames are those of Periodic, Clamped and Mirrored.
var boundaryNames = []string{"periodic", "clamped", "mirrored"}

const boundaryChoices = `"periodic", "clamped", "mirrored", or the value that lies beyond the grid`

func (a *Stencil) writes() []*Buffer { return a.Writes }

// Grid is a buffer with the size of the grid.
func (a *Stencil) Grid() *Buffer { return a.Writes[0] }

// Around gives the neighbourhood of one of the stencil's fields.
func (a *Stencil) Around(b *Buffer) Neighbourhood {
	if i := slices.IndexFunc(a.Fields, func(f StencilField) bool { return f.Buffer == b }); i >= 0 {
		return a.Fields[i].Neighbourhood
	}
	if b.Rim != nil {
		return Neighbourhood{}
	}
	return a.Common
}

// SameGrid reports whether two buffers have the same size along each axis.
func (s *Scene) SameGrid(a, b *Buffer) bool {
	vars := s.TypicalVars()
	return a.PerView() == b.PerView() && slices.Equal(a.Axes(vars), b.Axes(vars))
}

// CheckField says why b cannot be a field on the grid of another buffer, if it cannot. The error has no place.
func (s *Scene) CheckField(b, grid *Buffer) *fault.Error {
	const readWhole = "To read it by index, declare it as in: global const %s *%s."
	switch {
	case b.Format != nil:
		return fault.Inputf(fault.Pos{}, "%s is an image, and a stencil's fields are buffers", b.Name).
			Try("Make it a buffer. A stencil can also read an image that it takes as a read_only image%dd_t.", len(b.Size))
	case b.Type.Struct != nil:
		return fault.Inputf(fault.Pos{}, "%s holds structs, which a stencil cannot take as a field", b.Name).
			Try("Give it a vector type, or make it several buffers. "+readWhole, b.Type, b.Name)
	case b.Type.Scalar == elem.Half:
		return fault.Inputf(fault.Pos{}, "%s is a buffer of %s, which a stencil cannot take as a field", b.Name, b.Type).Try("Make it float.")
	case b.Planes > 0:
		return fault.Inputf(fault.Pos{}, "%s has planes, which a stencil's field cannot have", b.Name).
			Try("Give it a vector type, or make it several buffers. "+readWhole, b.Type, b.Name)
	case !s.SameGrid(b, grid):
		return fault.Inputf(fault.Pos{}, "%s is %s, and this stencil's grid is that of %s, %s", b.Name, s.Describe(b), grid.Name, s.Describe(grid)).
			Try("Give all its fields one size. "+readWhole, b.Type, b.Name)
	}
	return nil
}

func (s scope) readStencil(pass, n *tomldoc.Node) Action {
	errorsBefore := s.errs.Len()
	function, writes := n.Need("function", `"diffuse"`), n.Need("writes", `"u"`)
	a := &Stencil{Call: Launch{Kernel: function.Text(""), Args: s.readNamedArgs(pass.Get("args")), scope: s}, Fuse: Automatic}
	for _, item := range writes.List() {
		if b := s.anyPassBuffer(item); b != nil && !slices.Contains(a.Writes, b) {
			a.Writes = append(a.Writes, b)
			s.checkField(item, b, a.Grid())
		}
	}
	if writes != nil && len(writes.List()) == 0 {
		writes.Errorf("this stencil writes nothing").Try(`Name the fields that %s changes, as in writes = ["u", "v"].`, a.Call.Kernel)
	}
	fuse := n.Get("fuse")
	if steps, stated := s.fixedInt(fuse, 0, "fuse"); stated {
		a.Fuse = steps
	}
	if a.Fuse > MostFused {
		fuse.Errorf("fuse is %d", a.Fuse).Try("Give it 0 to %d, or leave it out for Tandem to choose.", MostFused)
	}
	fields := n.Get("fields")
	if a.Writes == nil {
		n.Get("radius")
		n.Get("boundary")
		return nil
	}
	a.Common = s.readNeighbourhood(n, Neighbourhood{}, a.Grid())
	for _, entry := range fields.Entries() {
		s.readStencilField(entry, a)
	}
	if s.errs.Len() > errorsBefore {
		return nil
	}
	return a
}

func (s scope) checkField(n *tomldoc.Node, b, grid *Buffer) {
	if e := s.scene.CheckField(b, grid); e != nil {
		s.errs.Add(e.At(n.Pos))
	}
}

func (s scope) readStencilField(n *tomldoc.Node, a *Stencil) {
	sym := s.findKind(n.Key, bufferKind, n.Pos)
	if sym == nil || sym.buffer == nil || n.Table() == nil {
		return
	}
	defer n.Done()
	b := sym.buffer
	s.checkField(n, b, a.Grid())
	around := s.readNeighbourhood(n, a.Around(b), a.Grid())
	if b.Rim != nil && around.Reaches() {
		n.Errorf("%s has a rim, so a stencil cannot read its neighbours", b.Name).Try("Leave out its radius, or the buffer's rim.")
	}
	a.Fields = append(a.Fields, StencilField{Buffer: b, Pos: n.Pos, Neighbourhood: around})
}

// readNeighbourhood reads the keys radius and boundary of a table. What they leave out is inherited.
func (s scope) readNeighbourhood(n *tomldoc.Node, inherited Neighbourhood, grid *Buffer) Neighbourhood {
	around := inherited
	errorsBefore := s.errs.Len()
	radius, boundary := n.Get("radius"), n.Get("boundary")
	if radius.IsTable() {
		around.Low, around.High = s.readRadius(radius.Need("low", "0")), s.readRadius(radius.Need("high", "1"))
		radius.Done()
	} else if radius != nil {
		around.Low = s.readRadius(radius)
		around.High = around.Low
	}
	axes := len(grid.Size)
	if boundary.IsTable() {
		s.readFaces(boundary, around.Faces[:axes])
	} else if boundary != nil {
		all := s.readBoundary(boundary)
		for axis := range axes {
			around.Faces[axis] = [2]Boundary{all, all}
		}
	}
	if around.Reaches() && s.errs.Len() == errorsBefore {
		checkFaces(cmp.Or(boundary, radius, n), around.Faces[:axes])
	}
	return around
}

func (s scope) readRadius(n *tomldoc.Node) int {
	cells, _ := s.fixedInt(n, 0, "the radius")
	if cells > largestRadius {
		n.Errorf("the radius is %d cells", cells).Try("It may be %d at most. For more, write a kernel.", largestRadius)
	}
	return cells
}

// readFaces reads a table with keys such as x, for both faces of an axis, and y_low, for one.
func (s scope) readFaces(n *tomldoc.Node, faces [][2]Boundary) {
	defer n.Done()
	for axis := range faces {
		if both := n.Get(string("xyz"[axis])); both != nil {
			boundary := s.readBoundary(both)
			faces[axis] = [2]Boundary{boundary, boundary}
		}
		for side := range 2 {
			if one := n.Get(faceName(axis, side)); one != nil {
				faces[axis][side] = s.readBoundary(one)
			}
		}
	}
}

func faceName(axis, side int) string {
	return fmt.Sprintf("%c_%s", "xyz"[axis], []string{"low", "high"}[side])
}

func (s scope) readBoundary(n *tomldoc.Node) Boundary {
	isRule := func(item *tomldoc.Node) bool {
		name, _ := item.AsText()
		return slices.Contains(boundaryNames, name)
	}
	if n.IsArray() && slices.ContainsFunc(n.Items, isRule) {
		n.Errorf("a list is one fixed value, with several components").Try(`To give each axis its own boundary, write a table: { x = "periodic", y = "clamped" }.`)
		return Boundary{}
	}
	name, _ := n.AsText()
	if i := slices.Index(boundaryNames, name); i >= 0 {
		return Boundary{Rule: Periodic + BoundaryRule(i)}
	}
	if identifier.MatchString(name) && !s.has(name) {
		e := n.Errorf("unknown boundary %q", name).Suggest(name, "choices", boundaryNames)
		e.Fix += " For a fixed value, give a number, a vector or an expression."
		return Boundary{}
	}
	return Boundary{Rule: Fixed, Value: s.value(n)}
}

// checkFaces records an error at n for the first face that lacks a boundary, or does not suit its opposite.
func checkFaces(n *tomldoc.Node, faces [][2]Boundary) {
	for axis, pair := range faces {
		for side, face := range pair {
			if face.Rule == Unstated {
				n.Errorf("this stencil reads neighbours, and has no boundary for the face %s", faceName(axis, side)).
					Try("Give boundary %s.\nA table gives each axis or face its own, as in { x = \"periodic\", y_low = 1, y_high = \"clamped\" }.", boundaryChoices)
				return
			}
		}
		if (pair[0].Rule == Periodic) != (pair[1].Rule == Periodic) {
			n.Errorf("only one face of the axis %c is periodic", "xyz"[axis]).Try("Make both periodic, or neither.")
			return
		}
	}
}
