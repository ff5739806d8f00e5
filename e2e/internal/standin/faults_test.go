//go:build linux

package standin

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const segfault = "segmentation fault"

func TestFaults(t *testing.T) {
	for _, c := range []struct{ fault, scenario, want string }{
		// "contexts" tries clCreateContextFromType and then clCreateContext, each without GL and with.
		{SharedContextCrashes, "contexts", "ok " + segfault},
		{GLOnOtherGPU, "contexts", "ok clCreateContextFromType=-1000 ok clCreateContext=-1000"},
		{CreateContextFails, "contexts", "ok ok clCreateContext=-59 clCreateContext=-59"},
		{CreateContextCrashes, "contexts", "ok ok " + segfault},
		{CreateSharedContextFails, "contexts", "ok ok ok clCreateContext=-59"},
		{CreateSharedContextCrashes, "contexts", "ok ok ok " + segfault},
		{Accelerator, "contexts", "ok ok ok ok"},
		{Accelerator, "type", "accelerator clGetDeviceIDs=-1"},
		{GLOnOtherGPU, "device behind GL", "none"},
		{GLInfoHangs, "device behind GL", "alarm clock"},
		{OpenCL11, "versions", "OpenCL 1.1, OpenCL 1.1"},
		{OpenCL11, "open", segfault},
		{UnknownError, "open", "clCreateFromGLTexture=-9999 clCreateFromGLTexture=-9999 clCreateFromGLBuffer=-9999"},
		{WrapFailsAfter(2), "open", "clCreateFromGLBuffer=-5"},
		{PlatformsCrash, "type", segfault},
		{EmptyPlatformFirst + "," + BrokenPlatformFirst, "type", "clGetDeviceIDs=-6 clGetDeviceIDs=-1 other"},
		{TexturesReadZero, "frames", "1,0,0 1,0,0"},
		{StaleData, "frames", "126,108,126 127,109,127"},
		{LateReleaseCrashes, "open", ""},
		{NoBinaryArgNames, "argument names", "words clGetKernelArgInfo=-19"},
		{LostAfter("add"), "frames", "clFinish=-9999 126,108,126 clFinish=-9999 126,108,126"},
		{LostAfter("another"), "frames", "127,109,127 128,110,128"},
		{Fail("clCreateContext", -6), "contexts", "ok ok clCreateContext=-6 clCreateContext=-6"},
		{Crash("clReleaseContext"), "contexts", "ok " + segfault},
		{Hang("clGetGLContextInfoKHR"), "device behind GL", "alarm clock"},
	} {
		t.Run(c.fault+" "+c.scenario, func(t *testing.T) {
			t.Parallel()
			if got, log := play(t, sandbox(t), c.fault, c.scenario); got != c.want || len(log.Violations) > 0 {
				t.Errorf("got %q, want %q; violations %+v", got, c.want, log.Violations)
			}
		})
	}
}

func TestBuffersAbortAfterTexturesShare(t *testing.T) {
	if got, log := play(t, sandbox(t), BuffersAbort, "open"); got != "aborted" || log.Textures != 2 {
		t.Errorf("got %q and %+v", got, log)
	}
}

func TestLateReleaseCrashes(t *testing.T) {
	if got, _ := play(t, sandbox(t), LateReleaseCrashes, "GL detached first"); got != segfault {
		t.Errorf("got %q", got)
	}
}

func TestLeakedEventsSlow(t *testing.T) {
	_, log := play(t, sandbox(t), LeakedEventsSlow, "leak events")
	if log.Delay < 40*39/2*time.Millisecond {
		t.Errorf("leaking 40 events cost only %v", log.Delay)
	}
}

func TestMisspeltFault(t *testing.T) {
	if got, log := play(t, sandbox(t), "stale-date", "open"); got != "aborted" || len(log.Violations) != 1 || !strings.Contains(log.Violations[0].Text, "stale-date") {
		t.Errorf("got %q and %+v", got, log)
	}
}

func TestBrokenICD(t *testing.T) {
	s, vendors := sandbox(t), BrokenICD(t)
	s.Setenv("OCL_ICD_VENDORS", vendors)
	if got, _ := play(t, s, "", "type"); got != segfault {
		t.Errorf("with the broken driver: %q", got)
	}
	check(t, os.Remove(filepath.Join(vendors, "broken.icd")))
	if got, _ := play(t, s, "", "type"); got != "other" {
		t.Errorf("without it: %q", got)
	}
}
