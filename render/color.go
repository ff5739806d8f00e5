package render

import (
	"encoding/binary"
	"fmt"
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
	float4 = elem.Type{Scalar: elem.Float, Width: 4}
	uint2  = elem.Type{Scalar: elem.UInt, Width: 2}
)

// layerColor is a layer's colour for shaders that include color.glsl.
type layerColor struct {
	plan.Color
	defines string
}

func newLayerColor(r *plan.LayerReader, color plan.Color) layerColor {
	p := layerColor{Color: color}
	if p.By.Buffer == nil {
		return p
	}
	p.By.Buffer, p.Auto = r.Draws(p.By.Buffer), r.Draws(p.Auto)
	p.defines = samplerDefines("by", p.By) + strings.Join([]string{
		fmt.Sprint("BY_WIDTH ", p.By.Type.Width), defineIf("PACKED", p.Packed()), defineIf("MAP", p.Map != ""), defineIf("LOG", p.Log), defineIf("AUTO_RANGE", p.Auto != nil),
	}, "\n")
	return p
}

func (p *layerColor) bind(c *canvas) {
	if p.By.Buffer == nil {
		c.setValue("constant_color", p.Constant)
		return
	}
	c.bindBuffer("by", p.By.Buffer, p.By.Type)
	if p.Map == "" {
		c.setFloats("by_unit", p.Unit)
		return
	}
	c.setValue("nan_color", p.NaN)
	if p.Auto != nil {
		c.bindBuffer("auto_range", p.Auto, float4)
	} else {
		c.setValue("range", p.Range)
	}
	if c.colorMaps[p.Map] == 0 {
		gl.ActiveTexture(gl.TEXTURE0 + c.unit)
		c.colorMaps[p.Map] = ogl.NewTexture(gl.TEXTURE_2D, gl.NEAREST)
		gl.TexImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, 256, 1, 0, gl.RGBA, gl.FLOAT, gl.Ptr(linearMap(p.Map)))
	}
	c.bindTexture("color_map", gl.TEXTURE_2D, c.colorMaps[p.Map])
}

// addColor gives a kernel that includes color.h the layer's colour.
func addColor(r *plan.LayerReader, color plan.Color, call plan.Call) {
	if f := color.Constant; f != nil {
		call.With("constant_color", formula.Join(formula.Join(f.Component(0), f.Component(1), f.Component(2)).Map(picture.ToLinear), f.Component(3)))
		return
	}
	if call.ReadsScalar("by", color.By); color.Packed() {
		call.Define("BY_LOAD(i, absent)", "LOAD_PACKED(by, i, absent)")
	}
	if color.Map == "" {
		call.With("by_unit", color.Unit)
		return
	}
	table := r.Shared("colour map "+color.Map, float4, formula.Const(256))
	table.Values = linearMap(color.Map)
	call.Define("MAP", 1).Define("LOG", map[bool]int{true: 1}[color.Log]).With("color_map", table).With("nan_color", color.NaN)
	if color.Auto != nil {
		call.Define("AUTO_RANGE", 1).With("range", color.Auto)
	} else {
		call.With("range", color.Range)
	}
}

// linearMap is a colour map as 256 float4 of linear light.
func linearMap(name string) (bytes []byte) {
	table, _ := colormap.Table(name) // the scene has checked the name
	for _, entry := range table {
		for _, level := range append(entry[:], 255) {
			bytes = binary.LittleEndian.AppendUint32(bytes, math.Float32bits(float32(picture.ToLinear(float64(level)/255))))
		}
	}
	return bytes
}
