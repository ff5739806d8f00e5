// Lighthouse writes the obstacle of dam-break as a binary STL:
//
//	go run ./scripts/lighthouse > scenes/meshes/lighthouse.stl
//
// The mesh is closed parts that overlap. Its z is up, and its rock reaches 1 from the axis along x and y.
// scenes/dam-break.toml knows it by its sides, and kernels/dam-break-view.cl paints it by its heights.
package main

import (
	"encoding/binary"
	"io"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

type triangle [3]mgl64.Vec3

// ring is a circle about the z axis.
type ring struct{ radius, z float64 }

func main() {
	if err := writeSTL(os.Stdout, slices.Concat(rock(), tower(), gallery())); err != nil {
		log.Fatal(err)
	}
}

// tower has a plinth, a tapering shaft, the gallery's floor, a lantern, a roof and a finial.
func tower() []triangle {
	return revolve(40, []ring{
		{0, 0.3}, {0.5, 0.3}, {0.47, 1}, {0.39, 1.03}, {0.32, 1.8}, {0.27, 2.65}, {0.3, 2.75}, {0.42, 2.83}, {0.42, 2.89},
		{0.21, 2.89}, {0.21, 3.36}, {0.29, 3.36}, {0.29, 3.41}, {0.18, 3.55}, {0.04, 3.64}, {0.06, 3.71}, {0, 3.8125},
	})
}

// gallery is a rail on its posts.
func gallery() []triangle {
	const posts, radius, half = 12, 0.385, 0.022
	parts := revolve(24, []ring{{radius - half, 3.04}, {radius + half, 3.04}, {radius + half, 3.085}, {radius - half, 3.085}, {radius - half, 3.04}})
	for i := range posts {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / posts)
		post := revolve(4, []ring{{0, 2.86}, {0.028, 2.86}, {0.028, 3.06}, {0, 3.06}})
		parts = append(parts, moved(post, func(p mgl64.Vec3) mgl64.Vec3 { return p.Add(mgl64.Vec3{radius * cos, radius * sin, 0}) })...)
	}
	return parts
}

// rock is a crag with boulders round it.
func rock() []triangle {
	const boulders = 9
	random := rand.New(rand.NewPCG(3, 1))
	parts := boulder(random, 11, 0.8, 0.8)
	for i := range boulders {
		sin, cos := math.Sincos(2 * math.Pi * (float64(i) + 0.4*random.Float64()) / boulders)
		radius := 0.27 + 0.14*random.Float64()
		stone := boulder(random, 6, radius, radius*(1.1+0.9*random.Float64()))
		parts = append(parts, moved(stone, func(p mgl64.Vec3) mgl64.Vec3 { return p.Add(mgl64.Vec3{cos, sin, 0}.Mul(1 - radius)) })...)
	}
	var low, high mgl64.Vec3
	for _, t := range parts {
		for _, p := range t {
			for axis := range p {
				low[axis] = min(low[axis], p[axis])
				high[axis] = max(high[axis], p[axis])
			}
		}
	}
	return moved(parts, func(p mgl64.Vec3) mgl64.Vec3 {
		return mgl64.Vec3{2*(p[0]-low[0])/(high[0]-low[0]) - 1, 2*(p[1]-low[1])/(high[1]-low[1]) - 1, p[2]}
	})
}

// boulder is a dome of few facets, whose corners are moved at random. Its foot stays flat.
func boulder(random *rand.Rand, sides int, radius, height float64) []triangle {
	dome := revolve(sides, []ring{{0, 0}, {radius, 0}, {radius, 0.45 * height}, {0.72 * radius, 0.88 * height}, {0, height}})
	turn := mgl64.Rotate3DZ(2 * math.Pi * random.Float64())
	corners := map[mgl64.Vec3]mgl64.Vec3{}
	return moved(dome, func(p mgl64.Vec3) mgl64.Vec3 {
		if _, known := corners[p]; !known {
			shift := mgl64.Vec3{random.Float64() - 0.5, random.Float64() - 0.5, random.Float64() - 0.5}.Mul(0.4 * min(radius, 0.45))
			if p.Z() == 0 {
				shift[2] = 0
			}
			corners[p] = turn.Mul3x1(p.Add(shift))
		}
		return corners[p]
	})
}

// revolve joins each ring to the next.
func revolve(sides int, profile []ring) (surface []triangle) {
	at := func(r ring, side int) mgl64.Vec3 {
		if r.radius == 0 { // A product with the sine could be -0, which is another vertex in the file.
			return mgl64.Vec3{0, 0, r.z}
		}
		sin, cos := math.Sincos(2 * math.Pi * float64(side%sides) / float64(sides))
		return mgl64.Vec3{r.radius * cos, r.radius * sin, r.z}
	}
	for i, to := range profile[1:] {
		from := profile[i]
		for side := range sides {
			if from.radius > 0 {
				surface = append(surface, triangle{at(from, side), at(from, side+1), at(to, side+1)})
			}
			if to.radius > 0 {
				surface = append(surface, triangle{at(from, side), at(to, side+1), at(to, side)})
			}
		}
	}
	return surface
}

func moved(surface []triangle, move func(mgl64.Vec3) mgl64.Vec3) (result []triangle) {
	for _, t := range surface {
		result = append(result, triangle{move(t[0]), move(t[1]), move(t[2])})
	}
	return result
}

func writeSTL(w io.Writer, surface []triangle) error {
	file := make([]byte, 80)
	copy(file, "Tandem's lighthouse")
	file = binary.LittleEndian.AppendUint32(file, uint32(len(surface)))
	for _, t := range surface {
		normal := t[1].Sub(t[0]).Cross(t[2].Sub(t[0])).Normalize()
		for _, number := range slices.Concat(normal[:], t[0][:], t[1][:], t[2][:]) {
			file = binary.LittleEndian.AppendUint32(file, math.Float32bits(float32(number)))
		}
		file = append(file, 0, 0) // The triangle has no attributes.
	}
	_, err := w.Write(file)
	return err
}
