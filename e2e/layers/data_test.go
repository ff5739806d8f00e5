//go:build linux

package layers

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
)

// list writes numbers, or lists of them, as TOML.
func list(values any) string {
	return strings.NewReplacer(" ", ", ", "NaN", "nan", "Inf", "inf").Replace(fmt.Sprint(values))
}

// npy writes float64, as NumPy does by default.
func (b box) npy(name string, shape []int, values []float64) {
	b.t.Helper()
	header := fmt.Sprintf("%-117s\n", "{'descr': '<f8', 'fortran_order': False, 'shape': ("+strings.Trim(list(shape), "[]")+",), }")
	file, err := binary.Append([]byte("\x93NUMPY\x01\x00\x76\x00"+header), binary.LittleEndian, values)
	if err != nil {
		b.t.Fatal(err)
	}
	b.Write(name+".npy", string(file))
}

// declare is the line of a buffer, or of an image if kind is a format, that starts from its file.
func declare(name, kind string) string {
	if kind[0] == 'r' {
		return fmt.Sprintf("images.%s = { format = %q, file = '%[1]s.npy' }\n", name, kind)
	}
	return fmt.Sprintf("buffers.%s = { type = %q, file = '%[1]s.npy' }\n", name, kind)
}

// positions declares a float4 buffer. Its w, which layers must ignore, is 7.
func (b box) positions(name string, points ...vec) string {
	var values []float64
	for _, p := range points {
		values = append(values, p[0], p[1], p[2], 7)
	}
	b.npy(name, []int{len(points), 4}, values)
	return declare(name, "float4")
}

// cells declares a buffer or an image whose elements are a function of their indices.
func (b box) cells(name, kind string, size []int, f func(c vec) []float64) string {
	var values []float64
	whole := append(slices.Clone(size), 1)
	for i := range whole[0] * whole[1] * whole[2] {
		values = append(values, f(vec{float64(i % size[0]), float64(i / size[0] % size[1]), float64(i / size[0] / size[1])})...)
	}
	shape := slices.Clone(size)
	slices.Reverse(shape)
	if len(f(vec{})) > 1 {
		shape = append(shape, len(f(vec{})))
	}
	b.npy(name, shape, values)
	return declare(name, kind)
}

// The bounds that field fills.
const (
	inSquare = "; bounds = [[-1, -1], [1, 1]]"
	inCube   = "; bounds = [[-1, -1, -1], [1, 1, 1]]"
)

// field is cells for a function of each cell's middle, between -1 and 1 on every axis.
func (b box) field(name, kind string, size []int, f func(p vec) []float64) string {
	return b.cells(name, kind, size, func(c vec) []float64 {
		for axis, n := range size {
			c[axis] = (2*c[axis]+1)/float64(n) - 1
		}
		return f(c)
	})
}

func is(values ...float64) []float64 { return values }

// moving has each step add a float4 to every element of a buffer.
func moving(buffer, by string) string {
	return fmt.Sprintf("program.sources = ['move.cl']\nstep = [{ kernel = 'move', over = %q, args = { p = %[1]q, by = %s } }]\n", buffer, by)
}
