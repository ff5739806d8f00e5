package engine

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/elem"
	"tandem/internal/files/data"
	"tandem/internal/files/export"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/camera"
)

// Inspect describes the particle or cell at a place in the window, -1 to 1 each way: a line for
// each buffer that has an element there. Later layers come first.
func (w *Window) Inspect(at mgl64.Vec2) (lines []string, err error) {
	v := w.ViewAt(at)
	if v == nil {
		return nil, nil
	}
	return v.inspect(v.FromWindow(at))
}

// inspect is Inspect for a place in the view.
func (v *View) inspect(at mgl64.Vec2) (lines []string, err error) {
	const most = 6
	s := v.session
	if !slices.ContainsFunc(v.Plan.Layers, func(l *plan.Layer) bool { return l.Pick.Of != nil }) {
		return nil, nil
	}
	v.state.SetCursor(at)
	err = v.With(func() error {
		layer, index, err := v.pick(at)
		if layer == nil {
			return err
		}
		shown := []*scene.Buffer{layer.Pick.Of}
		if layer.Color != nil && layer.Color.By.Buffer != shown[0] {
			shown = append(shown, layer.Color.By.Buffer)
		}
		for _, b := range s.Plan.Buffers {
			if !b.Private && !s.Sim.Derived(b) && !slices.Contains(shown, b) && b.PerView() == shown[0].PerView() && slices.Equal(b.Axes(s.Sim.Vars), shown[0].Axes(s.Sim.Vars)) {
				shown = withValuesOf(b, shown, most)
			}
		}
		for _, b := range shown[:min(len(shown), most)] {
			values, err := s.Sim.Element(v.state, b, index)
			if err != nil {
				return err
			}
			if c := layer.Color; c != nil && c.By.Buffer == b && c.By.Coding != nil {
				values[0] = elem.FromFloat(c.By.Coding.Decode(values[0].Float(), s.Sim.Vars))
			}
			origin, err := s.Sim.Origin(b)
			if err != nil {
				return err
			}
			lines = append(lines, s.describeElement(b, index, values, origin))
		}
		return nil
	})
	return lines, err
}

// withValuesOf appends b or, if it holds structs, those of its fields that the list lacks, until that is long enough.
func withValuesOf(b *scene.Buffer, list []*scene.Buffer, enough int) []*scene.Buffer {
	if b.Type.Struct == nil {
		return append(list, b)
	}
	for f := range b.AsField().Values() {
		if len(list) >= enough {
			break
		}
		if !slices.ContainsFunc(list, func(other *scene.Buffer) bool { return other.Name == f.Name }) {
			list = append(list, b.FieldBuffer(f))
		}
	}
	return list
}

// DescribeElement reads an element of a buffer that no view has for itself, inside With. It is as in "u[3, 4] = 7".
func (s *Session) DescribeElement(b *scene.Buffer, index int) (string, error) {
	values, err := s.Sim.Element(s.Sim.NewView(s.Plan.Windows[0].Views[0]), b, index)
	return s.describeElement(b, index, values, data.Origin{}), err
}

// describeElement adds an origin back to the values.
func (s *Session) describeElement(b *scene.Buffer, index int, values []elem.Number, origin data.Origin) string {
	var cell, words []string
	for _, size := range slices.Backward(b.Axes(s.Sim.Vars)) {
		cell = append(cell, fmt.Sprint(index%size))
		index /= size
	}
	for component, v := range values {
		if at := origin.Of(component); at.Float() != 0 {
			words = append(words, export.ShiftedText(v, b.Type.Scalar, at, origin.Fine))
			continue
		}
		words = append(words, formatElement(v, b.Type.Scalar))
	}
	value := strings.Join(words, ", ")
	if len(words) != 1 {
		value = "(" + value + ")"
	}
	return fmt.Sprintf("%s[%s] = %s", b.Name, strings.Join(cell, ", "), value)
}

// formatElement writes a number with as many digits as tell it from its neighbours in its type.
func formatElement(n elem.Number, number elem.Scalar) string {
	v := n.Float()
	switch {
	case n.IsWhole() && (math.Abs(v) < 1e15 || !number.Real()):
		return n.String()
	case number == elem.Double:
		return strconv.FormatFloat(v, 'g', -1, 64)
	case number == elem.Float && float64(float32(v)) == v: // A quantity may be beyond a float.
		return strconv.FormatFloat(v, 'g', -1, 32)
	}
	return fmt.Sprintf("%.5g", v)
}

// pick finds the last layer's particle or, failing that, the nearest plane's cell.
func (v *View) pick(at mgl64.Vec2) (best *plan.Layer, index int, err error) {
	sim, nearest := v.session.Sim, math.Inf(1)
	for _, layer := range slices.Backward(v.Plan.Layers) {
		switch p := layer.Pick; {
		case p.Found != nil:
			particle, found := 0, false
			err = sim.Read(v.state, p.Found, func(contents []byte) error {
				particle, found = plan.Picked(contents)
				return nil
			})
			if err != nil {
				return nil, 0, err
			}
			if found {
				return layer, particle, nil
			}
		case p.Of != nil:
			if cell, distance := v.cellAt(layer, at); distance < nearest {
				best, index, nearest = layer, cell, distance
			}
		}
	}
	return best, index, nil
}

// cellAt is the index of the cell in which the line of sight meets the layer's plane, and how far
// that is; infinitely far if it misses.
func (v *View) cellAt(layer *plan.Layer, at mgl64.Vec2) (index int, distance float64) {
	p, vars := layer.Pick, v.frame.Vars
	origin, direction := v.frame.Pose.Ray(at)
	normal, box := mgl64.Vec3(scene.Vec3(p.Normal, vars)).Normalize(), camera.BoxOf(layer.Extent.Box, vars)
	distance = (p.At.Value(vars) - normal.Dot(origin)) / normal.Dot(direction)
	point, stride := origin.Add(direction.Mul(distance)), 1
	for axis, size := range p.Of.Size {
		share := (point[axis] - box.Low[axis]) / (box.High[axis] - box.Low[axis])
		if p.Of.PerView() {
			share, distance = (at[axis]+1)/2, math.MaxFloat64
		}
		if !(share >= 0 && share <= 1 && distance > 0) {
			return 0, math.Inf(1)
		}
		n := int(size.Value(vars))
		index, stride = index+stride*min(int(share*float64(n)), n-1), stride*n
	}
	return index, distance
}

// Range is the present automatic range of a layer's colour map. Its ends are NaN if there is none yet.
func (v *View) Range(color *plan.Color) (ends [2]float64, err error) {
	err = v.read([]*scene.Buffer{color.Auto}, func() error {
		ends, err = v.rangeEnds(color.Auto)
		return err
	})
	return ends, err
}
