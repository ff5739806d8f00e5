package engine

import (
	"encoding/json"
	"math"

	"tandem/internal/elem"
)

// Number is a float that JSON, which has no NaN and no infinity, holds as null when it is one.
type Number float64

// MarshalJSON implements json.Marshaler.
func (n Number) MarshalJSON() ([]byte, error) {
	if math.IsNaN(float64(n)) || math.IsInf(float64(n), 0) {
		return []byte("null"), nil
	}
	return json.Marshal(float64(n))
}

// setProbe takes the text of a probe's value. Any text that is no number, such as null, is NaN.
func (r *Report) setProbe(name, text string) {
	v, err := elem.ParseNumber(text)
	if err != nil {
		v = elem.FromFloat(math.NaN())
	}
	r.Probes[name] = Number(v.Float())
	if v.IsWhole() && math.Abs(v.Float()) >= 1<<53 {
		r.integers[name] = json.Number(text)
	}
}

// Probe returns a probe's value, with all the bits of an integer.
func (r Report) Probe(name string) elem.Number {
	if v, err := elem.ParseNumber(r.integers[name].String()); err == nil {
		return v
	}
	return elem.FromFloat(float64(r.Probes[name]))
}

// reportFields is a Report without its methods for JSON.
type reportFields Report

// MarshalJSON implements json.Marshaler.
func (r Report) MarshalJSON() ([]byte, error) {
	probes := map[string]any{}
	for name, v := range r.Probes {
		probes[name] = v
	}
	for name, digits := range r.integers {
		probes[name] = digits
	}
	return json.Marshal(struct {
		reportFields
		Probes map[string]any `json:"probes"`
	}{reportFields(r), probes})
}

// UnmarshalJSON implements json.Unmarshaler.
func (r *Report) UnmarshalJSON(text []byte) error {
	var read struct {
		reportFields
		Probes map[string]json.Number `json:"probes"`
	}
	err := json.Unmarshal(text, &read)
	*r = Report(read.reportFields)
	r.Probes, r.integers = map[string]Number{}, map[string]json.Number{}
	for name, number := range read.Probes {
		r.setProbe(name, number.String())
	}
	return err
}
