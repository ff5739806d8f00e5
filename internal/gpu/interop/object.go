package interop

import (
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/fault"
	"tandem/internal/gpu/cl"
	"tandem/internal/gpu/ogl"
)

// object is a GL buffer or texture. It is never resized: that would invalidate its cl_mem.
type object struct {
	name, target uint32
	size         [3]int32
	format       ogl.Format
}

func newObject(name string, layout cl.Layout) (object, error) {
	o := object{target: gl.ARRAY_BUFFER, size: [3]int32{int32(layout.Size[0]), int32(layout.Size[1]), int32(layout.Size[2])}}
	if layout.Format == nil {
		gl.GenBuffers(1, &o.name)
		gl.BindBuffer(o.target, o.name)
		gl.BufferData(o.target, int(layout.Bytes+layout.Guards.After), nil, gl.DYNAMIC_DRAW)
	} else {
		o.format, o.target = ogl.FormatOf(layout.Format.Type, layout.Format.Normalized), gl.TEXTURE_2D
		limit := ogl.Limit(gl.MAX_TEXTURE_SIZE)
		if layout.Volume {
			o.target, limit = gl.TEXTURE_3D, ogl.Limit(gl.MAX_3D_TEXTURE_SIZE)
		}
		if side := max(layout.Size[0], layout.Size[1], layout.Size[2]); side > limit {
			return o, fault.Machinef("%s has a side of %d, and OpenGL's textures here end at %d", name, side, limit).Try("Make it smaller.")
		}
		o.name = ogl.NewTexture(o.target, gl.NEAREST)
		if f := o.format; layout.Volume {
			gl.TexImage3D(o.target, 0, int32(f.Internal), o.size[0], o.size[1], o.size[2], 0, f.Channels, f.Scalar, nil)
		} else {
			gl.TexImage2D(o.target, 0, int32(f.Internal), o.size[0], o.size[1], 0, f.Channels, f.Scalar, nil)
		}
	}
	err := ogl.Check("allocating " + name)
	if err != nil {
		o.release()
	}
	return o, err
}

func (o object) release() {
	if o.target == gl.ARRAY_BUFFER {
		gl.DeleteBuffers(1, &o.name)
	} else {
		gl.DeleteTextures(1, &o.name)
	}
}

func (o object) upload(contents []byte) error {
	start := unsafe.Pointer(&contents[0])
	gl.PixelStorei(gl.UNPACK_ALIGNMENT, 1)
	switch o.target {
	case gl.ARRAY_BUFFER:
		gl.BindBuffer(o.target, o.name)
		gl.BufferSubData(o.target, 0, len(contents), start)
	case gl.TEXTURE_2D:
		gl.BindTexture(o.target, o.name)
		gl.TexSubImage2D(o.target, 0, 0, 0, o.size[0], o.size[1], o.format.Channels, o.format.Scalar, start)
	default:
		gl.BindTexture(o.target, o.name)
		gl.TexSubImage3D(o.target, 0, 0, 0, 0, o.size[0], o.size[1], o.size[2], o.format.Channels, o.format.Scalar, start)
	}
	return ogl.Check("copying from OpenCL")
}

func (o object) download(contents []byte) error {
	start := unsafe.Pointer(&contents[0])
	if o.target == gl.ARRAY_BUFFER {
		gl.BindBuffer(o.target, o.name)
		gl.GetBufferSubData(o.target, 0, len(contents), start)
	} else {
		gl.PixelStorei(gl.PACK_ALIGNMENT, 1)
		gl.BindTexture(o.target, o.name)
		gl.GetTexImage(o.target, 0, o.format.Channels, o.format.Scalar, start)
	}
	return ogl.Check("copying to OpenCL")
}
