package render

import (
	"encoding/binary"
	"math"
	"strings"

	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/elem"
	"tandem/internal/files/picture"
	"tandem/internal/gpu/ogl"
	"tandem/internal/plan"
	"tandem/internal/scene/colormap"
	"tandem/internal/scene/formula"
)

var (
	uint1  = elem.Type{Scalar: elem.UInt, Width: 1}
	uint2  = elem.Type{Scalar: elem.UInt, Width: 2}
	uint4  = elem.Type{Scalar: elem.UInt, Width: 4}
	float1 = elem.Type{Scalar: elem.Float, Width: 1}
	float2 = elem.Type{Scalar: elem.Float, Width: 2}
	float4 = elem.Type{Scalar: elem.Float, Width: 4}
)

// layerColor is a layer's colour, ready for a shader that includes color.glsl.
type layerColor struct {
	plan.Color
	value   plan.Value // This is what goes through the colour map, if there is one.
	defines string
}

// newLayerColor declares that OpenGL reads the colour's buffers.
func newLayerColor(r *plan.LayerReader, color plan.Color) layerColor {
	switch {
	case color.By.Buffer == nil:
		return layerColor{Color: color}
	case color.Map != "":
		return newMappedColor(r, color, color.Value())
	}
	color.By.Buffer = r.Draws(color.By.Buffer)
	return layerColor{Color: color, defines: samplerDefines("by", color.By.Buffer) + strings.Join([]string{
		defineIf("NO_ALPHA", color.NoAlpha || color.By.Type.Width == 3),
		defineIf("PACKED", color.Packed()),
	}, "\n")}
}

// newMappedColor is newLayerColor for a colour map, through which value goes.
func newMappedColor(r *plan.LayerReader, color plan.Color, value plan.Value) layerColor {
	value = r.DrawsValue("colours", value)
	return layerColor{Color: color, value: value, defines: valueDefines("by", value) + "MAP\n" + defineIf("LOG", color.Log)}
}

// bind sets the uniforms of color.glsl in the program that is in use.
func (l *layerColor) bind(c *canvas) {
	if l.By.Buffer == nil {
		c.setValue("constant_color", l.Constant)
		return
	}
	if l.Map == "" {
		c.bindBuffer("by", l.By.Buffer, l.By.Type)
		c.setFloats("by_unit", l.Unit)
		return
	}
	c.bindValue("by", "by_units", l.value)
	c.setValue("nan_color", l.NaN)
	if c.colorMaps[l.Map] == 0 {
		gl.ActiveTexture(gl.TEXTURE0 + c.unit) // Making a texture binds it, so it must be on a free unit.
		c.colorMaps[l.Map] = ogl.NewTexture(gl.TEXTURE_2D, gl.NEAREST)
		gl.TexImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, 256, 1, 0, gl.RGBA, gl.FLOAT, gl.Ptr(linearMap(l.Map)))
	}
	c.bindTexture("color_map", gl.TEXTURE_2D, c.colorMaps[l.Map])
}

// addColor gives the layer's colour to a kernel that includes color.h.
func addColor(r *plan.LayerReader, color plan.Color, call plan.Call) {
	if color.Constant != nil {
		call.With("constant_color", linearColor(color.Constant))
		return
	}
	if color.Map == "" {
		call.Reads("by", color.By.Buffer).With("by_unit", color.Unit).Flag("NO_ALPHA", color.NoAlpha)
		if color.Packed() {
			call.Define("BY_LOAD(i, absent)", "LOAD_PACKED(by, i, absent)")
		}
		return
	}
	table := r.Shared("colour map "+color.Map, float4, formula.Const(256))
	table.Values = linearMap(color.Map)
	call.ReadsValue("by", color.Value()).Define("MAP", 1).Flag("LOG", color.Log).With("color_map", table).With("nan_color", color.NaN)
}

// linearColor converts sRGB and alpha to linear light and alpha.
func linearColor(f *formula.Formula) *formula.Formula {
	return formula.Join(formula.Join(f.Component(0), f.Component(1), f.Component(2)).Map(picture.ToLinear), f.Component(3))
}

// premultipliedLight converts sRGB and alpha to linear light that is multiplied by the alpha.
func premultipliedLight(c color4) color4 {
	for i := range 3 {
		c[i] = picture.ToLinear(c[i]) * c[3]
	}
	return c
}

// linearMap returns a colour map as 256 float4 of linear light.
func linearMap(name string) []byte {
	table, _ := colormap.Table(name) // The plan has checked the name.
	var bytes []byte
	for _, entry := range table {
		for _, level := range append(entry[:], 255) {
			linear := float32(picture.ToLinear(float64(level) / 255))
			bytes = binary.LittleEndian.AppendUint32(bytes, math.Float32bits(linear))
		}
	}
	return bytes
}

// rgba evaluates a colour.
func rgba(f *formula.Formula, vars formula.Vars) color4 {
	return color4{f.At(vars, 0), f.At(vars, 1), f.At(vars, 2), f.At(vars, 3)}
}
