//go:build linux

package data

import "testing"

func TestAnAxisTooLongForVTKIsRefusedBeforeTheRun(t *testing.T) {
	s := sandbox(t)
	s.Write("long.toml", `buffers.u = { type = "uchar", size = 3221225472 }`)
	s.Run("render", "long.toml", "--save", "u=u.vti").Expect(t, 2, `u has 3221225472 cells along x, .* at most 2147483647`, `Write \.npy`)
}
