package wire

import (
	"net/http"
	"slices"
	"strconv"

	"tandem/internal/fault"
)

// Query reads the parameters of a request's URL, and gathers their errors.
type Query struct {
	r     *http.Request
	known []string
	errs  fault.List
}

// QueryOf begins to read one. The caller calls Err last.
func QueryOf(r *http.Request) *Query { return &Query{r: r} }

// Text is empty for a parameter that is left out.
func (q *Query) Text(name string) string {
	q.known = append(q.known, name)
	return q.r.URL.Query().Get(name)
}

// Number is fallback for a parameter that is left out.
func (q *Query) Number(name string, fallback, least, most float64) float64 {
	text := q.Text(name)
	if text == "" {
		return fallback
	}
	v, err := strconv.ParseFloat(text, 64)
	if err != nil || !(v >= least && v <= most) {
		q.errs.Inputf(fault.Pos{}, "%s is %.40q", name, text).Try("Give a number from %v to %v.", least, most)
	}
	return v
}

// Int is Number for a whole one.
func (q *Query) Int(name string, fallback, least int) int {
	text := q.Text(name)
	if text == "" {
		return fallback
	}
	v, err := strconv.Atoi(text)
	if err != nil || v < least {
		q.errs.Inputf(fault.Pos{}, "%s is %.40q", name, text).Try("Give a whole number from %d.", least)
	}
	return v
}

// Err also refuses a parameter that nobody has asked for.
func (q *Query) Err() error {
	for name := range q.r.URL.Query() {
		if !slices.Contains(q.known, name) {
			q.errs.Inputf(fault.Pos{}, "unknown parameter %.40q in the URL", name).Suggest(name, "parameters", q.known)
		}
	}
	return q.errs.Err()
}
