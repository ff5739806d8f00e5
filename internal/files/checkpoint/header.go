// Package checkpoint reads and writes the file that holds a simulation's whole state.
// docs/output.md describes the format.
package checkpoint

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"tandem/internal/curve"
	"tandem/internal/elem"
)

// Header is all of a checkpoint but the buffers' contents. Its JSON is part of the format.
//
// It holds nothing that depends on when or in how many parts a run was made, so a resumed run
// writes the same bytes as an unbroken one.
type Header struct {
	Format int `json:"-"` // This is the format of the file that was read.

	Title  string `json:"title"`
	Scene  string `json:"scene"` // This is the file's name, without its folder.
	Code   string `json:"code"`  // This is a digest of the kernels and the steps.
	Device string `json:"device"`

	// Params are written as --set takes them, so that an expression stays one.
	Params map[string]string `json:"params"`

	State

	// Format 1 has none of the rest.

	// Stated are the params as the scene's file had them, so that a later edit can be told.
	Stated map[string]string `json:"stated,omitempty"`
	// Loads are digests of the files of --load that the run began with, by buffer.
	Loads map[string]string `json:"loads,omitempty"`
	// Origins are what was subtracted from each buffer that came from a file. It is nil if nothing was.
	Origins map[string][]Sample `json:"origins,omitempty"`
	// Fine names the recentred buffers whose files have more digits than a double.
	Fine []string `json:"fine,omitempty"`
	// Setup is a digest of the scene with its present params, and Run one of the run's start and all its inputs.
	Setup Digest `json:"setup,omitempty"`
	Run   Digest `json:"run,omitempty"`
	// Tracked describes the probes that have values in the state, by name.
	Tracked map[string]Tracked `json:"tracked,omitempty"`
	// LastStop is the last stop of --every, if there has been one.
	LastStop *Stop `json:"last_stop,omitempty"`
}

// State describes what the following steps depend on. A snapshot on the device has one too.
type State struct {
	Step    int      `json:"step"`
	Time    Number   `json:"time"`
	Probes  Probes   `json:"probes"`
	Buffers []Buffer `json:"buffers"`
	Traces  Traces   `json:"traces,omitempty"`
}

// Traces are what has been recorded for plots over time, by a key that says what each is of.
type Traces map[string]Trace

// Trace is the samples of one series over time, and the step of the last.
type Trace struct {
	Step   int         `json:"step"`
	Points curve.Trace `json:"points"`
}

// Probes are the first, the lowest and the highest value of probes, by name.
type Probes map[string][3]Sample

// Sample is a probe's value. JSON holds it like a Number, and a large integer with all its digits.
type Sample elem.Number

// MarshalJSON implements json.Marshaler.
func (s Sample) MarshalJSON() ([]byte, error) {
	if n := elem.Number(s); n.IsWhole() && math.Abs(n.Float()) >= 1<<53 {
		return []byte(n.String()), nil
	}
	return Number(s[0]).MarshalJSON()
}

// UnmarshalJSON implements json.Unmarshaler.
func (s *Sample) UnmarshalJSON(text []byte) error {
	n, err := elem.ParseNumber(strings.Trim(string(text), `"`))
	*s = Sample(n)
	return err
}

// Tracked says what a probe's values are of, so that a later edit can be told.
type Tracked struct {
	Definition Digest `json:"definition"`
	Extremes   bool   `json:"extremes,omitempty"` // Without this, the lowest and the highest value are only the first.
}

// Stop is a step at which the files of a series were written.
type Stop struct {
	Every     int     `json:"every"`
	EveryTime float64 `json:"every_time,omitempty"`
	Step      int     `json:"step"`
	Number    int     `json:"number"`

	// Cameras are those that were fitted to the series' first pictures, by the index of their window, as in "0".
	// In a window that is split, that of the view follows, as in "0.1".
	Cameras map[string]Fit `json:"cameras,omitempty"`
}

// Fit is the box that a camera frames.
type Fit struct {
	Low  [3]Number `json:"low"`
	High [3]Number `json:"high"`

	// Missed says that the scene's own camera did not see the box, which was of loaded data.
	Missed bool `json:"missed,omitempty"`
}

// Buffer describes one buffer or image, whose contents follow the header in the same order.
type Buffer struct {
	Name  string `json:"name"`
	Kind  string `json:"kind"`
	Shape []int  `json:"shape"` // The slowest axis comes first.
	Bytes int64  `json:"bytes"`

	// Layout gives the fields of a buffer's struct, with their types and places.
	Layout string `json:"layout,omitempty"`

	// These say that it was given NaN or infinity, which is then no blow-up.
	AllowsNaN      bool `json:"allows_nan,omitempty"`
	AllowsInfinity bool `json:"allows_infinity,omitempty"`

	// Trails says that it belongs to a layer, and that a scene may do without it.
	Trails bool `json:"trails,omitempty"`

	// Given is the checksum of the contents that the scene gave it, unless passes gave it others at the start.
	Given *uint32 `json:"given_crc,omitempty"`
}

// Fits reports whether the contents of one buffer suit the other.
func (b Buffer) Fits(other Buffer) bool {
	return b.Name == other.Name && b.Trails == other.Trails && b.Kind == other.Kind && b.Layout == other.Layout &&
		slices.Equal(b.Shape, other.Shape) && b.Bytes == other.Bytes
}

// Digest is a hash, which JSON holds in hexadecimal, since many readers would round a number.
type Digest uint64

// MarshalText implements encoding.TextMarshaler.
func (d Digest) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "%016x", uint64(d)), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Digest) UnmarshalText(text []byte) error {
	v, err := strconv.ParseUint(string(text), 16, 64)
	*d = Digest(v)
	return err
}

// decode reads the JSON of a header in its Format.
func (h *Header) decode(text []byte) error {
	if err := json.Unmarshal(text, h); err != nil || h.Format > 1 {
		return err
	}
	// Format 1 did not tell NaN from infinity.
	var old struct{ Buffers []struct{ Unwatched bool } }
	if err := json.Unmarshal(text, &old); err != nil {
		return err
	}
	for i, b := range old.Buffers {
		h.Buffers[i].AllowsNaN = b.Unwatched
		h.Buffers[i].AllowsInfinity = b.Unwatched
	}
	return nil
}

// plausible reports whether the numbers are such as Tandem writes.
func (h *Header) plausible() bool {
	counts := func(n int) bool { return n >= 0 && n <= 1<<53 }
	s := h.LastStop
	stopFits := s == nil || counts(s.Number) && counts(s.Step) && s.Step <= h.Step && (s.Every > 0 || s.EveryTime > 0)
	return stopFits && counts(h.Step)
}

// Name is text as a header holds it. JSON has U+FFFD in place of each byte that is not UTF-8.
func Name(text string) string { return string([]rune(text)) }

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
	_ = json.Unmarshal(text, &word) // A plain number stays as it is.
	v, err := strconv.ParseFloat(word, 64)
	*n = Number(v)
	return err
}
