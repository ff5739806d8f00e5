package api

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"strconv"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/front/server/wire"
	"tandem/internal/run"
	"tandem/internal/scene/edits"
	"tandem/internal/scene/tomldoc"
)

const mostJSONBytes = 1 << 20

func tooLarge(what string, most int64) error {
	return wire.Refuse(http.StatusRequestEntityTooLarge, fmt.Sprintf("Send at most %d bytes.", most), "the body is too large for %s", what)
}

// readJSON decodes a body that has one object. The example shows a sound one.
func readJSON(w http.ResponseWriter, r *http.Request, into any, example string) error {
	if r.ContentLength > mostJSONBytes {
		return tooLarge("JSON", mostJSONBytes)
	}
	text, err := io.ReadAll(http.MaxBytesReader(w, r.Body, mostJSONBytes))
	if _, isLarge := errors.AsType[*http.MaxBytesError](err); isLarge {
		return tooLarge("JSON", mostJSONBytes)
	}
	if err == nil {
		err = decodeObject(text, into)
	}
	if err != nil {
		return fault.Inputf(fault.Pos{}, "the body is not the JSON that this route takes: %s", strings.TrimPrefix(err.Error(), "json: ")).Try("Send an object such as %s.", example)
	}
	return nil
}

func decodeObject(text []byte, into any) error {
	text = bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\ufeff")))
	if !bytes.HasPrefix(text, []byte("{")) {
		return errors.New("it is no object")
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if e, isMistyped := errors.AsType[*json.UnmarshalTypeError](err); isMistyped {
		return fmt.Errorf("%s cannot be this %.40s", strings.ToLower(e.Field), e.Value)
	}
	if err == nil && decoder.InputOffset() < int64(len(text)) {
		return errors.New("more follows the object")
	}
	return err
}

// command makes a route that takes no body.
func (s *Server) command(c run.Command) func(http.ResponseWriter, *http.Request) error {
	return func(w http.ResponseWriter, r *http.Request) error { return s.carryOut(w, r, c) }
}

// carryOut answers with the state after a command.
func (s *Server) carryOut(w http.ResponseWriter, r *http.Request, c run.Command) error {
	reply, err := s.ask(r.Context(), run.WithState{Command: c})
	if err != nil {
		return err
	}
	return s.writeState(w, r, reply.State, nil)
}

func serialOf(r *http.Request) int64 {
	serial, _ := strconv.ParseInt(r.Header.Get(wire.SerialHeader), 10, 64) // The listener has set it.
	return serial
}

// pause also ends the earlier requests for steps that have yet to reach the run.
func (s *Server) pause(w http.ResponseWriter, r *http.Request) error {
	for last := s.lastPause.Load(); last < serialOf(r) && !s.lastPause.CompareAndSwap(last, serialOf(r)); {
		last = s.lastPause.Load()
	}
	return s.carryOut(w, r, run.Pause{})
}

func (s *Server) setParams(w http.ResponseWriter, r *http.Request) error {
	var given map[string]any
	if err := readJSON(w, r, &given, `{"rate": 0.1}`); err != nil {
		return err
	}
	values := map[string]string{}
	var errs fault.List
	for name, value := range given {
		source, isValue := asTOML(value, true)
		if !isValue {
			errs.Inputf(fault.Pos{}, "the value of %.80q is none that a param can have", name).Try("Give a number, true or false, a list of numbers, or an expression as text.")
		}
		values[name] = source
	}
	if errs.Len() > 0 {
		return errs.Err()
	}
	return s.carryOut(w, r, run.SetParams{Values: values})
}

// asTOML writes a value of JSON's as a scene would have it.
func asTOML(value any, mayBeList bool) (source string, ok bool) {
	switch v := value.(type) {
	case bool:
		return fmt.Sprint(v), true
	case string:
		return tomldoc.Quote(v), true
	case json.Number:
		if _, err := v.Int64(); err != nil && !strings.ContainsAny(v.String(), ".eE") { // TOML has no such integer, but an expression has.
			return tomldoc.Quote(v.String()), true
		}
		_, err := v.Float64()
		return v.String(), err == nil
	case []any:
		items := make([]string, len(v))
		for i, item := range v {
			items[i], ok = asTOML(item, false)
			if !ok {
				break
			}
		}
		return edits.List(items), ok && mayBeList
	}
	return "", false
}

func (s *Server) seek(w http.ResponseWriter, r *http.Request) error {
	const example = `{"step": 40}`
	var body struct{ Step *int }
	if err := readJSON(w, r, &body, example); err != nil {
		return err
	}
	if body.Step == nil {
		return fault.Inputf(fault.Pos{}, "the step is missing").Try("Send an object such as %s.", example)
	}
	return s.carryOut(w, r, run.GoTo{Step: *body.Step})
}

type stepRequest struct {
	Steps, Every *int
	Until        string
}

func readStepRequest(w http.ResponseWriter, r *http.Request) (body stepRequest, err error) {
	const example = `{"steps": 100}`
	if err := readJSON(w, r, &body, example); err != nil {
		return body, err
	}
	switch {
	case body.Steps == nil && body.Until == "":
		return body, fault.Inputf(fault.Pos{}, "there is neither steps nor until").Try("Send an object such as %s.", example)
	case body.Steps != nil && *body.Steps < 0:
		return body, fault.Inputf(fault.Pos{}, "steps is %d", *body.Steps).Try("Give a whole number from 0. To go back, seek.")
	case body.Every != nil && *body.Every < 0:
		return body, fault.Inputf(fault.Pos{}, "every is %d", *body.Every).Try("Give a whole number from 0.")
	case body.Steps == nil:
		body.Steps = new(math.MaxInt)
	}
	return body, nil
}

func (s *Server) step(w http.ResponseWriter, r *http.Request) error {
	body, err := readStepRequest(w, r)
	if err != nil {
		return err
	}
	done, err := s.stepping.take(r.Context())
	if err != nil {
		return err
	}
	defer done()
	stepped, err := s.takeSteps(r.Context(), body, serialOf(r))
	if err != nil {
		return err
	}
	return s.writeState(w, r, stepped.State, &stepped)
}

func (s *Server) takeSteps(ctx context.Context, body stepRequest, serial int64) (run.Reply, error) {
	if body.Until != "" {
		if _, err := s.ask(ctx, run.SetGoal{Until: body.Until}); err != nil {
			return run.Reply{}, err
		}
		// If the scene's files are broken by then, the goal goes when they are mended. No other steps look at it.
		defer s.ask(context.WithoutCancel(ctx), run.SetGoal{}) //nolint:errcheck // See above.
	}
	overtaken := func() bool { return s.lastPause.Load() > serial }
	return s.ask(ctx, run.WithState{Command: run.Advance{Count: *body.Steps, ToGoal: body.Until != "", Every: body.Every, Dropped: overtaken}})
}
