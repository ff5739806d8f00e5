package scene

import "tandem/internal/scene/formula"

// definition is a value that other expressions name: a param, or a buffer's size or length.
// They read it from its variable, so it is evaluated once however often it is named.
type definition struct {
	formula.Variable
	formula *formula.Formula
}

func (d definition) store(vars formula.Vars) { d.Store(vars, d.formula) }

func (l *loader) newVariable(width int) formula.Variable {
	return formula.Variable{Slot: l.newSlots(formula.VariableSlots(width)), Width: width}
}

// define gives a value a variable and its starting value. It also returns the formula that reads the variable.
func (l *loader) define(value *formula.Formula) (formula.Variable, *formula.Formula) {
	s := l.scene
	d := definition{l.newVariable(value.Width()), value}
	d.store(s.start)
	s.definitions = append(s.definitions, d)
	if value.Reads != nil { // It is stored whenever it is fetched, and at no other time.
		return d.Variable, l.addDeviceValue(&DeviceValue{Variable: d.Variable, Formula: value, Pos: value.Pos}, d.Like(value))
	}
	if value.Needs != 0 {
		s.varying = append(s.varying, d)
	}
	return d.Variable, d.Like(value)
}
