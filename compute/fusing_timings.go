package compute

import (
	"encoding/json"
	"os"
	"path/filepath"

	"tandem/compute/stencil"
)

// timings are the outcome of a trial, in seconds. They are kept in a file for later runs, which can do
// without it: a file that is missing, torn or cannot be written only means another trial.
type timings struct {
	Plain  float64 // This is for one step with the plain kernels.
	Sweeps []timedTile

	// conclusive says that some sweep has passed its check, on a state that the steps did change.
	conclusive bool
}

type timedTile struct {
	stencil.Tile
	Seconds float64
}

// of is 0 for a tile that is not to be used.
func (t *timings) of(tile stencil.Tile) float64 {
	for _, w := range t.Sweeps {
		if w.Tile == tile {
			return w.Seconds
		}
	}
	return 0
}

// readTimings returns nil if there are none.
func readTimings(folder, key string) *timings {
	if folder == "" {
		return nil
	}
	var t timings
	text, err := os.ReadFile(filepath.Join(folder, key+".json"))
	if err != nil || json.Unmarshal(text, &t) != nil {
		return nil
	}
	return &t
}

func (t *timings) write(folder, key string) {
	text, err := json.Marshal(t)
	if folder != "" && err == nil && os.MkdirAll(folder, 0o700) == nil {
		_ = os.WriteFile(filepath.Join(folder, key+".json"), text, 0o600)
	}
}
