package render

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/colormap"
	"tandem/internal/elem"
	"tandem/internal/formula"
	"tandem/internal/ogl"
	"tandem/internal/scene"
)

var float4 = elem.Type{Scalar: elem.Float, Width: 4}

// paint is a layer's colour for shaders that include color.glsl.
type paint struct {
	scene.Color
	defines string
}

func newPaint(r *scene.LayerReader, color scene.Color) paint {
	p := paint{Color: color}
	if p.By == nil {
		return p
	}
	p.By, p.Summary = r.Draws(p.By), r.Draws(p.Summary)
	if p.Packed() {
		p.defines = "PACKED\n"
	}
	p.defines += fmt.Sprintf("BY %s\nBY_WIDTH %d\nCOMPONENT %d\n", samplerOf(p.By, p.By.Type), p.By.Type.Width, p.Component)
	for _, define := range []string{flag("BY_IMAGE", p.By.Format != nil), flag("MAP", p.Map != ""), flag("LOG", p.Log), flag("AUTO_RANGE", p.Summary != nil)} {
		p.defines += define + "\n"
	}
	return p
}

func (p *paint) bind(c *canvas) {
	if p.By == nil {
		c.value("constant_color", p.Constant)
		return
	}
	c.source("by", p.By, p.By.Type)
	if p.Map == "" {
		c.floats("by_unit", p.Unit)
		return
	}
	c.value("nan_color", p.NaN)
	if p.Summary != nil {
		c.source("summary", p.Summary, float4)
	} else {
		c.value("range", p.Range)
	}
	if c.maps[p.Map] == 0 {
		gl.ActiveTexture(gl.TEXTURE0 + c.unit)
		c.maps[p.Map] = ogl.NewTexture(gl.TEXTURE_2D, gl.NEAREST)
		gl.TexImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, 256, 1, 0, gl.RGBA, gl.FLOAT, gl.Ptr(linearMap(p.Map)))
	}
	c.texture("color_map", gl.TEXTURE_2D, c.maps[p.Map])
}

// addColor gives a kernel that includes color.h the layer's colour.
func addColor(r *scene.LayerReader, color scene.Color, call *scene.Call) {
	if color.By == nil {
		call.Args["constant_color"] = formula.Join(formula.Join(color.Constant.Component(0), color.Constant.Component(1), color.Constant.Component(2)).Map(linear), color.Constant.Component(3))
		return
	}
	addBuffer(call, "BY", "by", color.By)
	if color.Map == "" {
		if call.Args["by_unit"] = color.Unit; color.Packed() {
			call.Defines["LOAD_BY"] = "LOAD_PACKED"
		}
		return
	}
	call.Defines["MAP"], call.Defines["COMPONENT"], call.Defines["LOG"] = 1, int(color.Component), map[bool]int{true: 1}[color.Log]
	call.Args["color_map"], call.Args["nan_color"] = r.Table("colour map "+color.Map, float4, linearMap(color.Map)), color.NaN
	if color.Summary != nil {
		call.Defines["AUTO_RANGE"], call.Args["summary"] = 1, color.Summary
	} else {
		call.Args["range"] = color.Range
	}
}

// addBuffer passes a buffer of any type as arg, defining its element type as macro and the way
// to read one as LOAD_macro.
func addBuffer(call *scene.Call, macro, arg string, b *scene.Buffer) {
	call.Args[arg] = b
	call.Defines[macro], call.Defines["LOAD_"+macro] = b.Type, fmt.Sprint("LOAD_", b.Type.Width)
	if b.Type.Scalar == elem.Half {
		call.Defines[macro], call.Defines["LOAD_"+macro] = "half", fmt.Sprint("LOAD_HALF_", b.Type.Width)
	}
}

func linear(srgb float64) float64 {
	if srgb <= 0.04045 {
		return srgb / 12.92
	}
	return math.Pow((srgb+0.055)/1.055, 2.4)
}

// linearMap is a colour map as 256 float4 of linear light.
func linearMap(name string) (bytes []byte) {
	table, _ := colormap.Table(name) // the scene has checked the name
	for _, entry := range table {
		for _, level := range append(entry[:], 255) {
			bytes = binary.LittleEndian.AppendUint32(bytes, math.Float32bits(float32(linear(float64(level)/255))))
		}
	}
	return bytes
}
