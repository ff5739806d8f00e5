package render

import (
	"fmt"
	"strings"

	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/elem"
	"tandem/internal/plan"
)

// setWorld gives the view's units to units.glsl.
func (c *canvas) setWorld() {
	at := c.uniform("world")
	if at < 0 {
		return
	}
	var floats [8]float32
	for i, v := range c.world.Floats() {
		floats[i] = float32(v)
	}
	gl.Uniform4fv(at, 2, &floats[0])
}

// valueDefines returns the defines with which a shader reads a value that DrawsValue gave. For the
// sampler x they are those of samplerDefines, X_SAMPLE(index, cell), X_UNITS, and X_WORDS, which is the
// type of the uniform x_units.
func valueDefines(name string, v plan.Value) string {
	macro := strings.ToUpper(name)
	words, read := "uvec4[2]", "STATED_UNITS"
	if v.Auto != nil {
		words, read = "usamplerBuffer", "STORED_UNITS"
	}
	element := macro + "_FETCH(index, cell)"
	if plan.ExactType(v.Scalar) == elem.Float {
		element = "vec4(" + element + ")"
	}
	sample := fmt.Sprintf("sample_of(%s, %d, %s_UNITS)", element, v.Component, macro)
	if v.Rooted() {
		sample = fmt.Sprintf("sample_of_root(%s.x, %s_UNITS)", element, macro)
	}
	if v.InUnits {
		sample = element + ".x"
	}
	return samplerDefines(name, v.Buffer) +
		fmt.Sprintf("%s_WORDS %s\n%[1]s_UNITS %[3]s(%s_units)\n%[1]s_SAMPLE(index, cell) %[5]s\n", macro, words, read, name, sample)
}

// bindValue gives a value and its units to a shader that was compiled with valueDefines.
func (c *canvas) bindValue(name, unitsName string, v plan.Value) {
	c.bindBuffer(name, v.Buffer, v.Type)
	if v.Auto != nil {
		c.bindBuffer(unitsName, v.Auto, v.Auto.Type)
		return
	}
	at := c.uniform(unitsName)
	if at < 0 {
		return
	}
	var words [8]uint32
	for i := range words {
		words[i] = uint32(v.Stated.At(c.Vars, i))
	}
	gl.Uniform4uiv(at, 2, &words[0])
}
