package scene

import (
	"fmt"
	"slices"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/scene/formula"
)

// DeviceValue is what a formula.Read refers to: a call of value(), or a param that is computed from some.
// Whoever evaluates a formula first fetches its Reads into their variables.
type DeviceValue struct {
	formula.Variable

	// Of is the buffer or the field of a call of value(), and nil for a param.
	Of *Buffer
	// Formula is the call's index or cell, or the param's definition.
	Formula *formula.Formula
	// Pos is the place of the expression that has the call.
	Pos fault.Pos

	// Buffers are all that fetching it may read.
	Buffers []*Buffer
	// IsDT says that it is the param dt, which keeps its value throughout a step.
	IsDT bool
}

// Element implements formula.Scope.
func (s scope) Element(name string, index *formula.Formula) (*formula.Formula, error) {
	if err := s.checkAllowed("value("+name+")", formula.Device); err != nil {
		return nil, err
	}
	b, err := s.elementsBuffer(name)
	if err != nil {
		return nil, err
	}
	if index.Needs&formula.Probe != 0 {
		return nil, fault.Inputf(fault.Pos{}, "the index of value(%s) uses a probe", name).Try("Use params, step and other calls of value() there.")
	}
	value := &DeviceValue{Variable: s.newVariable(b.Type.Width), Of: b, Formula: index}
	if err := value.checkIndex(s.scene.start); err != nil {
		return nil, err
	}
	// Until the device gives the element, it is 1. Most expressions then have an ordinary value.
	element := formula.Join(slices.Repeat([]*formula.Formula{formula.Float(1)}, b.Type.Width)...)
	if !b.ReadsAsReal() {
		element = element.Integers()
	}
	value.Store(s.scene.start, element)
	element.Needs = formula.Device | index.Needs
	return s.addDeviceValue(value, value.Like(element)), nil
}

func (s scope) elementsBuffer(name string) (*Buffer, error) {
	whole, _, isPart := elem.SplitName(name)
	sym := s.find(whole)
	switch {
	case sym == nil:
		return nil, fault.Inputf(fault.Pos{}, "value() takes a buffer, and %q is none", whole).Suggest(whole, "buffers", s.names(bufferKind))
	case isPart && sym.kind == bufferKind && !s.isField(name):
		return nil, fault.Inputf(fault.Pos{}, "%s holds no structs, so it has no fields", whole).Try("For a component of a vector, write value(%s).x.", whole)
	case sym.kind == probeKind:
		return nil, fault.Inputf(fault.Pos{}, "value() takes a buffer, and %q is a probe", whole).
			Try("Have a reduce pass put that number into a buffer of size 1, and name the buffer.")
	case sym.kind != bufferKind:
		return nil, fault.Inputf(fault.Pos{}, "value() takes a buffer, and %q is a %s", whole, sym.kind).Try("Write just %s.", name)
	}
	s.settle(sym)
	if sym.buffer == nil {
		return nil, formula.ErrReported
	}
	if sym.buffer.PerView() {
		return nil, fault.Inputf(fault.Pos{}, "%s is window-sized, so no element is sure to be in it", name).
			Try("Have a derive pass reduce it into a buffer of fixed size, and name that.")
	}
	if isPart {
		return s.field(name)
	}
	if sym.buffer.Type.Struct != nil {
		return nil, needsField(sym.buffer.AsField())
	}
	return sym.buffer, nil
}

// addDeviceValue returns f, which reads the value's variable, with the value as its only Read.
func (l *loader) addDeviceValue(value *DeviceValue, f *formula.Formula) *formula.Formula {
	value.Buffers = l.scene.BuffersRead(value.Formula.Reads)
	if value.Of != nil && !slices.Contains(value.Buffers, value.Of.Whole()) {
		value.Buffers = append(value.Buffers, value.Of.Whole())
	}
	f.Reads = []formula.Read{{Source: len(l.scene.DeviceValues)}}
	l.scene.DeviceValues = append(l.scene.DeviceValues, value)
	return f
}

// compileText is formula.Compile. It gives the calls of value() their place, for the errors of a run.
func (s scope) compileText(text string, pos fault.Pos) (*formula.Formula, error) {
	before := len(s.scene.DeviceValues)
	compile := formula.Compile
	if s.isEnding {
		compile = formula.CompileEnding
	}
	f, err := compile(text, s)
	for _, value := range s.scene.DeviceValues[before:] {
		if value.Pos == (fault.Pos{}) { // A param that the text names has placed its own.
			value.Pos = pos
		}
	}
	if err == nil && s.reads != nil {
		*s.reads = formula.AddReads(*s.reads, f.Reads...)
	}
	return f, err
}

// BuffersRead lists the buffers that fetching reads may read.
func (s *Scene) BuffersRead(reads []formula.Read) (buffers []*Buffer) {
	for _, r := range reads {
		for _, b := range s.DeviceValues[r.Source].Buffers {
			if !slices.Contains(buffers, b) {
				buffers = append(buffers, b)
			}
		}
	}
	return buffers
}

// checkIndex refuses an index that is wrong whatever the run does.
func (v *DeviceValue) checkIndex(start formula.Vars) error {
	axes := len(v.Of.Axes(start))
	v.Formula = v.Formula.Narrowed(axes)
	if width := v.Formula.Width(); width != 1 && width != axes && width != len(v.Of.Size) {
		return fault.Inputf(fault.Pos{}, "value(%s, …) is given %d coordinates, and %[1]s is %[3]s", v.Of.Name, width, fault.Size(v.Of.Axes(start))).
			Try("Give one index, or a list with one number for each axis.")
	}
	if v.Formula.Needs != 0 {
		return nil
	}
	_, err := v.Index(start)
	return err
}

// Index evaluates which element a call of value() reads.
func (v *DeviceValue) Index(vars formula.Vars) (int, error) {
	index, stride := 0, 1
	for axis := range v.Formula.Width() {
		size := float64(v.Of.Planes)
		switch {
		case v.Formula.Width() == 1:
			size = v.Of.Len().Value(vars)
		case axis < len(v.Of.Size):
			size = v.Of.Size[axis].Value(vars)
		}
		at := v.Formula.At(vars, axis)
		if !(at >= 0 && at < size && at == float64(int(at))) {
			return 0, v.outside(vars, size)
		}
		index += int(at) * stride
		stride *= int(size)
	}
	return index, nil
}

func (v *DeviceValue) outside(vars formula.Vars, size float64) error {
	what := fmt.Sprintf("%s is not an element of %s", v.Call(vars), v.Of.Name)
	if v.Formula.Needs != 0 {
		what += fmt.Sprintf(", at step %d", int(vars[StepSlot]))
	}
	if v.Formula.Width() > 1 {
		return fault.Inputf(v.Pos, "%s", what).Try("Give whole numbers that count from 0. It is %s.", fault.Size(v.Of.Axes(vars)))
	}
	return fault.Inputf(v.Pos, "%s", what).Try("Give a whole number from 0 to %d. To stop at the end, write min(i, len(%s) - 1).", int(size)-1, v.Of.Whole().Name)
}

// Call writes a call of value() with its present index, as in "value(b, 3)".
func (v *DeviceValue) Call(vars formula.Vars) string {
	if v.Formula.Width() == 1 && v.Formula.Value(vars) == 0 {
		return fmt.Sprintf("value(%s)", v.Of.Name)
	}
	return fmt.Sprintf("value(%s, %s)", v.Of.Name, v.Formula.Text(vars))
}
