package scene

import (
	"slices"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/scene/tomldoc"
)

// Scalar is one number for each element of a buffer.
type Scalar struct {
	*Buffer
	Component Component
	Coding    *Coding // It is nil if the buffer holds the numbers as they are.
}

// Component picks one number from an element. It is 0 to 15, or Length.
type Component int

// Length picks a vector's length. That of a vector of four ignores w, which is so often a mass.
const Length Component = -1

func (c Component) String() string {
	if c == Length {
		return "length"
	}
	return "xyzw"[c : c+1]
}

// ReadComponent reads a key that picks a component of a buffer. By default it picks a vector's length.
func ReadComponent(n *tomldoc.Node, of *Buffer) Component {
	if n == nil && of.Type.Width == 1 {
		return 0
	}
	name := n.Choice("length", "x", "y", "z", "w")
	if name == "length" {
		return Length
	}
	index := slices.Index([]string{"x", "y", "z", "w"}, name)
	if index >= of.Type.Width {
		n.Errorf("%s is %s, and has no component %s", of.Name, fault.A(of.Kind()), name).Try("Choose one that it has, or \"length\".")
		return 0
	}
	return Component(index)
}

// ReducedType returns the type in which a reduction of s loses nothing. Integers stay integers where they can.
func (s Scalar) ReducedType(reduction string) elem.Scalar {
	switch {
	case s.Type.Scalar == elem.Double:
		return elem.Double
	case s.ReadsAsReal() || s.Component == Length || reduction == "rms":
		return elem.Float
	case s.Type.Scalar.Unsigned():
		return elem.ULong
	}
	return elem.Long
}
