package plan

import (
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// AxisScale is a scale that may differ for each particle and each axis. It is Factor, times By if that has a buffer.
type AxisScale struct {
	Factor *formula.Formula // It has one component or three.
	By     scene.Scalar
	// EachAxis says that the components of By's buffer go to the axes. Otherwise By is one number for all three.
	EachAxis bool
}

// AxisScale reads one number or three, a buffer, or { by, component, scale }, for the particles at positions.
// A buffer of vectors that is named alone has a scale for each axis, as has one whose component is "xyz".
func (r *LayerReader) AxisScale(key string, positions *scene.Buffer) AxisScale {
	n := r.Node.Get(key)
	if r.IsBuffer(n) {
		by := r.matchingBuffer(n, positions)
		return AxisScale{Factor: formula.Const(1), By: scene.Scalar{Buffer: by}, EachAxis: by != nil && by.Type.Width > 1}
	}
	if !n.IsTable() {
		return AxisScale{Factor: r.axisFactor(n)}
	}
	defer n.Done()
	by := positions
	if name := n.Get("by"); name != nil {
		by = r.matchingBuffer(name, positions)
	}
	s := AxisScale{Factor: r.axisFactor(n.Get("scale"))}
	component := n.Get("component")
	if text, _ := component.AsText(); text != "xyz" {
		s.By = r.readScalar(n, by)
		return s
	}
	if by != nil && by.Type.Width == 1 {
		component.Errorf("%s is %s, which has no component for each axis", by.Name, r.describe(by)).Try("Leave the component out, or name a buffer of vectors.")
	}
	s.By, s.EachAxis = scene.Scalar{Buffer: by}, true
	return s
}

func (r *LayerReader) axisFactor(n *tomldoc.Node) *formula.Formula {
	factor := r.Vector(n, 1, 3)
	if factor == nil {
		return formula.Const(1)
	}
	if factor.Width() == 2 {
		n.Errorf("scale has two components").Try("Give one number, or three for x, y and z.")
		return formula.Const(1)
	}
	return factor
}

// BufferForEach is like BufferAt for a buffer with an element for each of the positions. If n is absent, it returns nil.
func (r *LayerReader) BufferForEach(n *tomldoc.Node, want Want, positions *scene.Buffer) *scene.Buffer {
	if n == nil || r.BufferAt(n, want) == nil {
		return nil
	}
	return r.matchingBuffer(n, positions)
}
