package api

import (
	"encoding/json"
	"math"
	"net/http"
	"slices"
	"strings"

	"tandem/internal/engine"
	"tandem/internal/front/server/wire"
	"tandem/internal/run"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// state is the JSON of a run.State. The OpenAPI description explains its fields.
type state struct {
	Title       string        `json:"title"`
	Step        int           `json:"step"`
	Time        engine.Number `json:"time"`
	Paused      bool          `json:"paused"`
	Params      object        `json:"params"`
	Probes      object        `json:"probes"`
	Buffers     object        `json:"buffers"`
	First       int           `json:"first"`
	Last        int           `json:"last"`
	End         *int          `json:"end"`
	Problem     *string       `json:"problem"`
	Ended       *string       `json:"ended"`
	Interrupted bool          `json:"interrupted"`
	Windows     []string      `json:"windows"`
	Device      string        `json:"device"`
	Interop     string        `json:"interop"`
}

type buffer struct {
	Type     string `json:"type"`
	DType    any    `json:"dtype"`
	Shape    []int  `json:"shape"`
	Writable bool   `json:"writable"`
	Origin   bool   `json:"origin"`
}

type object = map[string]any

func optional(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func (s *Server) getState(w http.ResponseWriter, r *http.Request) error {
	return s.writeState(w, r, nil, nil)
}

// writeState asks for the state if it is not known. Stepped is set in the answer to a request for steps.
func (s *Server) writeState(w http.ResponseWriter, r *http.Request, known *run.State, stepped *run.Reply) error {
	if known == nil {
		reply, err := s.ask(r.Context(), run.Inspect{})
		if err != nil {
			return err
		}
		known = reply.State
	}
	answer := stateOf(known)
	if stepped != nil {
		answer.Ended = optional(stepped.Ended)
		answer.Interrupted = stepped.Interrupted
	}
	wire.WriteJSON(w, http.StatusOK, answer)
	return nil
}

func stateOf(from *run.State) state {
	to := state{
		Title: from.Plan.Title, Step: from.Step, Time: engine.Number(from.Vars[scene.TimeSlot]), Paused: from.Paused,
		Params: object{}, Probes: object{}, Buffers: object{}, First: from.First, Last: from.Last,
		Problem: optional(from.Problem), Ended: optional(from.Ended), Device: from.Device, Interop: from.Interop,
	}
	if from.End > 0 {
		to.End = &from.End
	}
	for _, p := range from.Plan.Params {
		to.Params[p.Name] = paramValue(p, from.Vars)
	}
	for _, p := range from.Plan.Probes {
		to.Probes[p.Name] = nil
		if from.Sampled {
			to.Probes[p.Name] = number(p.Text(from.Vars), p.IsInteger())
		}
	}
	for _, b := range from.Buffers {
		to.Buffers[b.Name] = buffer{b.Type.String(), b.DType(), b.Shape(), b.Writable, !b.Origin.IsZero()}
	}
	for _, window := range from.Plan.Windows {
		to.Windows = append(to.Windows, window.Title)
	}
	return to
}

// number is a number's text as JSON, or nil for NaN and infinity. A float gets a point, so that a client reads a float.
func number(text string, isInteger bool) any {
	if !json.Valid([]byte(text)) {
		return nil
	}
	if !isInteger && !strings.ContainsAny(text, ".eE") {
		text += ".0"
	}
	return json.Number(text)
}

// paramValue is one that, sent back, sets the param to what it is now.
func paramValue(p *scene.Param, vars formula.Vars) any {
	switch p.Form {
	case scene.Truth:
		return p.Slots(vars)[0] != 0
	case scene.Colour:
		return strings.Trim(p.Source, `"'`)
	}
	var components []any
	for i := range p.Value.Width() {
		components = append(components, number(p.Text(vars, i), !p.Value.Real))
	}
	if len(components) == 1 {
		return components[0]
	}
	return components
}

func (s *Server) getProbes(w http.ResponseWriter, r *http.Request) error {
	reply, err := s.ask(r.Context(), run.ReadSamples{})
	if err != nil {
		return err
	}
	var history struct {
		Step   []int                      `json:"step"`
		Time   []engine.Number            `json:"time"`
		Probes map[string][]engine.Number `json:"probes"`
	}
	history.Probes = map[string][]engine.Number{}
	present := reply.Samples[len(reply.Samples)-1]
	for _, sample := range reply.Samples {
		history.Step = append(history.Step, sample.Step)
		history.Time = append(history.Time, engine.Number(sample.Time))
		for _, name := range present.Names {
			value := math.NaN() // The scene had no such probe then.
			if i := slices.Index(sample.Names, name); i >= 0 {
				value = sample.Values[i]
			}
			history.Probes[name] = append(history.Probes[name], engine.Number(value))
		}
	}
	wire.WriteJSON(w, http.StatusOK, history)
	return nil
}
