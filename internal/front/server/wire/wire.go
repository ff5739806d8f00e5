// Package wire has what both halves of the server say to a client: JSON, errors and events.
package wire

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"tandem/internal/fault"
)

// Prefix starts the path of every route.
const Prefix = "/api/v1"

// Route is a method and a path under Prefix, in the form of http.ServeMux.
type Route struct {
	Method, Path string
	// Serve gives an error only if it has written nothing.
	Serve func(http.ResponseWriter, *http.Request) error
}

// NewMux serves routes, and gives any other request to rest. A known path with another method is an error.
func NewMux(routes []Route, rest http.Handler) *http.ServeMux {
	mux := http.NewServeMux()
	methods := map[string][]string{}
	for _, route := range routes {
		methods[route.Path] = append(methods[route.Path], route.Method)
		mux.HandleFunc(route.Method+" "+Prefix+route.Path, func(w http.ResponseWriter, r *http.Request) {
			if err := route.Serve(w, r); err != nil {
				WriteError(w, err)
			}
		})
	}
	for path, allowed := range methods {
		mux.HandleFunc(Prefix+path, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Allow", strings.Join(allowed, ", "))
			WriteError(w, Refuse(http.StatusMethodNotAllowed, "Use "+strings.Join(allowed, " or ")+".", "%s does not take %.20s", path, r.Method))
		})
	}
	mux.Handle("/", rest)
	return mux
}

// WriteJSON answers with a value, which must be one that JSON can hold.
func WriteJSON(w http.ResponseWriter, status int, value any) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false) // No browser takes it for a page, since its type is stated and is not to be guessed.
	if err := encoder.Encode(value); err != nil {
		WriteError(w, WithStatus(http.StatusInternalServerError, err))
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(text.Len()))
	w.WriteHeader(status)
	_, _ = text.WriteTo(w) // A client that has gone needs no answer.
}

type statusError struct {
	error
	status int
}

func (e statusError) Unwrap() error { return e.error }

// WithStatus has an error answered with a status of HTTP's.
func WithStatus(status int, err error) error { return statusError{err, status} }

// Refuse makes an error with a status and a remedy.
func Refuse(status int, fix, format string, args ...any) error {
	return WithStatus(status, &fault.Error{Kind: fault.Input, What: fmt.Sprintf(format, args...), Fix: fix})
}

// Error is the JSON of an error.
type Error struct {
	Error string `json:"error"`
	Fix   string `json:"fix"`
}

// WriteError answers with an error. Without a status of its own, bad input is 400, and any other failure 409.
func WriteError(w http.ResponseWriter, err error) {
	status := http.StatusConflict
	if e, has := errors.AsType[statusError](err); has {
		status, err = e.status, e.error
	} else if fault.ExitCode(err) == int(fault.Input) {
		status = http.StatusBadRequest
	}
	var whats, fixes []string
	for _, e := range fault.Split(err) {
		if e.Fix != "" && !slices.Contains(fixes, e.Fix) {
			fixes = append(fixes, e.Fix)
		}
		e.Fix = ""
		if e.What != "" { // One part may only add a remedy.
			whats = append(whats, e.Error())
		}
	}
	WriteJSON(w, status, Error{strings.Join(whats, "\n"), cmp.Or(strings.Join(fixes, "\n"), "The run's log may say more.")})
}

// Event is something that has happened to a run. The listener's side gives it its ID.
type Event struct {
	ID   int    `json:"id"`
	Kind string `json:"kind"`
	Text string `json:"text"`
}

// These are the kinds of event. With Started, a worker says that it takes requests.
const (
	Started  = "started"
	Playing  = "playing"
	Paused   = "paused"
	Reloaded = "reloaded"
	Problem  = "problem"
	Mended   = "mended"
	Note     = "note"
	Warning  = "warning"
	Crashed  = "crashed"
)

// SerialHeader has a number that grows with each request which the listener takes. A worker may get them in another order.
const SerialHeader = "Tandem-Serial"

// SocketIn is where a worker listens, in the server's folder.
func SocketIn(folder string) string { return filepath.Join(folder, "run") }
