package scene

import (
	"fmt"
	"math"
	"regexp"
	"slices"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// Buffer is a buffer or, if Format is set, an image.
type Buffer struct {
	Name   string
	Pos    fault.Pos
	Node   *tomldoc.Node // This is its table. It is nil for one that the scene does not declare.
	Type   elem.Type
	Format *elem.Format
	Size   []*formula.Formula // It has one to three axes, with x the fastest.
	Planes int                // This is a further, slowest axis, or 0 for none.

	// These are the starting contents. Fill is one element, and gives the components that the others lack.
	Fill   []byte
	Values []byte
	File   *Data
	Load   *Data // It replaces the contents after [[init]].
	// ValuesOrigin was subtracted from Values, if those are the vertices of a mesh file.
	ValuesOrigin []elem.Number
	// Place, unless nil, is where its layers and its saved files put it. filePlace is that of the file that it
	// reads, which differs if that is loaded into a grid that the scene has laid out.
	Place, filePlace *Place

	// sizedLike, unless nil, is the buffer whose size it has taken. It has that one's live count too.
	sizedLike *Buffer

	Scratch   bool // No step reads what an earlier step left in it.
	Unwatched bool // NaN or infinity in it is no blow-up.

	HoldsFaces bool   // It is read with part = "faces".
	vertices   string // This names the buffer that its faces index, if the scene says.

	// Rim, if set, is the number of cells at each face in which stencils keep the buffer. Elsewhere they see zeros.
	Rim *formula.Formula

	// Field is set if the buffer stands for a field of another's structs.
	Field *StructField

	// Package plan sets these, and this package never reads them.
	Index   int  // This is its place in the plan's Buffers.
	Private bool // The plan added it, so the scene has no name for it.
	Lasting bool // It is private and holds the past, as trails do, so checkpoints keep it.
	// PartnerOf is set for a private buffer that stencils swap with one of the scene's.
	PartnerOf *Buffer
}

// ReadsAsReal reports whether kernels and shaders see its values as floating-point numbers.
func (b *Buffer) ReadsAsReal() bool { return b.Type.Scalar.Real() || b.normalized() }

// normalized reports whether b is an image whose integers stand for 0 to 1.
func (b *Buffer) normalized() bool { return b.Format != nil && b.Format.Normalized }

// PerView reports whether each view has its own, because its size follows the window's.
func (b *Buffer) PerView() bool {
	return slices.ContainsFunc(b.Size, func(axis *formula.Formula) bool { return axis.Needs != 0 })
}

// Extent returns the size as a vector of three, which can spare the axes that b lacks.
func (b *Buffer) Extent() *formula.Formula {
	axes := []*formula.Formula{formula.Const(1), formula.Const(1), formula.Const(1)}
	copy(axes, b.Size)
	extent := formula.Join(axes...)
	extent.Spare = 3 - max(len(b.Size), 1)
	return extent
}

// Len returns the number of elements, in all planes.
func (b *Buffer) Len() *formula.Formula {
	return &formula.Formula{Needs: b.Extent().Needs, Parts: []formula.Part{func(v formula.Vars) float64 {
		n := float64(max(b.Planes, 1))
		for _, axis := range b.Size {
			n *= axis.Value(v)
		}
		return n
	}}}
}

// Kind returns its type or format, as the scene writes it.
func (b *Buffer) Kind() string {
	if b.Format != nil {
		return b.Format.Name + " image"
	}
	return b.Type.String() + " buffer"
}

// Form is Kind with a struct's layout. The bytes of two buffers mean the same if their forms are equal.
func (b *Buffer) Form() string {
	if b.Type.Struct != nil {
		return b.Kind() + " " + b.Type.Struct.Layout()
	}
	return b.Kind()
}

// Shape is a buffer's size in a run.
type Shape struct {
	Size  [3]int // It is 1 along the axes that the buffer lacks.
	Bytes int64
}

// Shape evaluates the size. It can fail only for a window-sized buffer.
func (b *Buffer) Shape(vars formula.Vars) (Shape, error) {
	shape := Shape{Size: [3]int{1, 1, 1}}
	bytes := float64(b.Type.Size() * max(b.Planes, 1))
	for i, axis := range b.Size {
		n, err := axis.Count(vars, 1, "the size of "+b.Name)
		if err != nil {
			return shape, err
		}
		shape.Size[i] = n
		bytes *= float64(n)
	}
	shape.Bytes = int64(math.Min(bytes, 1<<56)) // No device has that much, and sums of it cannot overflow.
	return shape, nil
}

// Axes returns the sizes in the order that a file has them: planes first, x last.
func (b *Buffer) Axes(vars formula.Vars) []int {
	var axes []int
	if b.Planes > 0 {
		axes = append(axes, b.Planes)
	}
	for i := len(b.Size) - 1; i >= 0; i-- {
		axes = append(axes, int(b.Size[i].Value(vars)))
	}
	return axes
}

// Describe gives the kind and size of b for a message, as in "a float buffer of 4 x 2".
func (s *Scene) Describe(b *Buffer) string {
	if b.PerView() {
		return "a window-sized " + b.Kind()
	}
	return fmt.Sprintf("%s of %s", fault.A(b.Kind()), fault.Size(b.Axes(s.start)))
}

// bufferDraft is what is known of a buffer before any expression is evaluated.
type bufferDraft struct {
	*Buffer
	// These are the keys that wait for the params. Each is nil if it is absent.
	size, planes, fill, values, file, columns, rim *tomldoc.Node

	read   readTable
	loaded *File // If set, this file is loaded into it.
	broken bool  // Its type or format is missing or wrong.

	// These are for a buffer of structs.
	structKey *tomldoc.Node // This names the type, which is known only after loader.settle.
	settled   bool
	isOld     bool // It belongs to a [[migrate]] entry.
}

// declareBuffers declares the entries of [buffers], or of [images].
func (l *loader) declareBuffers(table *tomldoc.Node, images bool) {
	for _, n := range table.Entries() {
		if sym := l.declare(n, bufferKind); sym != nil {
			sym.draft = newBufferDraft(n, images)
			sym.read = func() { l.readBuffer(sym) }
		}
	}
}

// newEmptyDraft reads only the type, or an image's format.
func newEmptyDraft(n *tomldoc.Node, image bool) *bufferDraft {
	d := &bufferDraft{Buffer: &Buffer{Name: n.Key, Pos: n.Pos, Node: n}}
	var ok bool
	if image {
		d.Format, ok = readFormat(n.Table().Need("format", `"rgba8"`))
		d.Type = d.Format.Type
	} else if key := n.Table().Need("type", `"float4"`); namesStruct(key) {
		d.structKey, ok = key, true
	} else {
		d.Type, ok = readType(key)
	}
	d.broken = !ok
	return d
}

func newBufferDraft(n *tomldoc.Node, image bool) *bufferDraft {
	d := newEmptyDraft(n, image)
	d.size, d.fill, d.values = n.Get("size"), n.Get("fill"), n.Get("values")
	d.file, d.columns = n.Get("file"), n.Get("columns")
	d.read = newReadTable(n.Get("read"))
	d.Scratch = n.Get("scratch").Bool(false)
	d.Unwatched = !n.Get("watch").Bool(!d.Scratch)
	if !image {
		d.planes, d.rim = n.Get("planes"), n.Get("rim")
	}
	n.Done()
	return d
}

// readBuffer settles a buffer's size and then its contents, which may be what gives the size.
func (l *loader) readBuffer(sym *symbol) {
	d := sym.draft
	if d.broken {
		l.readSize(d) // The user is told of its errors too.
		return
	}
	if d.structKey != nil {
		if l.readSize(d) && l.sizeStructs(d) {
			l.publish(sym)
		}
		return
	}
	l.readStartingFill(d)
	if !l.readSize(d) || !l.readContents(d) {
		return
	}
	if d.Format != nil && len(d.Size) == 1 {
		l.errs.Inputf(d.Pos, "the image %s has one dimension", d.Name).Try("Give it two or three, as in size = [256, 1], or make it a buffer.")
		return
	}
	d.Rim = l.fixed().scalar(d.rim)
	if d.Rim != nil && !(d.Rim.Value(l.scene.start) >= 0) {
		d.rim.Errorf("the rim of %s is %v", d.Name, d.Rim.Value(l.scene.start)).Try("Give it a number of cells, 0 or more.")
	}
	l.publish(sym)
	l.scene.Buffers = append(l.scene.Buffers, d.Buffer)
}

// publish gives a symbol its buffer, whose size is known.
func (l *loader) publish(sym *symbol) {
	sym.buffer = sym.draft.Buffer
	_, sym.size = l.define(sym.buffer.Extent().Integers())
	_, sym.length = l.define(sym.buffer.Len().Integers())
}

func readFormat(n *tomldoc.Node) (*elem.Format, bool) {
	format, ok := elem.ParseFormat(n.Text(""))
	if name, isText := n.AsText(); isText && !ok {
		var names []string
		for _, f := range elem.Formats() {
			names = append(names, f.Name)
		}
		n.Errorf("unknown format %q", name).Suggest(name, "formats", names)
	}
	return &format, ok
}

func readType(n *tomldoc.Node) (elem.Type, bool) {
	t, ok := elem.Parse(n.Text(""))
	if _, isText := n.AsText(); isText && !ok {
		refuseType(n, nil)
	}
	return t, ok
}

// wholeSize matches size(u). As a buffer's size, that means as many axes as u has, and not always three.
var wholeSize = regexp.MustCompile(`^\s*size\(\s*(\w+)\s*\)\s*$`)

// wholeLength matches len(u).
var wholeLength = regexp.MustCompile(`^\s*len\(\s*(\w+)\s*\)\s*$`)

// readSize reads the size and the planes, if they are stated. It reports false if either is wrong.
func (l *loader) readSize(d *bufferDraft) bool {
	d.Planes, _ = l.fixedInt(d.planes, 1, "the number of planes of "+d.Name)
	text, _ := d.size.AsText()
	other := l.find(wholeSize.ReplaceAllString(text, "$1"))
	if other != nil && other.kind == bufferKind {
		l.resolve(other)
		if other.buffer != nil {
			d.Size, d.Place, d.sizedLike = other.buffer.Size, other.buffer.Place, other.buffer
		}
	} else {
		d.Size = scope{loader: l, allow: formula.View}.counts(d.size, 3, 1, "the size of "+d.Name)
		if list := l.find(wholeLength.ReplaceAllString(text, "$1")); list != nil {
			d.sizedLike = list.buffer
		}
	}
	planesOK := d.planes == nil || d.Planes > 0
	sizeOK := d.size == nil || d.Size != nil
	return planesOK && sizeOK
}
