package scene

import (
	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/files/data"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// Reader reads the values in a layer's table, which may use the scene's names. It records what is
// wrong among the scene's own errors, and returns nil or the fallback for such a value.
//
// It adds to the scene, so only the thread that plans the scene may use it, and only until that is done.
type Reader struct{ l *loader }

// Reader returns a reader for the scene's layers.
func (s *Scene) Reader() Reader { return Reader{s.loader} }

// Err returns all the errors of the scene so far, in the order of their lines.
func (r Reader) Err() error { return r.l.errs.Err() }

// Report records err, unless it is nil. An error without a place gets pos.
func (r Reader) Report(err error, pos fault.Pos) { r.l.report(err, pos) }

// Warn tells the user of something that does not stop the scene.
func (r Reader) Warn(e *fault.Error) { r.l.remark("warning", e) }

// Clock returns the built-in value step or time, even if the scene uses the name for something else.
func (r Reader) Clock(name string) *formula.Formula { return r.l.builtin(name) }

// scope returns the scope of a layer's values. In it, `window` is the size of the whole picture in the
// scene's pixels, however the picture is cut into tiles and however many device pixels make one.
func (r Reader) scope() scope {
	s := r.l.perFrame()
	s.reads = &r.l.layerReads
	if r.l.find("window") == nil {
		s.locals = map[string]*formula.Formula{"window": formula.Slots(PictureSlot, 2, formula.View)}
	}
	return s
}

// Start returns the variables as they are when a run starts. Reading a layer may add some. The caller must not change them.
func (r Reader) Start() formula.Vars { return r.l.scene.start }

// TakeReads returns what the values that were read since the last call need from the device.
func (r Reader) TakeReads() []formula.Read {
	reads := r.l.layerReads
	r.l.layerReads = nil
	return reads
}

// Vector reads a value of least to most components, which may change with every frame.
func (r Reader) Vector(n *tomldoc.Node, least, most int) *formula.Formula {
	return r.scope().vector(n, least, most)
}

// Number reads a scalar, which may change with every frame.
func (r Reader) Number(n *tomldoc.Node, fallback float64) *formula.Formula {
	return r.scope().number(n, fallback)
}

// Within reads a scalar that has limits, and may change with every frame.
func (r Reader) Within(n *tomldoc.Node, least, most float64, remedy string) *formula.Formula {
	return r.scope().within(n, least, most, remedy)
}

// Color reads a colour as sRGB and alpha, which may change with every frame.
func (r Reader) Color(n *tomldoc.Node) *formula.Formula { return r.scope().color(n) }

// FixedColor reads a colour that is fixed before the run.
func (r Reader) FixedColor(n *tomldoc.Node) *formula.Formula { return r.l.fixed().color(n) }

// Count reads a whole number that is fixed before the run. It must not be below least.
func (r Reader) Count(n *tomldoc.Node, fallback, least int) int {
	if n == nil {
		return fallback
	}
	if count, ok := r.l.fixedInt(n, least, n.Key); ok {
		return count
	}
	return fallback
}

// Expression compiles text, which may use the probes too.
func (r Reader) Expression(text string, pos fault.Pos) (*formula.Formula, error) {
	s := r.scope()
	s.allow |= formula.Probe
	return s.compileText(text, pos)
}

// IsBuffer reports whether n is the name of a buffer or an image.
func (r Reader) IsBuffer(n *tomldoc.Node) bool {
	name, _ := n.AsText()
	return r.l.isBuffer(name)
}

// Buffer returns the buffer or image that n names.
func (r Reader) Buffer(n *tomldoc.Node) *Buffer { return r.l.buffer(n) }

// CheckDeclared refuses a bare name that the scene does not declare, as if it were a misspelt buffer.
func (r Reader) CheckDeclared(n *tomldoc.Node) error {
	name, _ := n.AsText()
	if identifier.MatchString(name) && r.l.find(name) == nil {
		return fault.Inputf(n.Pos, "unknown name %q", name).Suggest(name, "buffers", r.l.names(bufferKind))
	}
	return nil
}

// Named returns either the buffer or the value that has a name in the scene.
func (r Reader) Named(name string, pos fault.Pos) (*Buffer, *formula.Formula, error) {
	s := r.l.perFrame()
	if !s.has(name) {
		return nil, nil, fault.Inputf(pos, "the scene has nothing named %q", name).Suggest(name, "names here", s.known(bufferKind, paramKind))
	}
	if sym := s.find(name); sym != nil && sym.buffer != nil && sym.buffer.Type.Struct != nil {
		return nil, nil, fault.Inputf(pos, "%s holds structs, which a shader cannot read", name).
			Try(`Copy a field to a plain buffer in a [[derive]] pass, as in: copy = ["%s.FIELD", "plain"]`, name)
	}
	b, f, err := s.lookUp(name)
	if f != nil {
		r.l.layerReads = formula.AddReads(r.l.layerReads, f.Reads...)
	}
	return b, f, err
}

// File returns the file that n names, and adds it to the scene's Files.
func (r Reader) File(n *tomldoc.Node) File {
	s := r.l.scene
	file := r.l.path(n)
	s.Files = append(s.Files, file)
	return file
}

// Mesh reads the mesh file that n names, and subtracts the point in originKey from its vertices.
// It returns that point too.
func (r Reader) Mesh(n, originKey *tomldoc.Node) (*data.Mesh, []elem.Number, error) {
	file := r.File(n)
	array, err := r.l.openPlainly(file)
	if err != nil {
		return nil, nil, err
	}
	origin, wantsCentre := r.l.readOrigin(originKey, 3)
	if wantsCentre && array.HasFaces() && len(array.Default) == 3 { // Reading any other file as a mesh gives the error.
		layout := data.Layout{Type: elem.Type{Scalar: elem.Float, Width: 3}, Columns: array.Default, Stride: array.Shape[len(array.Shape)-1]}
		vertices := Data{file: file, array: array, layout: layout, remark: r.l.remark}
		origin, err = vertices.findCentre()
		if err != nil {
			return nil, nil, err
		}
	}
	origin = append(origin, elem.Number{}) // Without any origin, the first vertex would be taken for it.
	mesh, err := array.Mesh(origin, func(e *fault.Error) { r.l.remark("warning", e) })
	return mesh, origin, err
}
