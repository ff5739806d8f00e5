//go:build linux

// Package apple tests, against the stand-in, what only a Mac asks of the bindings. No command line leads
// there on another system, so these tests call the packages themselves, in a process of their own.
package apple

import (
	"bytes"
	"runtime"
	"strings"
	"testing"

	"tandem/e2e/internal/standin"
	"tandem/internal/gpu/cl"
	"tandem/internal/gpu/display"
	"tandem/internal/gpu/interop"
)

// The stand-in reads its settings once in a process, so one test holds the others.
func TestApple(t *testing.T) {
	standin.Use(t, t, standin.Apple)
	t.Setenv("OCL_ICD_VENDORS", "pocl.icd")
	t.Setenv("POCL_DEVICES", "pthread pthread")
	t.Setenv("LIBGL_ALWAYS_SOFTWARE", "1")
	t.Setenv("DISPLAY", "")
	library, err := cl.Load(cl.Options{})
	check(t, err)
	platforms, err := library.Platforms()
	check(t, err)
	t.Run("share group", func(t *testing.T) { testShareGroup(t, platforms[0]) })
	t.Run("turns", func(t *testing.T) { testTurns(t, platforms[0].Devices[0]) })
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func testShareGroup(t *testing.T, platform *cl.Platform) {
	gl := cl.GL{System: "CGL", Context: 1, Display: 2}
	device, err := platform.DeviceBehind(gl)
	check(t, err)
	if device != platform.Devices[1] {
		t.Fatalf("the second of two GPUs draws, and Tandem takes %+v", device)
	}
	context, err := device.NewContext(cl.ContextOptions{GL: &gl})
	check(t, err)
	context.Release()
}

// turns is a GL lock that notes, for each call of OpenCL, whether it was held.
type turns struct {
	held  bool
	calls []string
}

func (l *turns) Lock()   { l.held = true }
func (l *turns) Unlock() { l.held = false }

func (l *turns) Enter(call string) {
	if l.held {
		call += " (locked)"
	}
	l.calls = append(l.calls, call)
}

func (*turns) Leave(string) {}

// On a Mac no event is handled while the GL lock is held, so it must be free while the device works.
func testTurns(t *testing.T, device *cl.Device) {
	lock := &turns{}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	gl, release, err := display.Offscreen()
	check(t, err)
	defer release()
	context, err := device.NewContext(cl.ContextOptions{GL: (*cl.GL)(&gl.Native), Watch: lock})
	check(t, err)
	defer context.Release()
	link := interop.New(context, true)
	link.Lock = lock
	lock.Lock()
	mem, err := link.Allocate("shared", cl.Layout{Bytes: 4}, true)
	check(t, err)
	defer link.Free(mem)

	lock.calls = nil
	check(t, link.With(func() error { return context.Fill(mem, []byte{7}) }))
	const want = "clEnqueueAcquireGLObjects (locked), clEnqueueFillBuffer, clReleaseEvent, clFinish, clEnqueueReleaseGLObjects (locked), clFinish (locked)"
	if got := strings.Join(lock.calls, ", "); got != want || !lock.held {
		t.Errorf("the calls were %s", got)
	}
	drawn := make([]byte, 4)
	check(t, link.Download(mem, drawn))
	if !bytes.Equal(drawn, []byte{7, 7, 7, 7}) {
		t.Errorf("OpenGL reads %v", drawn)
	}
}
