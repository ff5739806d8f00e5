package formula

import (
	"fmt"

	"tandem/internal/fault"
)

// substitutes says how to write the functions that other languages have and expressions lack.
var substitutes = map[string]string{
	"pow(a, b)":      "a^b",
	"fabs(a)":        "abs(a)",
	"fmod(a, b)":     "a % b",
	"mod(a, b)":      "a % b",
	"int(a)":         "floor(a)",
	"sign(a)":        "(a > 0) - (a < 0)",
	"clamp(a, b, c)": "min(max(a, b), c)",
	"mix(a, b, c)":   "a + (b - a) * c",
	"ln(a)":          "log(a)",
	"log10(a)":       "log(a) / log(10)",
	"tan(a)":         "sin(a) / cos(a)",
	"sech(a)":        "1 / cosh(a)",
	"radians(a)":     "a * pi / 180",
	"degrees(a)":     "a * 180 / pi",
	"hypot(a, b)":    "sqrt(a^2 + b^2)",
	"length(v)":      "sqrt(v.x^2 + v.y^2 + v.z^2)",
}

// unknownFunction refuses a function that the language lacks, and says what to write instead.
func unknownFunction(text, name string) *fault.Error {
	e := unreadable(text, fmt.Sprintf("there is no function %q", name))
	for call, substitute := range substitutes {
		if Names(call)[0] == name {
			return e.Try("Write %s as %s.", call, substitute)
		}
	}
	switch name {
	case "sum", "mean", "average", "avg", "rms":
		return e.Try(`Over a buffer, that is a probe: { of = "u", reduce = "mean" }. Over time, have a step add to a buffer, and probe that.`)
	}
	return e
}
