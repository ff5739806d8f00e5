package render

import (
	"fmt"
	"strings"

	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/elem"
	"tandem/internal/gpu/ogl"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/camera"
	"tandem/internal/scene/formula"
)

// uniform returns a location in the program that is in use. It is -1 for a uniform that the program
// does not use, and for all after an error.
func (c *canvas) uniform(name string) int32 {
	if c.err != nil {
		return -1
	}
	return c.program.uniform(name)
}

// setFloats sets a float, or a vector of up to four.
func (c *canvas) setFloats(name string, v ...float64) {
	at := c.uniform(name)
	if at < 0 {
		return
	}
	switch len(v) {
	case 1:
		gl.Uniform1f(at, float32(v[0]))
	case 2:
		gl.Uniform2f(at, float32(v[0]), float32(v[1]))
	case 3:
		gl.Uniform3f(at, float32(v[0]), float32(v[1]), float32(v[2]))
	default:
		gl.Uniform4f(at, float32(v[0]), float32(v[1]), float32(v[2]), float32(v[3]))
	}
}

func (c *canvas) setMatrix(name string, v [16]float32) {
	if at := c.uniform(name); at >= 0 {
		gl.UniformMatrix4fv(at, 1, false, &v[0])
	}
}

// setList stores the components of f, at most 16, in a mat4.
func (c *canvas) setList(name string, f *formula.Formula) {
	var v [16]float32
	for i := range f.Width() {
		v[i] = float32(f.At(c.Vars, i))
	}
	c.setMatrix(name, v)
}

// setValue sets a uniform of as many floats as f has components.
func (c *canvas) setValue(name string, f *formula.Formula) {
	var v [4]float64
	for i := range f.Width() {
		v[i] = f.At(c.Vars, i)
	}
	c.setFloats(name, v[:f.Width()]...)
}

// setBox sets the corners of a box of the scene, in the view's units.
func (c *canvas) setBox(b camera.Box) {
	low, high := c.world.Point(b.Low), c.world.Point(b.High)
	c.setFloats("low", low[:]...)
	c.setFloats("high", high[:]...)
}

func (c *canvas) setInt(name string, v int) {
	if at := c.uniform(name); at >= 0 {
		gl.Uniform1i(at, int32(v))
	}
}

func (c *canvas) setBool(name string, v bool) {
	if v {
		c.setInt(name, 1)
	} else {
		c.setInt(name, 0)
	}
}

// bindTexture binds a texture to the next free unit, and points a sampler at that.
func (c *canvas) bindTexture(name string, target, texture uint32) {
	gl.ActiveTexture(gl.TEXTURE0 + c.unit)
	gl.BindTexture(target, texture)
	c.setInt(name, int(c.unit))
	c.unit++
}

// bindBuffer gives an image, or a buffer that is seen as elements of type t, to a sampler.
func (c *canvas) bindBuffer(name string, b *scene.Buffer, t elem.Type) {
	c.bindObject(c.unit, b, t)
	c.setInt(name, int(c.unit))
	c.unit++
}

// bindObject is like bindBuffer for a given unit, and sets no sampler.
func (c *canvas) bindObject(unit uint32, b *scene.Buffer, t elem.Type) {
	object := c.Objects[b.Index]
	gl.ActiveTexture(gl.TEXTURE0 + unit)
	switch {
	case b.Format != nil && len(b.Size) == 3:
		gl.BindTexture(gl.TEXTURE_3D, object)
	case b.Format != nil:
		gl.BindTexture(gl.TEXTURE_2D, object)
	default:
		c.fail(plan.CheckTexels(b, c.count(b)/max(b.Planes, 1), b.Type.Size()/t.Size(), c.maxBufferTexels))
		gl.BindTexture(gl.TEXTURE_BUFFER, c.bufferTextures[unit])
		format := ogl.FormatOf(t, false).Internal
		if c.bufferRanges { // The guard after a shared buffer is no part of it.
			gl.TexBufferRange(gl.TEXTURE_BUFFER, format, object, 0, c.count(b)*b.Type.Size())
		} else {
			gl.TexBuffer(gl.TEXTURE_BUFFER, format, object)
		}
	}
}

// samplerOf returns the GLSL type of the sampler that bindBuffer can give b to.
func samplerOf(b *scene.Buffer, t elem.Type) string {
	prefix := ogl.FormatOf(t, b.Format != nil && b.Format.Normalized).Sampler
	switch {
	case b.Format == nil:
		return prefix + "samplerBuffer"
	case len(b.Size) == 3:
		return prefix + "sampler3D"
	}
	return prefix + "sampler2D"
}

// samplerDefines returns the defines with which a shader reads a buffer or a 2D image. For the
// sampler x they are its type X, and X_FETCH(index, cell).
func samplerDefines(name string, b *scene.Buffer) string {
	macro, at := strings.ToUpper(name), "index"
	if b.Format != nil {
		at = "cell, 0"
	}
	return fmt.Sprintf("%s %s\n%[1]s_FETCH(index, cell) texelFetch(%[3]s, %s)\n", macro, samplerOf(b, b.Type), name, at)
}

// positionDefines returns the defines of a shader that reads positions.
func positionDefines(position plan.Places) string {
	return "POSITIONS " + samplerOf(position.Buffer, position.Type) + defineIf("\nPOSITIONS_IN_UNITS", position.InUnits)
}

// vertexDefines returns the defines of a shader that fetches its own vertices. The indices may be nil.
func vertexDefines(position plan.Places, indices *scene.Buffer) string {
	defines := positionDefines(position)
	if indices != nil {
		defines += "\nINDICES " + samplerOf(indices, indices.Type)
	}
	return defines
}

// bindVertices binds the buffers of a shader that was compiled with vertexDefines.
func (c *canvas) bindVertices(position plan.Places, indices *scene.Buffer) {
	c.bindBuffer("positions", position.Buffer, position.Type)
	c.setInt("count", c.count(position.Buffer))
	if indices != nil {
		c.bindBuffer("indices", indices, elem.Type{Scalar: indices.Type.Scalar, Width: 1})
	}
}

// bindAttribute feeds a buffer to a vertex attribute. The caller must disable the attribute after drawing.
func (c *canvas) bindAttribute(location uint32, b *scene.Buffer, components int, integer bool) {
	gl.BindBuffer(gl.ARRAY_BUFFER, c.Objects[b.Index])
	scalar := ogl.FormatOf(b.Type, false).Scalar
	if integer {
		gl.VertexAttribIPointerWithOffset(location, int32(components), scalar, int32(b.Type.Size()), 0)
	} else {
		gl.VertexAttribPointerWithOffset(location, int32(components), scalar, false, int32(b.Type.Size()), 0)
	}
	gl.EnableVertexAttribArray(location)
}
