package render

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/elem"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// mesh draws lit triangles. They are those of its indices, or cover the grid of a 2D buffer, or are
// made of each three positions.
type mesh struct {
	position, indices, normals *scene.Buffer
	places                     plan.Places // These are the positions that OpenGL reads.
	triangles, opacity         *formula.Formula
	blend                      string
	color                      layerColor
	defines                    string
	instances                  *instances // It is nil for a mesh that is drawn once, where it lies.
}

func readMesh(r *plan.LayerReader) []drawing {
	m := &mesh{opacity: r.Number("opacity", 1), blend: readBlend(r)}
	var fileColors *scene.Buffer
	if file := r.Node.Get("file"); file != nil {
		fileColors = m.readFile(r, file)
	} else {
		m.readBuffers(r)
	}
	m.readCount(r)
	m.instances = readInstances(r, m.position)
	colored := m.position
	if m.instances != nil {
		colored = m.instances.position
	}
	color := r.Color(colored, "#c8ccd4")
	smooth := r.Node.Get("shading").Choice("smooth", "flat") == "smooth"
	if r.Failed() || m.position == nil {
		return nil
	}
	hasFileColors := fileColors != nil && r.Node.Get("color") == nil
	if hasFileColors {
		color = r.DirectColor(nil, fileColors)
	}
	if m.instances == nil {
		r.LiesAt(m.position)
		r.Layer.Triangles, r.Layer.Indices = m.triangles, m.indices
	}
	if m.indices == nil && len(m.position.Size) == 2 {
		m.planGridIndices(r)
	}
	if m.indices != nil {
		m.defines = fmt.Sprintln("STRIDE", m.stride())
		if smooth {
			m.planNormals(r)
		}
	}
	if m.instances == nil {
		m.places = r.DrawsPositions(m.position)
	} else {
		m.places = m.instances.plan(r, m.position)
		m.defines += "INSTANCES\n" + defineIf("INSTANCE_COLORS\n", !hasFileColors)
	}
	r.DrawsIndices(m.indices)
	m.normals = r.Draws(m.normals)
	m.color = newLayerColor(r, color)
	m.defines += vertexDefines(m.places, m.indices)
	return []drawing{m}
}

func (m *mesh) readBuffers(r *plan.LayerReader) {
	m.position = r.Buffer("position", plan.Positions())
	if indices := r.Node.Get("indices"); indices != nil {
		m.indices = r.BufferAt(indices, plan.Want{Text: "a buffer of integers, three for each triangle, such as uint3", Widths: []int{1, 3}, Whole: true})
	}
}

// readFile takes the positions and indices from a file. It returns the file's colours, if it has any.
func (m *mesh) readFile(r *plan.LayerReader, n *tomldoc.Node) *scene.Buffer {
	loaded, origin, err := r.Mesh(n)
	if err != nil {
		r.Fail(err, n.Pos)
		return nil
	}
	newBuffer := func(name string, t elem.Type, values any) *scene.Buffer {
		contents, _ := binary.Append(nil, binary.LittleEndian, values) // Arrays of numbers always encode.
		return r.ConstantBuffer(name, t, contents)
	}
	padded := make([][4]float32, len(loaded.Positions))
	for i, p := range loaded.Positions {
		copy(padded[i][:], p[:])
	}
	m.position = newBuffer("vertices", float4, padded)
	m.position.ValuesOrigin = origin
	m.indices = newBuffer("indices", uint1, loaded.Triangles)
	if loaded.Colors == nil {
		return nil
	}
	return newBuffer("colours", elem.Type{Scalar: elem.UChar, Width: 4}, loaded.Colors)
}

// readCount reads how many triangles are drawn.
func (m *mesh) readCount(r *plan.LayerReader) {
	switch {
	case m.position == nil:
		m.triangles = r.DrawnCount(formula.Const(0))
	case m.indices != nil:
		m.triangles = r.DrawnCount(r.CountLive(m.indices).Map(m.trianglesIn))
		if m.position.LiveCount() != nil {
			r.ShowsFirst(r.CountLive(m.position))
		}
	case len(m.position.Size) == 2:
		m.triangles = r.DrawnCount(m.gridSquares().Map(func(n float64) float64 { return 2 * n }))
	default:
		m.triangles = r.DrawnCount(r.CountLive(m.position).Map(func(n float64) float64 { return math.Floor(n / 3) }))
		r.ShowsFirst(m.triangles.Map(func(n float64) float64 { return 3 * n }))
	}
}

