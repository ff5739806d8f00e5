package render

import (
	"math"
	"math/rand/v2"
	"sync"
)

// The noise that lic.cl smears is white noise through the Laplacian of a Gaussian. So it has no preferred
// direction, and only wavelengths near two grains. Longer ones would make blotches, and shorter ones would alias.
const (
	noiseSide = 1024 // It repeats after this many texels, which is a power of two.
	// With fewer texels in a grain, the corners of linear interpolation would show as beads along a streak.
	texelsPerGrain = 5
	noiseLevels    = 32 // A texel is a signed byte, with this many levels for each standard deviation.
)

// licNoise returns the texels, which never change. They are made once, since every edit plans the scene again.
var licNoise = sync.OnceValue(makeNoise)

func makeNoise() []byte {
	random := rand.NewPCG(1, 2)
	white := make([]float32, noiseSide*noiseSide)
	for i := range white {
		white[i] = float32(int32(random.Uint64()))
	}
	// This width puts the filter's peak at a wavelength of two grains.
	const sigma, radius = math.Sqrt2 * texelsPerGrain / math.Pi, 10
	var bell, bend []float32
	for i := -radius; i <= radius; i++ {
		square := float64(i*i) / (sigma * sigma)
		bell = append(bell, float32(math.Exp(-square/2)))
		bend = append(bend, float32((1-square)*math.Exp(-square/2)))
	}
	// The Laplacian is the sum of the second derivatives along the two axes.
	noise, other := filterAndTranspose(filterAndTranspose(white, bend), bell), filterAndTranspose(filterAndTranspose(white, bell), bend)
	var squares float64
	for i := range noise {
		noise[i] += other[i]
		squares += float64(noise[i]) * float64(noise[i])
	}
	scale := noiseLevels / math.Sqrt(squares/float64(len(noise)))
	texels := make([]byte, len(noise))
	for i, value := range noise {
		texels[i] = byte(int8(min(max(math.Round(float64(value)*scale), -127), 127)))
	}
	return texels
}

// filterAndTranspose convolves each row of a square that repeats, and makes a column of it.
func filterAndTranspose(square, weights []float32) []float32 {
	filtered := make([]float32, len(square))
	for y := range noiseSide {
		row := (*[noiseSide]float32)(square[y*noiseSide:])
		for x := range noiseSide {
			var sum float32
			for i, weight := range weights {
				sum += weight * row[(x+i)&(noiseSide-1)]
			}
			filtered[x*noiseSide+y] = sum
		}
	}
	return filtered
}
