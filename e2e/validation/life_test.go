//go:build linux

package validation

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// sow runs a pattern, in the Life Lexicon's notation, from across the corner of the grid, and gives each generation's population.
func (l *lab) sow(pattern string, n, steps int) []float64 {
	l.t.Helper()
	cells := make([]uint8, n*n)
	for y, row := range strings.Split(pattern, "/") {
		for x, cell := range row {
			if cell == 'O' {
				cells[(y+n-1)%n*n+(x+n-1)%n] = 255
			}
		}
	}
	l.WriteTyped("cells.npy", "u1", fmt.Sprint(n, ", ", n), cells)
	return l.run(run{scene: "life", steps: steps, load: map[string]string{"cells": "cells.npy"}}).probes["population"]
}

// The populations are the Life Lexicon's. The R-pentomino's gliders need a grid of 640².
func TestLifePatterns(t *testing.T) {
	l := newLab(t)
	n := sized(641, 2049)
	population := l.sow(".OO/OO./.O.", n, 1103)
	l.exactly(fmt.Sprintf("population of the R-pentomino at generation 1102, on a grid of %d² cells", n), population[1102], 118)
	l.exactly("population of the R-pentomino at generation 1103", population[1103], 116)
	l.exactly("generation at which the Diehard pattern dies out", float64(slices.Index(l.sow("......O./OO....../.O...OOO", 67, 140), 0)), 130)
}

func generation(cells []float64, n int, birth, survival string) []float64 {
	next := make([]float64, len(cells))
	for i, alive := range cells {
		neighbours := -alive
		for k := range 9 {
			neighbours += cells[(i/n+k/3+n-1)%n*n+(i%n+k%3+n-1)%n]
		}
		if strings.ContainsRune([]string{birth, survival}[int(alive)], '0'+rune(neighbours)) {
			next[i] = 1
		}
	}
	return next
}

func TestLifeRules(t *testing.T) {
	l := newLab(t)
	const n, steps = 67, 5
	random := rand.New(rand.NewPCG(3, 4))
	rules := [][2]string{{"2", "9"}, {"876543210", "0"}}
	for range sized(2, 12) {
		digits := func() string {
			return fmt.Sprint(1+random.IntN(8)) + fmt.Sprint(random.IntN(9)) + fmt.Sprint(random.IntN(9))
		}
		rules = append(rules, [2]string{digits(), digits()})
	}
	var wrong float64
	for _, rule := range rules {
		cells := make([]float64, n*n)
		for i := range cells {
			if random.IntN(n) < i%n { // from sparse to dense, so that every count occurs
				cells[i] = 1
			}
		}
		l.WriteArray("cells.npy", fmt.Sprint(n, ", ", n), cells...)
		got := l.run(run{
			scene: "life", steps: steps, set: map[string]any{"birth": rule[0], "survival": rule[1]},
			load: map[string]string{"cells": "cells.npy"}, save: []string{"cells"},
		})
		for range steps {
			cells = generation(cells, n, rule[0], rule[1])
		}
		wrong += worstGap(got.saved["cells"], cells)
	}
	l.exactly(fmt.Sprintf("number of rules, out of %d, for which any cell differs from the implementation in Go", len(rules)), wrong, 0)
}
