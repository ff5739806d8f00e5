//go:build linux

package drivers

import (
	"slices"
	"testing"

	"tandem/e2e/internal/standin"
)

// The stand-in fails the test if shared memory is used outside an acquire, or at a launch in larger
// groups. Only the migration has a kernel whose groups must be smaller than the device claims.
func TestMigrationIntoSharedMemoryInSmallGroups(t *testing.T) {
	r := newRig(t)
	r.Write("s.toml", `buffers.counts = { type = "float", values = [[1, 2, 3, 4]] }`)
	r.MustRun("render", "s.toml", "--steps=1", "--checkpoint=old")
	r.Write("s.toml", `buffers.sums = { type = "float", size = [4, 1] }
		layers = { type = "image", source = "sums" }
		program.code = '''
		kernel void double_all(global float *counts) {
			barrier(CLK_GLOBAL_MEM_FENCE);
			if (get_global_id(0) < 4) counts[get_global_id(0)] *= 2;
		}'''
		[[migrate]]
		buffers.counts = { type = "float", size = [4, 1] }
		passes = [
			{ kernel = "double_all", over = 4, group = "largest_group", pad = true },
			{ scan = { of = "counts", into = "sums", inclusive = true } },
		]`)
	r.play(standin.GPU, standin.KernelGroupsStop(64))
	r.MustRun("check", "s.toml")
	r.Run("render", "s.toml", "--resume=old", "--steps=0", "--interop=shared", "-o", "out.png", "--save=sums=sums.npy").Expect(t, 0, `^interop: shared`)
	if got := r.Array("sums.npy").Values; !slices.Equal(got, []float64{2, 6, 12, 20}) {
		t.Errorf("the sums are %v", got)
	}
}
