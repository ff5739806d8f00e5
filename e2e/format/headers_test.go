//go:build linux

package format

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"tandem/e2e/internal/harness"
)

const wrap, clamp, mirror = 0, 1, 2

func cellOf(i, n, rule int) int {
	switch rule {
	case wrap:
		return (i%n + n) % n
	case clamp:
		return min(max(i, 0), n-1)
	}
	i = cellOf(i, 2*n, wrap)
	return min(i, 2*n-1-i)
}

func (b *batch) floats(n int, low, high float32) []float32 {
	return generate(n, func() float32 { return low + (high-low)*b.Float32() })
}

func (b *batch) result(name string) []float64 { return b.Array("out/" + name + ".npy").Values }

func TestBoundaries(t *testing.T) {
	b := newBatch(t)
	var in, want []int32
	for k := range 3000 {
		x, y, n, rule := b.IntN(61)-30, int(int32(b.Uint32())), 1+b.IntN(9), k%3
		if k < 60 {
			x = []int{math.MinInt32, math.MaxInt32}[k%2]
		}
		in = append(in, int32(x), int32(y), int32(n), int32(rule))
		i, j := cellOf(x, n, rule), cellOf(y, 3, rule)
		want = append(want, int32(i), int32(j*n+i), int32((i*3+j)*2+cellOf(x, 2, rule)), 0)
	}
	cells := given(b, "int", 4, in)
	b.pass("kernel = 'cells'\nover = %q\nargs = [%[1]q, %[1]q]", cells)
	b.expect(cells, "cells beyond the edge", want)

	low, high := [3]float32{-1, 0, 0.1}, [3]float32{2, 1, 0.7}
	points := b.floats(4000, -3, 4)
	for axis := range 3 { // on the faces, and as near them as can be
		for k, face := range []float32{low[axis], high[axis]} {
			points[12*k+axis], points[12*k+4+axis], points[12*k+8+axis] = face, math.Nextafter32(face, -9), math.Nextafter32(face, 9)
		}
	}
	speeds, blank := b.floats(len(points), -1, 1), make([]float32, len(points))
	wrapped, shortest, pos, vel := given(b, "float", 4, blank), given(b, "float", 4, blank), given(b, "float", 4, blank), given(b, "float", 4, speeds)
	b.pass("kernel = 'particles'\nover = %q\nargs = [%[1]q, %q, %q, %q, %q, [-1, 0, 0.1], [2, 1, 0.7]]", given(b, "float", 4, points), wrapped, shortest, pos, vel)
	b.run(using("headers.cl"), 1)

	w, s, p, v := b.result(wrapped), b.result(shortest), b.result(pos), b.result(vel)
	for i := range points {
		if i%4 == 3 {
			continue
		}
		x, speed, from, to := float64(points[i]), float64(speeds[i]), float64(low[i%4]), float64(high[i%4])
		inside := from <= x && x < to
		if !(from <= w[i] && w[i] < to) || inside && w[i] != x || !harness.Near(math.Remainder(w[i]-x, to-from), 0, 1e-5) {
			t.Fatalf("%v wraps to %v in [%v, %v)", x, w[i], from, to)
		}
		if !harness.Near(s[i], 0, (to-from)/2+1e-5) || !harness.Near(math.Remainder(s[i]-x, to-from), 0, 1e-5) {
			t.Fatalf("the shortest way to %v is %v in a box of %v", x, s[i], to-from)
		}
		if x < from && speed < 0 || x > to && speed > 0 {
			speed /= -2
		}
		wall := min(max(x, from), to)
		b.allNear("a bounce", []float64{p[i], v[i]}, []float64{min(max(wall-(x-wall)/2, from), to), speed}, 1e-6)
	}
}

// between interpolates in the first axes of a field, one after another, by a line or by Hermite's cubic with central slopes.
func between(at func(cell [3]int) float64, cell [3]int, point []float32, cubic bool) float64 {
	axis := len(point) - 1
	if axis < 0 {
		return at(cell)
	}
	x := float64(point[axis]) - 0.5
	var v [4]float64
	for k := range v {
		cell[axis] = int(math.Floor(x)) + k - 1
		v[k] = between(at, cell, point[:axis], cubic)
	}
	t := x - math.Floor(x)
	line := v[1] + t*(v[2]-v[1])
	if !cubic {
		return line
	}
	return line + t*(1-t)*((1-t)*((v[2]-v[0])/2-(v[2]-v[1]))-t*((v[3]-v[1])/2-(v[2]-v[1])))
}

