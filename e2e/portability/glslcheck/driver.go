package main

import (
	"runtime"

	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/gpu/display"
)

// driverLinks reports whether this machine's OpenGL accepts a program.
func driverLinks(p program) (bool, error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	_, release, err := display.Offscreen()
	if err != nil {
		return false, err
	}
	defer release() // The program and its shaders go with the context.

	id := gl.CreateProgram()
	for stage, text := range map[uint32]string{gl.VERTEX_SHADER: p.vertex, gl.FRAGMENT_SHADER: p.fragment} {
		shader := gl.CreateShader(stage)
		source, free := gl.Strs(text + "\x00")
		gl.ShaderSource(shader, 1, source, nil)
		free()
		gl.CompileShader(shader)
		gl.AttachShader(id, shader)
	}
	gl.LinkProgram(id)
	linked := int32(gl.TRUE) // A driver that gives no answer excuses nothing.
	gl.GetProgramiv(id, gl.LINK_STATUS, &linked)
	return linked == gl.TRUE, nil
}
