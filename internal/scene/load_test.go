package scene

import (
	"strings"
	"testing"

	"tandem/internal/fault"
)

const sound = `params.n = 4
buffers.u = { type = "float", size = ["n", 2] }
probes.p = { of = "u", reduce = "sum" }
`

// refusals are lines to follow sound, with words of the one error that each must get.
func refusals() map[string]string {
	const buffer, argument = `buffers.b = { type = "float2", `, `step = { kernel = "k", over = 1, args.a = `
	return map[string]string{
		`format = 2`:                                  "Update Tandem",
		`dt = "1 / 0"`:                                "must be finite",
		`program.defines = ["-DN=4"]`:                 "without -D",
		`dt = [1, 2]`:                                 "must be one number",
		`steps_per_frame = 0.5`:                       "whole number",
		`params.dt = 1`:                               "reserved",
		`params."a b" = 1`:                            "cannot name",
		`buffers.n = { type = "int" }`:                "already the name of a parameter, on line 1",
		`params.a = "a"`:                              "a cycle: a -> a",
		`params.a = "u"`:                              "len(u)",
		`params.a = "p"`:                              "is a probe",
		`params.a = "len(n)"`:                         "takes a buffer",
		`params.a = 2024-01-01`:                       "must be a number",
		`params.a = { min = 0 }`:                      `lacks the key "value"`,
		`buffers.b = "float"`:                         "must be a table",
		`buffers.b = { type = "float" }`:              "has no size",
		buffer + `size = "len(b)" }`:                  "a cycle",
		buffer + `size = "step + 1" }`:                "changes during a run",
		buffer + `size = [1, 2, 3, 4] }`:              "4 components",
		buffer + `size = 1e30 }`:                      "smaller",
		buffer + `size = 1, planes = 0 }`:             "planes of b is 0",
		buffer + `size = 1, fill = 1e39 }`:            "does not fit in float",
		buffer + `size = 1, fill = [1, 2, 3] }`:       "3 components",
		buffer + `values = [] }`:                      "none of them empty",
		buffer + `values = [1, 2, 3] }`:               "whole vectors of 2",
		buffer + `values = [[1, 2, 3]] }`:             "element 0 has 3 components",
		buffer + `size = 3, values = [1, 2] }`:        "values has 1 element",
		buffer + `size = "window", values = [1, 2] }`: "window-sized",
		buffer + `file = 1 }`:                         "must be text",
		buffer + `file = "absent.npy" }`:              "there is no file",
		`buffers.b = { type = "int", values = [[1, 2, 3], [4], [5, 6]] }`:                   "row 2",
		`buffers.b = { type = "int", size = [3, 1, 2], values = [[1, 2], [3, 4], [5, 6]] }`: "values has the size 2 x 3",
		`images.i = { format = "rgb8", size = [1, 1] }`:                                     "unknown format",
		`images.i = { format = "r8", size = 4 }`:                                            "one dimension",
		`program.sources = [1]`:                                                             "must be text",
		`program.defines.A = "n + m"`:                                                       `unknown name "m"`,
		`step = { over = "u" }`:                                                             "does nothing",
		`step = { kernel = "k" }`:                                                           `lacks the key "over"`,
		`step = { kernel = "k", swap = ["u", "u"] }`:                                        "both kernel and swap",
		`step = { swap = ["u", "u"] }`:                                                      "names u twice",
		`step = { copy = ["u"] }`:                                                           "two names",
		`step = { passes = [], counter = "n" }`:                                             "cannot name a counter",
		`step = { passes = [], repeat = -1 }`:                                               "repeat is -1",
		`step = { passes = [], writes = ["u"] }`:                                            `unknown key "writes"`,
		`step = { kernel = "k", over = 4, group = [2, 2] }`:                                 "group has 2 axes",
		argument + `{ local = 0 } }`:                                                        "local memory's size is 0",
		argument + `{ struct = [] } }`:                                                      "0 bytes",
		argument + `{ sampler.address = "repeat" } }`:                                       "normalized",
		argument + `{ struct = [{ type = "int", value = [1, 2] }] } }`:                      "count = N",
		argument + `{ struct = [{ type = "int", count = 3, value = [1, 2] }] } }`:           "count is 3",
		`probes.q = { of = "u" }`:                                                           "either reduce or at",
		`probes.q = { of = "u", at = [4, 0] }`:                                              "is not in u",
		`probes.q = { of = "u", at = 0 }`:                                                   "each axis",
		`probes.q = { of = "u", reduce = "min", component = "y" }`:                          "no component y",
		`probes.q = "first(n)"`:                                                             "takes a probe",
		`tests = [{ steps = 1 }]`:                                                           "checks nothing",
		`tests = [{ expect.p = [2, 1] }]`:                                                   "[low, high]",
		`tests = [{ expect.p = 1, set.m = 1 }]`:                                             `unknown parameter "m"`,
		`tests = [{ expect.p = 1, mouse = [1, 2] }]`:                                        "list of positions",
	}
}

func TestRefusals(t *testing.T) {
	for line, want := range refusals() {
		_, err := parse(File{Path: "s.toml"}, sound+line, Options{})
		if fault.ExitCode(err) != 2 || !strings.HasPrefix(err.Error(), "s.toml:4: ") || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\ns.toml") {
			t.Errorf("%s\ngives %v\nwant one error with %q", line, err, want)
		}
	}
}

func TestWhichValueOfAParamWins(t *testing.T) {
	const text = "params.n = { value = 1, cpu = 2 }\nprobes.p = 0\ntests = [{ set.n = 3, expect.p = 0 }]"
	value := func(options Options) (*Scene, float64) {
		s, err := parse(File{}, text, options)
		if err != nil {
			t.Fatal(err)
		}
		return s, s.Params[len(s.Params)-1].Value.Value(s.NewVars())
	}
	plain, _ := value(Options{})
	for _, c := range []struct {
		options Options
		want    float64
	}{
		{Options{}, 1}, {Options{Sizes: CPUSizes}, 2}, {Options{Sizes: IntegratedSizes}, 2}, {Options{Test: plain.Tests[0]}, 3},
		{Options{Sizes: CPUSizes, Test: plain.Tests[0], Set: []Setting{{Name: "n", Value: "4"}}}, 4},
	} {
		if _, got := value(c.options); got != c.want {
			t.Errorf("with %+v, n is %v, want %v", c.options, got, c.want)
		}
	}
}

func TestIncludeFoldersMayHaveBlanks(t *testing.T) {
	for _, options := range []string{`["-I", "my headers", "-DX"]`, `["-Imy headers", "-DX"]`, `'-I "my headers" -DX'`, `'-DX -I"my headers"'`} {
		s, err := parse(File{Path: "s.toml"}, "program.code = ''\nprogram.options = "+options, Options{})
		if err != nil {
			t.Fatal(err)
		}
		if source := s.Program.Sources[0]; source.IncludeDirs[0].Path != "my headers" || strings.Join(source.Options, " ") != "-DX" {
			t.Errorf("%s gives the folders %v and the options %q", options, source.IncludeDirs, source.Options)
		}
	}
}