func TestInterpolation(t *testing.T) {
	b := newBatch(t)
	const count = 200
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	wild := []float32{nan, nan, nan, 0, inf, -inf, inf, 0, -3e38, 3e38, -3e38, 0} // which must only not crash
	for width, kind := range map[int]string{1: "float", 2: "float2", 4: "float4"} {
		for rule := range 3 {
			size := [3]int{1 + b.IntN(7), 2 + b.IntN(6), 2 + b.IntN(6)}
			values, points := b.floats(size[0]*size[1]*size[2]*width, -1, 1), append(b.floats(4*count, -9, 16), wild...)
			out := given(b, "float", width, make([]float32, len(points)*width))
			b.pass("kernel = 'sample_%s'\nover = %q\nargs = [%q, [%d, %d, %d], %[2]q, %[7]q, %d]",
				kind, given(b, "float", 4, points), given(b, "float", width, values), size[0], size[1], size[2], out, rule)
			var want []float64
			for i := range 4 * count * width {
				at := func(c [3]int) float64 {
					cell := (cellOf(c[2], size[2], rule)*size[1]+cellOf(c[1], size[1], rule))*size[0] + cellOf(c[0], size[0], rule)
					return float64(values[cell*width+i%width])
				}
				form := i / width % 4
				want = append(want, between(at, [3]int{}, points[i/width-form:][:2+form%2], form >= 2))
			}
			b.checks = append(b.checks, func() { b.allNear(fmt.Sprint(kind, " by rule ", rule), b.result(out)[:len(want)], want, 1e-5) })
		}
	}
	b.run(using("headers.cl"), 1)
}

// Slopes are held to differences taken in Go, across the faces of cells too.
func TestNoise(t *testing.T) {
	b := newBatch(t)
	const count, h = 4000, 1. / 256
	const middle, twice, fourfold, whole, places = 6, 7, 8, 9, 10 // after a step each way along each axis
	var points []float32
	for range count {
		p := generate(4, func() float32 { return float32(b.IntN(100*64)-50*64) / 64 })
		for k := range places {
			q := slices.Clone(p)
			for axis := range 3 {
				switch {
				case k < middle && k/2 == axis:
					q[axis] += h * float32(k%2*2-1)
				case k == twice || k == fourfold:
					q[axis] *= float32(2 * (k - middle))
				case k == whole:
					q[axis] = float32(int(q[axis]))
				}
			}
			points = append(points, q...)
		}
	}
	in := given(b, "float", 4, points)
	var gradients, curls []string
	for _, seed := range []int{5, 6, 7, 5 + 1<<32} {
		gradients, curls = append(gradients, given(b, "float", 4, points)), append(curls, given(b, "float", 4, points))
		b.pass("kernel = 'noises'\nover = %q\nargs = [%[1]q, %q, %q, %d]", in, gradients[len(curls)-1], curls[len(curls)-1], seed)
	}
	b.run(using("headers.cl"), 1)

	curl, noise := b.result(curls[0]), [4][]float64{}
	for seed, name := range gradients {
		noise[seed] = b.result(name)
	}
	var mean, power, nextSeed, farSeed float64
	for i := 0; i < count && !t.Failed(); i++ {
		at := func(of []float64, place, c int) float64 { return of[(i*places+place)*4+c] }
		slope := func(of []float64, c, axis int) float64 { return (at(of, 2*axis+1, c) - at(of, 2*axis, c)) / (2 * h) }
		value := at(noise[0], middle, 3)
		b.near("the noise", value, 0, 1)
		b.near("the noise at a whole point", at(noise[0], whole, 3), 0, 0)
		b.near("three octaves", at(curl, middle, 3), (4*value+2*at(noise[1], twice, 3)+at(noise[2], fourfold, 3))/7, 1e-6)
		for axis := range 3 {
			next, last := (axis+1)%3, (axis+2)%3
			b.near("the gradient", at(noise[0], middle, axis), slope(noise[0], 3, axis), 1e-3)
			b.near("the curl", at(curl, middle, axis), slope(noise[last], 3, next)-slope(noise[next], 3, last), 1e-3)
		}
		b.near("the curl's divergence", slope(curl, 0, 0)+slope(curl, 1, 1)+slope(curl, 2, 2), 0, 0.01)
		mean, power = mean+value/count, power+value*value/count
		nextSeed, farSeed = nextSeed+value*at(noise[1], middle, 3)/count, farSeed+value*at(noise[3], middle, 3)/count
	}
	// Each of 8 corners has 3 independent slopes of variance 4/27, weighted along each axis by w.
	var flat, weighted float64
	for x := 0.0005; x < 1; x += 0.001 {
		w := 1 - x*x*x*(10-15*x+6*x*x)
		flat, weighted = flat+w*w/1000, weighted+w*w*x*x/1000
	}
	errs := 4 / math.Sqrt(count)
	b.near("the variance", power, 24*4./27*flat*flat*weighted, errs*math.Sqrt2*power)
	b.near("the mean", mean, 0, errs*math.Sqrt(power))
	b.allNear("the correlation of seeds", []float64{nextSeed / power, farSeed / power}, []float64{0, 0}, errs)
}
