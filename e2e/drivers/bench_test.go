//go:build linux

package drivers

import (
	"encoding/json"
	"slices"
	"testing"

	"tandem/e2e/internal/harness"
	"tandem/internal/front/bench"
)

func (r rig) bench(args ...string) (report bench.Report) {
	r.t.Helper()
	if err := json.Unmarshal([]byte(r.MustRun(append([]string{"bench", "--json", "--time=1ms"}, args...)...).Stdout), &report); err != nil {
		r.t.Fatal(err)
	}
	for _, result := range report.Results {
		if !(0 < result.Low && result.Low <= result.Value && result.Value <= result.High) || result.Samples < 3 {
			r.t.Errorf("%+v", result)
		}
	}
	return report
}

func TestBenchScalesDownAndMovesOnePicture(t *testing.T) {
	r := newRig(t)
	report := r.bench("frame-1k", "frame-1g", "reduce-64m")
	if report.Device == "" || report.Interop != "copy" || len(report.Results) != 4 || report.Results[0].Name != "bandwidth" {
		t.Fatalf("%+v", report)
	}
	few, many, sum := report.Results[1], report.Results[2], report.Results[3]
	if few.Size != 1024 || many.Size <= few.Size || many.Size >= many.FullSize || many.FullSize != 1<<30 {
		t.Errorf("the sizes are %d, and %d of %d", few.Size, many.Size, many.FullSize)
	}
	if picture := int64(1920 * 1080 * 8); few.HostBytes != picture || many.HostBytes != picture || sum.HostBytes != 0 {
		t.Errorf("%d, %d and %d bytes a frame pass the host, and a picture has %d", few.HostBytes, many.HostBytes, sum.HostBytes, picture)
	}
	if want := 4 * float64(sum.Size) / sum.Value / 1e6 / report.Results[0].Value; !harness.Near(sum.Share, want, 0.001*want) {
		t.Errorf("at 4 bytes a term, %v of the bandwidth is used, not %v", want, sum.Share)
	}
}

func TestBenchOfASharedScene(t *testing.T) {
	r := newRig(t)
	r.play()
	report := r.bench("swirl", "--set=n=100", "--size=64x64", "--profile", "--time=300ms")
	frame := report.Results[1]
	if report.Interop != "shared" || frame.Name != "swirl-frame" || report.Results[2].Name != "swirl-step" || frame.HostBytes != 0 {
		t.Errorf("%+v", report)
	}
	if frame.HeapGrowth > 8192 {
		t.Errorf("the heap grew by %d bytes in %d frames", frame.HeapGrowth, frame.Samples)
	}
	for _, name := range []string{"orbit", "layer 1, splat", "acquire", "release"} {
		if !slices.ContainsFunc(frame.Parts, func(p bench.Part) bool { return p.Name == name && p.MS > 0 }) {
			t.Errorf("%s is not among %v", name, frame.Parts)
		}
	}
}

func TestBenchSaysWhatItCannotDo(t *testing.T) {
	r := newRig(t)
	r.Run("bench", "lbm-fp61").Expect(t, 2, "no such row", "lbm-fp16")
	r.Run("bench", "gone.toml").Expect(t, 2, "gone.toml: no such scene file")
	r.Run("bench", "frame-1k", "--set=n=5").Expect(t, 2, "only for a scene")
	r.Run("bench", "--time=0s").Expect(t, 2, "--time 0s: this is no time")
	r.Run("bench", "passes-1k", "--time=1ms").Expect(t, 0, `^bandwidth +[\d.]+ GB/s +[\d.]+ to [\d.]+ +\d+, scaled down from 67108864$`, `^passes-1k +[\d.]+ ms .* 1000$`)
}

func TestOpenGLIsGivenNoBufferPast4GiB(t *testing.T) {
	r := newRig(t)
	r.Run("check", "sinewave", "--set=n=16384").Expect(t, 3, "needs 4.0 GiB, and a buffer that OpenGL reads must stay under 4 GiB", `method = "splat"`)
}
