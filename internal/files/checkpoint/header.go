// Package checkpoint reads and writes the file that holds a simulation's whole state.
// docs/output.md describes the format.
package checkpoint

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
)

// Header is all of the state but the buffers' contents. Its JSON is part of the format.
type Header struct {
	Title  string `json:"title"`
	Scene  string `json:"scene"` // the file's name, without its folder
	Code   string `json:"code"`  // a digest of the kernels and the steps
	Device string `json:"device"`

	Step int    `json:"step"`
	Time Number `json:"time"`

	Params  map[string]string    `json:"params"` // as --set takes them, so that an expression stays one
	Probes  map[string][3]Number `json:"probes"` // the first, lowest and highest sample
	Buffers []Buffer             `json:"buffers"`
}

// Buffer describes one buffer or image, whose contents follow the header in the same order.
type Buffer struct {
	Name  string `json:"name"`
	Kind  string `json:"kind"`
	Shape []int  `json:"shape"` // slowest axis first
	Bytes int64  `json:"bytes"`

	// Unwatched says that it started with NaN or infinity, which is then no blow-up.
	Unwatched bool `json:"unwatched,omitempty"`
}

// Number is a float that JSON holds exactly: as "NaN", "+Inf" or "-Inf" where it has no number for it.
type Number float64

// MarshalJSON implements json.Marshaler.
func (n Number) MarshalJSON() ([]byte, error) {
	if v := float64(n); math.IsNaN(v) || math.IsInf(v, 0) {
		return json.Marshal(fmt.Sprint(v))
	}
	return json.Marshal(float64(n))
}

// UnmarshalJSON implements json.Unmarshaler.
func (n *Number) UnmarshalJSON(text []byte) error {
	word := string(text)
	_ = json.Unmarshal(text, &word) // a plain number stays as it is
	v, err := strconv.ParseFloat(word, 64)
	*n = Number(v)
	return err
}
