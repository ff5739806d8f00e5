//go:build linux

package fft

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

const operands = `images.picture = { format = "r32f", size = [8, 6] }
[buffers]
real = { type = "float", size = [8, 6] }
narrow = { type = "float", size = [7, 6] }
complex = { type = "float2", size = [8, 6] }
turned = { type = "float2", size = [6, 8] }
half = { type = "float2", size = [5, 6] }
column = { type = "float2", size = [1, 6] }
batch = { type = "float2", size = [8, 6], planes = 3 }
precise = { type = "double2", size = [5, 6] }
wide = { type = "float4", size = [8, 6] }
whole = { type = "int", size = [8, 6] }
screen = { type = "float2", size = "window" }
endless = { type = "float2", size = 5e9 }
[[step]]
passes = [
`

func TestMistakesGetTheirLineAndARemedy(t *testing.T) {
	scene := operands
	var patterns []string
	for _, c := range []struct{ keys, what, remedy string }{
		{`of = "real", into = "complex"`, "a float buffer of 8 x 6, does not fit complex", "Give complex size = [5, 6]."},
		{`of = "complex", into = "turned"`, "does not fit turned, a float2 buffer of 6 x 8", "Give turned size = [8, 6]."},
		{`of = "half", into = "narrow", inverse = true`, "does not fit narrow", "size = [8, 6]. For an odd length, x may also be 9."},
		{`of = "column", into = "real", inverse = true`, "does not fit real", "Give real size = [1, 6]."},
		{`of = "batch", into = "complex"`, "does not fit complex", "size = [8, 6] and planes = 3."},
		{`of = "complex", into = "batch"`, "does not fit batch", "size = [8, 6] and no planes."},
		{`of = "real", into = "precise"`, "keeps its precision", "Make both buffers float, or both double."},
		{`of = "real", into = "real"`, "a spectrum is complex", "a buffer of float2"},
		{`of = "real", into = "half", inverse = true`, "real is real", "leave out inverse"},
		{`of = "half", into = "real"`, "real is real", "add inverse = true"},
		{`of = "wide", into = "complex"`, "wide is a float4 buffer", "float2 or double2"},
		{`of = "whole", into = "half"`, "whole is an int buffer", "float or double"},
		{`of = "picture", into = "half"`, "r32f image", "must be a buffer"},
		{`of = "endless", into = "complex"`, "endless is", "at most 2^32 elements along an axis"},
		{`of = "real"`, "into", `"spectrum"`},
	} {
		line := strings.Count(scene, "\n") + 1
		scene += fmt.Sprintf("{ fft = { %s } },\n", c.keys)
		patterns = append(patterns, fmt.Sprintf(`scene.toml:%d: .*%s.*\n.*%s`, line, regexp.QuoteMeta(c.what), regexp.QuoteMeta(c.remedy)))
	}
	scene += "]\n[[derive]]\nfft = { of = 'screen', into = 'screen' }\n"
	patterns = append(patterns, `screen, which is window-sized\n.*Give it a fixed size`)

	f := newFolder(t)
	f.Write("scene.toml", scene)
	r := f.Run("check", "scene.toml")
	t.Log(r.Stderr)
	r.Expect(t, 2, patterns...)
}
