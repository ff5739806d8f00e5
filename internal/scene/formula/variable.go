package formula

import "tandem/internal/elem"

// Variable is a place in Vars for a value whose integers stay exact. The floats of its components
// come first, side by side, and then the further terms of their Numbers.
type Variable struct{ Slot, Width int }

const terms = len(elem.Number{})

// VariableSlots is the number of slots that a Variable of that width takes.
func VariableSlots(width int) int { return terms * width }

// Floats returns the slots that hold the components as floats.
func (x Variable) Floats(v Vars) []float64 { return v[x.Slot:][:x.Width] }

// All returns all its slots.
func (x Variable) All(v Vars) []float64 { return v[x.Slot:][:VariableSlots(x.Width)] }

// Get reads component i.
func (x Variable) Get(v Vars, i int) (n elem.Number) {
	for term := range n {
		n[term] = v[x.Slot+term*x.Width+i]
	}
	return n
}

// Set writes component i.
func (x Variable) Set(v Vars, i int, n elem.Number) {
	for term := range n {
		v[x.Slot+term*x.Width+i] = n[term]
	}
}

// Store evaluates f into the variable.
func (x Variable) Store(v Vars, f *Formula) {
	for i := range x.Width {
		x.Set(v, i, f.Number(v, i))
	}
}

// Like returns the formula that reads the variable, and is in all else like the one stored there.
// Unlike that one it costs the same however it was defined, so a chain of definitions takes linear time.
func (x Variable) Like(stored *Formula) *Formula {
	f := &Formula{Needs: stored.Needs, Reads: stored.Reads, Real: stored.Real, Continuous: stored.Continuous, Pos: stored.Pos, Spare: stored.Spare}
	for i := range x.Width {
		c := component{float: func(v Vars) float64 { return v[x.Slot+i] }}
		if stored.IsInteger(i) {
			c.exact = func(v Vars) elem.Number { return x.Get(v, i) }
		}
		f.add(c)
	}
	return f
}
