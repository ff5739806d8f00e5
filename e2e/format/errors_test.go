//go:build linux

package format

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

// Each line that ends in "#!" must get an error with the words that follow, and no other line any.
func TestEveryErrorInOneGo(t *testing.T) {
	for name, scene := range map[string]string{
		"the scene and its kernels": `titel = "Heat" #! unknown key "titel" | Did you mean "title"?
			[program]
			sources = ["heat.cl"]
			steps_per_frame = 4 #! move it to the top
			[params]
			n = 8
			a = "b + 1" #! a cycle: a -> b -> a
			b = "a"
			follows = "b * 2"
			[buffers]
			u = { type = "float", size = ["n", "n"] }
			whole = { type = "int", size = ["n", "n"] }
			zero = { type = "float", size = "n - 8" } #! is 0 | at least 1
			negative = { type = "float", size = -1 } #! is -1
			fraction = { type = "float", size = "n / 3" } #! is 2.66 | ceil()
			both = { type = "flaot", size = "nn" } #! Did you mean "float"? | Did you mean "n"?
			[[step]]
			kernel = "difuse" #! Did you mean "diffuse"? | diffuse, spark
			over = "u"
			[[step]]
			kernel = "diffuse" #! nothing to bind to the argument "next" | nothing to bind to the argument "rate"
			over = "u"
			[[step]]
			kernel = "diffuse"
			over = "uu" #! Did you mean "u"?
			args.u = "whole" #! float *u | int buffer
			args.next = "n" #! float *next | a number
			args.n = 2.5 #! int n | not a whole number
			args.rate = "u" #! float rate | buffer
			args.rat = 1 #! Did you mean "rate"?
			[[step]]
			kernel = "spark"
			over = "zero"
			args = { u = "fraction", n = "follows" }
			[[step]]
			swap = ["u", "whole"] #! cannot swap
			[probes]
			total = { of = "v", reduce = "total" } #! unknown buffer "v" | sum, mean`,
		"arguments": using("arguments.cl") + `buffers.in = { type = "float", size = 10 }
			buffers.out = { type = "double", size = 10 }
			images.flat = { format = "r32f", size = [2, 2] }
			init = [
			{ kernel = "group_sums", over = "in" }, #! local argument "tile" | { local =
			{ kernel = "group_sums", over = "in", args.tile = "in" }, #! a size in bytes
			{ kernel = "group_sums", over = "in", group = 4, args.tile.local = 16 }, #! no multiple | pad = true
			{ kernel = "sizes", over = "in", pad = true }, #! pad has no group
			{ kernel = "in_fours", over = 8, group = 8 }, #! requires a group
			{ kernel = "add", over = 1, args = ["in", "in"] }, #! takes 3 arguments | a b sum
			{ kernel = "add", over = 1, args = ["in", "in", "flat"] }, #! r32f image | [buffers]
			{ kernel = "unpack", over = 1, args.volume = "flat" }, #! image3d_t | 2D
			{ kernel = "sample", over = 1, args = ["in", 1, [1, 2, 3], "out", 0] }, #! [images] | a sampler | a vector of 3
			{ kernel = "by_value", over = 1, args.m = 1 }, #! Mixed m | struct
			{ kernel = "by_value", over = 1, args.m.struct = [{ type = "int", value = 1 }] }, #! 64 bytes | 4 bytes
			{ kernel = "aliases", over = 1, args = [1, 65536, "in", 0, "out"] }, #! 65536 does not fit in ushort | body *bodies
			{ kernel = "mix", over = 1, args = ["out", { type = "int", value = 1 }, 0, 0] }, #! float length | as an int
			{ kernel = "hidden_image", over = 1 }, #! not by a typedef
			{ kernel = 5, over = 1 }, #! must be text
			]`,
		"derive": journal + `buffers.u = { type = "float", size = 1 }
			buffers.d = { type = "float", size = 1 }
			buffers.late = { type = "float", size = 1 }
			buffers.screen = { type = "float2", size = "window" }
			params.aspect = "window.x / window.y"
			step = [
			{ kernel = "scale", over = 1, args = ["d", "u", 1] }, #! uses d | on line 15
			{ kernel = "scale", over = 1, args = ["u", "u", "aspect"] }, #! only [[derive]]
			{ kernel = "cover", over = 1 }, #! "screen" belongs to a view | "window" belongs to a view
			]
			derive = [
			{ kernel = "note_first", over = 1, args.of = "late" }, #! reads late before
			{ kernel = "scale", over = 1, args = ["u", "d", 1] },
			{ kernel = "scale", over = 1, args = ["u", "late", 1] },
			{ kernel = "note_first", over = 1, args.of = "late", writes = ["journal", "late"] }, #! writes names late
			]`,
		"guessed forms": `buffers.u = { type = "float", size = 1 }
			probes = { a = "1", b = "2" }
			step = [
			{ fill = "u" }, #! fill = { buffer = "u", value = 0 }
			{ sort = "u" }, #! sort = { keys =
			]
			buffers.f = { type = "float", size = [2, 2] }
			layers = [
			{ type = "image", source = "f", color.map = "RdBu" }, #! coolwarm | your own colours
			{ type = "image", source = "f", color.map = ["#ffffff"] }, #! map has 1 colour
			{ type = "image", source = "f", color.map = ["#ffffff", "#00000080"] }, #! no transparency
			]
			[[tests]]
			expect.a = "< 0.01" #! [-inf, 0.01]
			expect.b = { value = 2, tolerance = 0.1 } #! [low, high]`,
		"missing source": `program.sources = ["absent.cl"] #! cannot read absent.cl
			init = [{ kernel = "any", over = 1 }]`,
		"options": `program.sources = ["heat.cl"]
			program.options = "-fancy" #! refuses the options "-fancy"`,
		"syntax": "title = 'x'\nn = .5 #! not valid TOML | 0.5",
	} {
		t.Run(name, func(t *testing.T) {
			b := newBox(t)
			b.Write("bad.toml", regexp.MustCompile(` #!.*`).ReplaceAllString(scene, ""))
			r := b.fails(2, "check bad.toml")
			said := map[string]string{}
			for _, match := range regexp.MustCompile(`(?m)^(\S+) .*\n(?:  .*\n)*`).FindAllStringSubmatch(r.Stderr, -1) {
				said[match[1]] += match[0]
			}
			for i, line := range strings.Split(scene, "\n") {
				if _, words, marked := strings.Cut(line, " #! "); marked {
					place := fmt.Sprintf("bad.toml:%d:", i+1)
					b.says(said[place], strings.Split(words, " | ")...)
					delete(said, place)
				}
			}
			if len(said) != 0 || r.Stdout != "" {
				t.Errorf("it also said %q %s", said, r.Stdout)
			}
			if again := b.Run("render", "bad.toml"); again != r {
				t.Errorf("render says otherwise: %+v", again)
			}
		})
	}
}

