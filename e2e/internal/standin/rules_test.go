//go:build linux

package standin

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// The client prints the last word of its buffer, 2D and 3D texture. They start as 126,108,126.
func TestCorrectClients(t *testing.T) {
	for _, c := range []struct{ scenario, want string }{
		{"frames", "127,109,127 128,110,128"},
		{"two threads", "128,110,128 128,110,128"},
		{"odd state", "127,109,127"},
		{"upload", "5,108,126"},
		{"wrap again", "7,108,126"},
		{"read before finish", "126,108,126 7,108,126"},
		{"contexts", "ok ok ok ok"},
		{"device behind GL", "ours"},
		{"argument names", "words words"},
	} {
		t.Run(c.scenario, func(t *testing.T) {
			t.Parallel()
			got, log := play(t, sandbox(t), "", c.scenario)
			if got != c.want || len(log.Violations)+len(log.Open) > 0 {
				t.Errorf("got %q, want %q; log %+v", got, c.want, log)
			}
		})
	}
}

func TestGLX(t *testing.T) {
	s := sandbox(t)
	s.Display()
	got, log := play(t, s, "", "frames", "glx")
	want := Log{Open: []Context{}, WatchedGL: log.WatchedGL, Contexts: 1, SharedContexts: 1, Buffers: 1, Textures: 2, Acquires: 2, Releases: 2}
	if got != "127,109,127 128,110,128" || !reflect.DeepEqual(log, want) {
		t.Errorf("got %q and %+v", got, log)
	}
	for _, scenario := range []string{"damaged context", "damaged display"} {
		if _, log := play(t, s, "", scenario, "glx"); len(log.Violations) != 1 || log.Violations[0].Rule != WrongHandle {
			t.Errorf("%s: %+v", scenario, log)
		}
	}
}

func TestBrokenRules(t *testing.T) {
	const acquire, launch, wrapTexture = "clEnqueueAcquireGLObjects", "clEnqueueNDRangeKernel", "clCreateFromGLTexture"
	needsWatch := []string{"draw before clFinish", "glFlush", "buffer orphaned", "texture respecified"}
	for _, c := range []struct {
		scenario string
		rule     Rule
		call     string
	}{
		{"launch unacquired", NotAcquired, launch},
		{"launch after release", NotAcquired, launch},
		{"fill unacquired", NotAcquired, "clEnqueueFillBuffer"},
		{"fill image unacquired", NotAcquired, "clEnqueueFillImage"},
		{"map unacquired", NotAcquired, "clEnqueueMapBuffer"},
		{"copy to unacquired", NotAcquired, "clEnqueueCopyBuffer"},
		{"acquire twice", DoubleAcquire, acquire},
		{"listed twice", DoubleAcquire, acquire},
		{"release unacquired", ReleaseWithoutAcquire, "clEnqueueReleaseGLObjects"},
		{"acquire with no GL", NoGLContext, acquire},
		{"acquire in another group", NoGLContext, acquire},
		{"no clFinish", MissingCLFinish, acquire},
		{"draw before clFinish", MissingCLFinish, "glDrawArrays"},
		{"glFlush", MissingGLFinish, acquire},
		{"foreign argument", ForeignObject, "clSetKernelArg"},
		{"foreign copy", ForeignObject, "clEnqueueCopyBuffer"},
		{"wrap in plain context", NotShared, "clCreateFromGLBuffer"},
		{"damaged context", WrongHandle, "clCreateContext"},
		{"damaged display", WrongHandle, "clCreateContextFromType"},
		{"context not current", WrongHandle, "clGetGLContextInfoKHR"},
		{"release twice", DeadObject, "clReleaseMemObject"},
		{"argument released", DeadObject, launch},
		{"short float3", ArgumentSize, "clSetKernelArg"},
		{"buffer deleted", GLObjectChanged, acquire},
		{"buffer resized", GLObjectChanged, acquire},
		{"buffer orphaned", GLObjectChanged, acquire},
		{"texture replaced", GLObjectChanged, acquire},
		{"texture respecified", GLObjectChanged, acquire},
		{"mipmap filter", BadTexture, wrapTexture},
		{"mipmapped", BadTexture, wrapTexture},
		{"three channels", BadTexture, wrapTexture},
		{"filtered integers", BadTexture, wrapTexture},
		{"wrong target", BadGLObject, wrapTexture},
		{"empty buffer", BadGLObject, "clCreateFromGLBuffer"},
		{"GL object first", TeardownOrder, "clReleaseMemObject"},
		{"left acquired", TeardownOrder, "clReleaseMemObject"},
		{"queue before objects", TeardownOrder, "clReleaseMemObject"},
		{"GL detached first", TeardownOrder, "clReleaseContext"},
		{"context before queue", Leak, "clReleaseContext"},
		{"leak memory", Leak, "clReleaseContext"},
		{"leak events", Leak, "clReleaseContext"},
	} {
		t.Run(c.scenario, func(t *testing.T) {
			t.Parallel()
			got, log := play(t, sandbox(t), "", c.scenario)
			if !log.WatchedGL && slices.Contains(needsWatch, c.scenario) {
				t.Skip("this Mesa has no libglapi, so the stand-in cannot see GL calls")
			}
			if len(log.Violations) == 0 || log.Violations[0].Rule != c.rule || !strings.HasPrefix(log.Violations[0].Text, c.call) {
				t.Errorf("want %s in %s first, got %+v", c.rule, c.call, log.Violations)
			}
			if strings.HasPrefix(c.call, "cl") && !strings.HasPrefix(got, c.call+"=-") {
				t.Errorf("%s was not the first call to fail: %q", c.call, got)
			}
		})
	}
}

func TestContextNeverReleased(t *testing.T) {
	if _, log := play(t, sandbox(t), "", "context never released"); len(log.Open) != 1 {
		t.Errorf("log is %+v", log)
	}
}

// recorder collects the errors that would fail a test.
type recorder struct {
	testing.TB
	errors string
}

func (r *recorder) Errorf(format string, args ...any) { r.errors += fmt.Sprintf(format, args...) }

func TestUseFailsOnViolation(t *testing.T) {
	var r recorder
	t.Run("client", func(t *testing.T) {
		r.TB = t
		s := sandbox(t)
		Use(&r, s, EmptyPlatformFirst, Accelerator)
		s.MustRun("fill unacquired")
	})
	if !strings.Contains(r.errors, string(NotAcquired)) {
		t.Errorf("errors are %q", r.errors)
	}
}
