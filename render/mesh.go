package render

import (
	"encoding/binary"
	"fmt"

	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/elem"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// mesh draws lit triangles: as indices say, over a 2D buffer's grid, or from each three positions.
type mesh struct {
	position, indices, normals *scene.Buffer
	opacity                    *formula.Formula
	blend                      string
	color                      layerColor
	defines                    string
}

var uint1 = elem.Type{Scalar: elem.UInt, Width: 1}

func readMesh(r *plan.LayerReader) []drawing {
	m := &mesh{opacity: r.Number("opacity", 1), blend: readBlend(r)}
	var own *scene.Buffer
	if file := r.Node.Get("file"); file != nil {
		own = m.readFile(r, file)
	} else if m.position = r.Buffer("position", plan.Positions()); r.Node.Get("indices") != nil {
		m.indices = r.Buffer("indices", plan.Want{Text: "a buffer of integers, three for each triangle, such as uint3", Widths: []int{1, 3}, Whole: true})
	}
	color := r.Color(m.position, "#c8ccd4")
	smooth := r.Node.Get("shading").Choice("smooth", "flat") == "smooth"
	if r.Failed() || m.position == nil {
		return nil
	}
	if own != nil && r.Node.Get("color") == nil {
		color = r.DirectColor(nil, own)
	}
	r.LiesAt(m.position)
	if m.indices == nil && len(m.position.Size) == 2 {
		m.stitch(r)
	}
	if m.indices != nil {
		if m.defines = fmt.Sprintln("STRIDE", m.stride()); smooth {
			m.smooth(r)
		}
	}
	m.position, m.indices, m.normals, m.color = r.Draws(m.position), r.Draws(m.indices), r.Draws(m.normals), newLayerColor(r, color)
	m.defines += vertexDefines(m.position, m.indices)
	return []drawing{m}
}

// readFile takes the mesh from a file, and gives its colours if it has any.
func (m *mesh) readFile(r *plan.LayerReader, n *tomldoc.Node) (colors *scene.Buffer) {
	loaded, err := r.Mesh(n)
	if err != nil {
		r.Fail(err, n.Pos)
		return nil
	}
	table := func(name string, t elem.Type, values any) *scene.Buffer {
		contents, _ := binary.Append(nil, binary.LittleEndian, values) // arrays of numbers always encode
		return r.ConstantBuffer(name, t, contents)
	}
	padded := make([][4]float32, len(loaded.Positions))
	for i, p := range loaded.Positions {
		copy(padded[i][:], p[:])
	}
	m.position, m.indices = table("vertices", float4, padded), table("indices", uint1, loaded.Triangles)
	if loaded.Colors == nil {
		return nil
	}
	return table("colours", elem.Type{Scalar: elem.UChar, Width: 4}, loaded.Colors)
}

func (m *mesh) stitch(r *plan.LayerReader) {
	size := m.position.Size
	squares := plan.Computed(func(v formula.Vars) float64 { return (size[0].Value(v) - 1) * (size[1].Value(v) - 1) }, size...)
	m.indices = r.Scratch("indices", uint1, squares.Map(func(n float64) float64 { return max(6*n, 1) }))
	call := plan.NewCall("mesh.cl").With("indices", m.indices).With("width", size[0])
	r.Compute([]*scene.Buffer{m.indices}, call.ForKernel("stitch", []*formula.Formula{squares}))
}

// stride is the number of integers that a triangle takes.
func (m *mesh) stride() int { return max(3, m.indices.Type.Lanes()) }

func (m *mesh) triangles(indices float64) float64 {
	return float64(int(indices) * m.indices.Type.Lanes() / m.stride())
}

func (m *mesh) smooth(r *plan.LayerReader) {
	m.normals = r.Scratch("normals", elem.Type{Scalar: elem.Int, Width: 4}, m.position.Len())
	call := plan.NewCall("mesh.cl").Reads("position", m.position).With("count", m.position.Len()).
		Define("INDEX", m.indices.Type.Scalar).Define("STRIDE", m.stride()).With("corners", plan.Lanes{Buffer: m.indices}).
		With("normals", m.normals).With("sums", plan.Lanes{Buffer: m.normals})
	r.Compute([]*scene.Buffer{m.normals}, call.ForKernel("clear", m.normals.Size), call.ForKernel("gather", []*formula.Formula{m.indices.Len().Map(m.triangles)}))
}

func (m *mesh) traits() traits { return traits{opaque: m.blend == "OPAQUE", edges: true} }

func (m *mesh) draw(c *canvas) {
	c.useForLayer("mesh.glsl", m.blend, defineIf("SMOOTH", m.normals != nil), m.defines, m.color.defines)
	m.color.bind(c)
	c.setValue("opacity", m.opacity)
	if c.bindVertices(m.position, m.indices); m.normals != nil {
		c.bindBuffer("normals", m.normals, m.normals.Type)
	}
	triangles := c.count(m.position) / 3
	if m.indices != nil {
		triangles = int(m.triangles(float64(c.count(m.indices))))
	}
	c.drawArrays(gl.TRIANGLES, 3*triangles)
}