// gridSquares is the number of squares between the positions of a 2D buffer.
func (m *mesh) gridSquares() *formula.Formula {
	size := m.position.Size
	return plan.Computed(func(v formula.Vars) float64 { return (size[0].Value(v) - 1) * (size[1].Value(v) - 1) }, size...)
}

// planGridIndices plans two triangles for each square of a 2D buffer of positions.
func (m *mesh) planGridIndices(r *plan.LayerReader) {
	squares := m.gridSquares()
	m.indices = r.Scratch("indices", uint1, squares.Map(func(n float64) float64 { return max(6*n, 1) }))
	call := plan.NewCall("mesh.cl").With("indices", m.indices).With("width", m.position.Size[0])
	r.Compute([]*scene.Buffer{m.indices}, call.ForKernel("stitch", []*formula.Formula{squares}))
}

// planNormals plans a normal for each vertex, as the sum of those of its triangles.
func (m *mesh) planNormals(r *plan.LayerReader) {
	m.normals = r.Scratch("normals", elem.Type{Scalar: elem.Int, Width: 4}, m.position.Len())
	call := plan.NewCall("mesh.cl").ReadsExactly("position", scene.Scalar{Buffer: m.position}).With("count", m.position.Len()).
		Define("INDEX", m.indices.Type.Scalar).Define("STRIDE", m.stride()).With("corners", plan.Lanes{Buffer: m.indices}).
		With("normals", m.normals).With("sums", plan.Lanes{Buffer: m.normals})
	eachTriangle := []*formula.Formula{m.triangles}
	r.Compute([]*scene.Buffer{m.normals}, call.ForKernel("clear", m.normals.Size), call.ForKernel("gather", eachTriangle))
}

// stride returns the number of integers that a triangle takes: four in a buffer of uint3.
func (m *mesh) stride() int { return max(3, m.indices.Type.Lanes()) }

// trianglesIn returns the number of triangles in so many elements of the indices.
func (m *mesh) trianglesIn(elements float64) float64 {
	return float64(int(elements) * m.indices.Type.Lanes() / m.stride())
}

func (m *mesh) traits() traits {
	return traits{opaque: m.blend == blendOpaque, adds: m.blend == blendAdd, edges: true}
}

func (m *mesh) draw(c *canvas) {
	m.use(c, "")
	if c.clip == nil {
		m.drawTriangles(c)
		return
	}
	m.drawWithin(c, allCuts)
	if c.clip.Caps && !c.Pose.Flat {
		m.drawCaps(c)
	}
}

// use selects the mesh's shader, and binds its buffers. The purpose is a macro of mesh.glsl, or empty.
func (m *mesh) use(c *canvas, purpose string) {
	c.useForLayer("mesh.glsl", m.blend, purpose, defineIf("SMOOTH", m.normals != nil), m.defines, m.color.defines)
	m.color.bind(c)
	c.setValue("opacity", m.opacity)
	c.bindVertices(m.places, m.indices)
	if m.normals != nil {
		c.bindBuffer("normals", m.normals, m.normals.Type)
	}
	if m.instances != nil {
		c.bindBuffer("poses", m.instances.poses, float4)
	}
}

func (m *mesh) drawTriangles(c *canvas) {
	vertices := 3 * int(m.triangles.Value(c.Vars))
	if m.instances == nil {
		c.drawArrays(gl.TRIANGLES, vertices)
	} else if c.err == nil {
		gl.DrawArraysInstanced(gl.TRIANGLES, 0, int32(vertices), int32(m.instances.count.Value(c.Vars)))
	}
}

// drawWithin draws what some of the clip's planes keep of the triangles. The shader chooses among the planes,
// since Mesa's software drivers apply them all if none is enabled.
func (m *mesh) drawWithin(c *canvas, planes cuts) {
	c.setInt("cuts", int(planes))
	for i := range uint32(clipPlanes) {
		gl.Enable(gl.CLIP_DISTANCE0 + i)
	}
	m.drawTriangles(c)
	for i := range uint32(clipPlanes) {
		gl.Disable(gl.CLIP_DISTANCE0 + i)
	}
}
