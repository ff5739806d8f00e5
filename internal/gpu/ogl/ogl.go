// Package ogl holds what the packages that call OpenGL have in common.
package ogl

import (
	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/elem"
	"tandem/internal/fault"
)

// Format is an element type in OpenGL's terms.
type Format struct {
	Internal, Channels, Scalar uint32
	Sampler                    string // This is the prefix of its GLSL sampler: "", "i" or "u".
}

// FormatOf describes a type of up to four components of up to 32 bits.
func FormatOf(t elem.Type, normalized bool) Format {
	type row struct {
		internal [3]uint32 // These are the formats of one, two and four channels.
		scalar   uint32
		sampler  string
	}
	var r row
	switch t.Scalar {
	case elem.Char:
		r = row{[3]uint32{gl.R8I, gl.RG8I, gl.RGBA8I}, gl.BYTE, "i"}
	case elem.UChar:
		r = row{[3]uint32{gl.R8UI, gl.RG8UI, gl.RGBA8UI}, gl.UNSIGNED_BYTE, "u"}
		if normalized {
			r.internal, r.sampler = [3]uint32{gl.R8, gl.RG8, gl.RGBA8}, ""
		}
	case elem.Short:
		r = row{[3]uint32{gl.R16I, gl.RG16I, gl.RGBA16I}, gl.SHORT, "i"}
	case elem.UShort:
		r = row{[3]uint32{gl.R16UI, gl.RG16UI, gl.RGBA16UI}, gl.UNSIGNED_SHORT, "u"}
		if normalized {
			r.internal, r.sampler = [3]uint32{gl.R16, gl.RG16, gl.RGBA16}, ""
		}
	case elem.Int:
		r = row{[3]uint32{gl.R32I, gl.RG32I, gl.RGBA32I}, gl.INT, "i"}
	case elem.UInt:
		r = row{[3]uint32{gl.R32UI, gl.RG32UI, gl.RGBA32UI}, gl.UNSIGNED_INT, "u"}
	case elem.Half:
		r = row{[3]uint32{gl.R16F, gl.RG16F, gl.RGBA16F}, gl.HALF_FLOAT, ""}
	default:
		r = row{[3]uint32{gl.R32F, gl.RG32F, gl.RGBA32F}, gl.FLOAT, ""}
	}
	channels := [3]uint32{gl.RED, gl.RG, gl.RGBA}
	if r.sampler != "" {
		channels = [3]uint32{gl.RED_INTEGER, gl.RG_INTEGER, gl.RGBA_INTEGER}
	}
	column := t.Lanes() / 2
	return Format{Internal: r.internal[column], Channels: channels[column], Scalar: r.scalar, Sampler: r.sampler}
}

// NewTexture creates and binds a texture that is complete with one level, as sharing requires.
func NewTexture(target uint32, filter int32) (texture uint32) {
	gl.GenTextures(1, &texture)
	gl.BindTexture(target, texture)
	gl.TexParameteri(target, gl.TEXTURE_MAX_LEVEL, 0)
	gl.TexParameteri(target, gl.TEXTURE_MIN_FILTER, filter)
	gl.TexParameteri(target, gl.TEXTURE_MAG_FILTER, filter)
	for _, axis := range []uint32{gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T, gl.TEXTURE_WRAP_R} {
		gl.TexParameteri(target, axis, gl.CLAMP_TO_EDGE)
	}
	return texture
}

// Limit is one of the implementation's integer limits.
func Limit(name uint32) int {
	var value int32
	gl.GetIntegerv(name, &value)
	return int(value)
}

// HasBufferRanges reports whether a texture can show a part of a buffer, with glTexBufferRange.
func HasBufferRanges() bool {
	for i := range Limit(gl.NUM_EXTENSIONS) {
		if gl.GoStr(gl.GetStringi(gl.EXTENSIONS, uint32(i))) == "GL_ARB_texture_buffer_range" {
			return true
		}
	}
	return false
}

// Check turns the context's pending error, if any, into one for the user.
func Check(doing string) error {
	code := gl.GetError()
	switch code {
	case gl.NO_ERROR:
		return nil
	case gl.OUT_OF_MEMORY:
		return fault.Machinef("OpenGL ran out of memory while %s", doing).Try("Make the scene or the picture smaller.")
	}
	name := map[uint32]string{
		gl.INVALID_ENUM: "GL_INVALID_ENUM", gl.INVALID_VALUE: "GL_INVALID_VALUE", gl.INVALID_OPERATION: "GL_INVALID_OPERATION",
		gl.INVALID_FRAMEBUFFER_OPERATION: "GL_INVALID_FRAMEBUFFER_OPERATION",
	}[code]
	if name == "" {
		name = "a lost context"
	}
	return fault.Failedf("OpenGL reported %s while %s", name, doing).Try("`tandem doctor` checks the driver.")
}