func TestCompilerErrorsPointAtTheUsersLines(t *testing.T) {
	b := newBox(t)
	b.Write("scene.toml", `program = { sources = ["broken.cl"], defines = { A = 1, B = 2 } }
		sede = 1`)
	r := b.fails(2, "check scene.toml", "broken.cl:5: use of undeclared identifier 'missing'", "u[0] = missing;", "vendor/broken.h:3: ", "scene.toml:2: ")
	if strings.Contains(r.Stderr, "generated") || strings.Contains(r.Stderr, "tempfile") {
		t.Error("the compiler's own chatter is in the message")
	}
	b.Write("link.toml", using("unlinked.cl"))
	b.fails(2, "check link.toml", "unlinked.cl:1: the function elsewhere")
}

func TestBadFlags(t *testing.T) {
	b := newBox(t)
	b.Write("points.csv", "x,y\n1,2\n")
	for command, word := range map[string]string{
		"rendr heat.toml":                                "render",
		"heat.toml":                                      "tandem run heat.toml",
		"render":                                         "SCENE",
		"render heat.toml nbody":                         "one SCENE",
		"check":                                          "SCENE",
		"render nbdy":                                    `Did you mean "nbody"?`,
		"render heat.cl":                                 "heat.cl: this is not a scene",
		"run points.csv":                                 "tandem view points.csv",
		"points.csv":                                     "tandem view points.csv",
		"run heat.toml --steps 1":                        "It belongs to tandem render. The flags",
		"run heat.toml -o a.png":                         "It belongs to tandem render and view.",
		"render heat.toml --frames 1":                    "run and view. The flags",
		"render vendor":                                  "folder",
		"render heat.toml --stpes 1":                     `Did you mean "--steps"?`,
		"render heat.toml --steps many":                  "whole number",
		"render heat.toml --steps -1":                    "--steps -1: ",
		"render heat.toml --size 100":                    "1920x1080",
		"render heat.toml --set n":                       "NAME=VALUE",
		"render heat.toml --set rat=1":                   `Did you mean "rate"?`,
		"render heat.toml --set n=0":                     "heat.toml:",
		"render heat.toml --set rate=0,1":                "2 components",
		"render heat.toml --set rate=0.1f":               "Write 0.1.",
		"render heat.toml --set steps_per_frame=0":       "steps_per_frame is 0",
		"render heat.toml --save uu=u.npy":               `Did you mean "u"?`,
		"render heat.toml --save u=u.xyz":                ".npy",
		"render heat.toml -o a.bmp":                      ".png",
		"render heat.toml -o a.png --every 2":            "%04d",
		"render heat.toml -o a%04d.png":                  "--every",
		"render heat.toml --probes a.csv --report a.csv": "two outputs",
		"render heat.toml --interop sharde":              `Did you mean "shared"?`,
		"render heat.toml --config absent.toml":          "absent.toml: ",
	} {
		b.fails(2, command, word)
	}
}
