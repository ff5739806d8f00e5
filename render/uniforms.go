package render

import (
	"fmt"
	"strings"

	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/gpu/ogl"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

func (c *canvas) uniform(name string) int32 {
	if c.err != nil {
		return -1
	}
	return c.program.uniform(name)
}

func (c *canvas) setFloats(name string, v ...float64) {
	switch at := c.uniform(name); {
	case at < 0:
	case len(v) == 1:
		gl.Uniform1f(at, float32(v[0]))
	case len(v) == 2:
		gl.Uniform2f(at, float32(v[0]), float32(v[1]))
	case len(v) == 3:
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

// list sets a mat4 to the up to 16 components of f.
func (c *canvas) setList(name string, f *formula.Formula) {
	var v [16]float32
	for i := range f.Width() {
		v[i] = float32(f.At(c.Vars, i))
	}
	c.setMatrix(name, v)
}

// value sets a uniform of as many floats as f has components.
func (c *canvas) setValue(name string, f *formula.Formula) {
	var v [4]float64
	for i := range f.Width() {
		v[i] = f.At(c.Vars, i)
	}
	c.setFloats(name, v[:f.Width()]...)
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

// texture binds to the next free unit.
func (c *canvas) bindTexture(name string, target, texture uint32) {
	gl.ActiveTexture(gl.TEXTURE0 + c.unit)
	gl.BindTexture(target, texture)
	c.setInt(name, int(c.unit))
	c.unit++
}

// source binds a buffer, seen as elements of type t, or an image, to a sampler.
func (c *canvas) bindBuffer(name string, b *scene.Buffer, t elem.Type) {
	object := c.Objects[b.Index]
	switch {
	case b.Format != nil && len(b.Size) == 3:
		c.bindTexture(name, gl.TEXTURE_3D, object)
	case b.Format != nil:
		c.bindTexture(name, gl.TEXTURE_2D, object)
	default:
		if cells := c.count(b) / max(b.Planes, 1); cells > c.maxBufferTexels && c.err == nil {
			c.err = fault.Machinef("%s has %d elements, and OpenGL here reads at most %d of a buffer", b.Name, cells, c.maxBufferTexels).Try("Draw a smaller buffer that a [[derive]] pass fills.")
		}
		c.bindTexture(name, gl.TEXTURE_BUFFER, c.bufferTextures[c.unit])
		gl.TexBuffer(gl.TEXTURE_BUFFER, ogl.FormatOf(t, false).Internal, object)
	}
}

// samplerOf is the GLSL type through which source reads b.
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

// reading gives the defines with which a shader reads a buffer or a 2D image through the
// sampler x: its type X, and X_FETCH(index, cell) and X_COMPONENT.
func samplerDefines(name string, s scene.Scalar) string {
	macro, at := strings.ToUpper(name), "index"
	if s.Format != nil {
		at = "cell, 0"
	}
	return fmt.Sprintf("%s %s\n%[1]s_FETCH(index, cell) texelFetch(%[3]s, %[4]s)\n%[1]s_COMPONENT %[5]d\n", macro, samplerOf(s.Buffer, s.Type), name, at, s.Component)
}

// attribute feeds a buffer to a vertex attribute, until that is disabled.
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
