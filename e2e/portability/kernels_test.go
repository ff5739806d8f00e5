//go:build linux

package portability

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"tandem/compute"
	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/bounds"
	"tandem/internal/scene/ctext"
	"tandem/kernels"
	"tandem/render"
)

// strictOpenCL refuses all that is not OpenCL C 1.2, and whatever clang warns of unasked, since other
// compilers make errors of such things. The warnings that are turned off are only about style.
var strictOpenCL = []string{
	"-cc1", "-x", "cl", "-cl-std=CL1.2", "-finclude-default-header", "-fdeclare-opencl-builtins", "-fsyntax-only", "-fno-caret-diagnostics",
	"-pedantic-errors", "-Werror", "-Wall", "-Wconditional-uninitialized", "-Wno-unused", "-Wno-parentheses",
}

// clangDevice is a device as a compiler sees it.
type clangDevice struct {
	name, triple string
	doubles      bool
	extensions   string
}

// OpenCL 1.2 has these in every device, and still defines their macros.
const coreOpenCLExtensions = "-all,+cl_khr_byte_addressable_store,+cl_khr_global_int32_base_atomics,+cl_khr_global_int32_extended_atomics," +
	"+cl_khr_local_int32_base_atomics,+cl_khr_local_int32_extended_atomics"

var clangDevices = []clangDevice{
	{"doubles and 64-bit atomics", "spir64", true, coreOpenCLExtensions + ",+cl_khr_fp64,+cl_khr_int64_base_atomics"},
	{"no extensions", "spir64", false, coreOpenCLExtensions},
	{"32-bit addresses", "spir", true, coreOpenCLExtensions + ",+cl_khr_fp64"},
}

// assembledKernel is a program's text as a driver gets it.
type assembledKernel struct {
	text    string
	places  []fault.Pos // These say where each line came from.
	user    string      // This names what first needed the program.
	doubles bool        // Only scenes with buffers of doubles need it.
}

// assembledKernels collects programs, each of them once.
type assembledKernels struct {
	programs map[string]assembledKernel // These are by their text.
	bodies   map[string]assembledKernel // These are what Tandem assembled, by the source's text and defines.
}

func newAssembledKernels() assembledKernels {
	return assembledKernels{map[string]assembledKernel{}, map[string]assembledKernel{}}
}

func (all assembledKernels) assemble(t *testing.T, source scene.Source) assembledKernel {
	t.Helper()
	key := fmt.Sprint(source.Text, source.Defines, source.Wrapper)
	if _, known := all.bodies[key]; !known {
		text, places, err := compute.Assemble(&source)
		if err != nil {
			t.Fatal(err)
		}
		all.bodies[key] = assembledKernel{text: text, places: places}
	}
	return all.bodies[key]
}

func (all assembledKernels) add(t *testing.T, source scene.Source, user string, doubles bool) {
	t.Helper()
	// Tandem's own sources come in hundreds of variants, which differ only in the defines on their first
	// lines. To assemble the rest of each again would take minutes under the race detector.
	var head string
	var headPlaces []fault.Pos
	if source.File.Builtin && strings.HasPrefix(source.File.Path, "kernels/engine/") {
		for _, d := range source.Defines {
			head += "#define " + d.Name + " " + d.Text + "\n"
			headPlaces = append(headPlaces, fault.Pos{File: "the define " + d.Name})
		}
		source.Defines = nil
	}
	body := all.assemble(t, source)
	text := head + body.text
	if known, seen := all.programs[text]; !seen || known.doubles && !doubles {
		all.programs[text] = assembledKernel{text, slices.Concat(headPlaces, body.places), user, doubles}
	}
}

// addScene adds a scene's sources, and those of Tandem's that it needs, for a CPU, a GPU and NVIDIA's GPU.
func (all assembledKernels) addScene(t *testing.T, file scene.File, set ...scene.Setting) {
	t.Helper()
	for _, device := range []string{"CPU", "GPU", "NVIDIA"} {
		options := plan.Options{Options: scene.Options{CPU: device == "CPU", Live: true, Set: set}, Layers: render.LayerTypes(), NVIDIA: device == "NVIDIA"}
		options.Hopper = options.NVIDIA
		if device == "GPU" {
			options.FusingRoom = 1 << 50
		}
		p, err := plan.Load(file, options)
		if err != nil {
			t.Fatal(err)
		}
		doubles := slices.ContainsFunc(p.Scene.Buffers, func(b *scene.Buffer) bool { return b.Type.Scalar == elem.Double })
		passes := slices.Concat(p.Init, p.Prepare, p.Step, p.Derive)
		for _, w := range p.Watches {
			passes = append(passes, w.Pass)
		}
		for _, source := range slices.Concat(p.Program.Sources, kernelSourcesIn(passes)) {
			all.add(t, *source, file.Name(), doubles)
		}
		all.addStencils(t, p, options.CPU, doubles)
	}
}

func kernelSourcesIn(passes []*plan.Pass) (sources []*scene.Source) {
	for _, pass := range passes {
		switch action := pass.Action.(type) {
		case plan.Group:
			sources = append(sources, kernelSourcesIn(action)...)
		case *plan.Launch:
			if action.Source != nil {
				sources = append(sources, action.Source)
			}
		}
	}
	return sources
}

// addFile adds a file that no plan names, with the text that follows it.
func (all assembledKernels) addFile(t *testing.T, file scene.File, after string, defines ...scene.Define) {
	t.Helper()
	text, err := file.Read()
	if err != nil {
		t.Fatal(err)
	}
	all.add(t, scene.Source{File: file, Text: string(text) + after, Defines: defines}, file.Name(), false)
}

// addStructMeasurement adds the kernel that tells how a struct is laid out, after such a struct.
func (all assembledKernels) addStructMeasurement(t *testing.T) {
	file := scene.Library("engine/structs.cl")
	text, err := file.Read()
	if err != nil {
		t.Fatal(err)
	}
	parts := scene.Define{Name: "__TANDEM_PARTS(X)", Text: "X(1, .a) X(2, .a[0])"}
	all.add(t, scene.Source{File: file, Text: "typedef struct { float3 a[2]; } __tandem_struct; " + string(text), Defines: []scene.Define{parts}}, file.Name(), false)
}

// addBoundsCheck adds a kernel as --check-bounds rewrites it, with an access to each address space.
func (all assembledKernels) addBoundsCheck(t *testing.T) {
	const code = `float at(global const float *u, int i) { return u[i]; }
kernel void k(global float *u, constant float *table, local float *tile) {
    local float shared[4];
    float own[2] = {0, 1}, *last = own + 1;
    shared[0] = tile[0] = own[get_global_id(0)] + *last;
    u[0] = at(u, 1) + table[0] + shared[1] + vload4(0, u).x;
}`
	arguments := []bounds.Argument{{Index: 0, Name: "u"}, {Index: 1, Name: "table"}, {Index: 2, Name: "tile", Local: true}}
	checked := bounds.Read(ctext.Preprocess(ctext.Lines(code), func(ctext.Line) bool { return true }), map[string][]bounds.Argument{"k": arguments})
	all.addFile(t, scene.Library("engine/bounds.h"), checked.Rewrite(), scene.Define{Name: "__TANDEM_LOCALS", Text: strconv.Itoa(checked.MostLocals())})
}

var (
	clangComplaint = regexp.MustCompile(`(?m)^(\d+)\.cl:(\d+):\d+: (?:fatal )?error: (.*)$`)
	inlineWord     = regexp.MustCompile(`\b_*inline_*\b`)
)

// complaints compiles the programs for a device, and gives each complaint once, at its place in the sources.
func (all assembledKernels) complaints(t *testing.T, device clangDevice) []string {
	t.Helper()
	found := map[string]string{}
	clang := exec.Command("clang-15", slices.Concat(strictOpenCL, []string{"-triple", device.triple, "-cl-ext=" + device.extensions})...)
	clang.Dir = t.TempDir()
	var programs []assembledKernel
	for _, k := range all.programs {
		if k.doubles && !device.doubles {
			continue
		}
		name := fmt.Sprint(len(programs), ".cl")
		if err := os.WriteFile(filepath.Join(clang.Dir, name), []byte(k.text), 0o644); err != nil {
			t.Fatal(err)
		}
		clang.Args = append(clang.Args, name)
		programs = append(programs, k)
	}
	log, err := clang.CombinedOutput()
	matches := clangComplaint.FindAllStringSubmatch(string(log), -1)
	if err != nil && matches == nil {
		t.Fatalf("clang-15: %v\n%s", err, log)
	}
	for _, match := range matches {
		program, _ := strconv.Atoi(match[1])
		line, _ := strconv.Atoi(match[2])
		k := programs[program]
		found[fmt.Sprintf("%s: %s", k.places[min(line, len(k.places))-1], match[3])] = k.user
	}
	var lines []string
	for _, complaint := range slices.Sorted(maps.Keys(found)) {
		lines = append(lines, fmt.Sprintf("%s (for %s)", complaint, found[complaint]))
	}
	return lines
}

// unlinkable lists the inline functions that are not static. As in C99, such a function has no definition
// to link to wherever the compiler chooses not to inline it, and clang does not warn of that.
func (all assembledKernels) unlinkable() []string {
	found := map[string]bool{}
	for _, k := range all.bodies {
		for i, line := range strings.Split(k.text, "\n") {
			code, _, _ := strings.Cut(line, "//")
			if strings.Contains(code, "inline") && inlineWord.MatchString(code) && !strings.Contains(code, "static") {
				found[k.places[i].String()] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(found))
}

// unusedFiles lists the files of kernels/ of which no program has a line.
func (all assembledKernels) unusedFiles(t *testing.T) (unused []string) {
	used := map[string]bool{}
	for template, has := range stencilTemplates {
		for text := range all.programs {
			name := scene.Library("engine/stencil/" + template).String()
			used[name] = used[name] || strings.Contains(text, has)
		}
	}
	for _, k := range all.bodies {
		for _, place := range k.places {
			used[place.File] = true
		}
	}
	err := fs.WalkDir(kernels.FS, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !used[scene.Library(name).String()] {
			unused = append(unused, name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return unused
}

// Tandem's own kernels are written anew by macros for each type of element. These scenes have the layers
// and passes whose code depends on it. They use TYPE for a scalar type, and KIND for a buffer's or an image's.
const (
	fieldKernelsScene = `
TABLE.flat = { KIND, size = [8, 8] }
TABLE.deep = { KIND, size = [8, 8, 8] }
step = [{ fill = { buffer = "flat", value = 1 } }]
probes.rms = { of = "deep", reduce = "rms" }
layers = [
  { type = "image", source = "flat" },
  { type = "image", source = "flat", color = { component = "x" } },
  { type = "surface", source = "flat", detail = 2 },
  { type = "arrows", source = "flat", color = { quantity = "vorticity" } },
  { type = "streamlines", source = "deep", color = { quantity = "gradient", log = true } },
  { type = "slice", source = "deep" },
  { type = "lic", source = "deep", travel = "step" },
  { type = "isosurface", source = "deep", quantity = "q", level = 1, solid = "above" },
  { type = "volume", source = "deep", component = "x", color = { map = "coolwarm" } },
  { type = "volume", source = "deep", component = "x", color = "#ffffff" },
]`
	particleKernelsScene = `
buffers.pos = { KIND, size = [8, 8] }
buffers.flat = { type = "TYPE", size = [8, 8, 8] }
buffers.sum = { type = "WIDE", size = 1 }
buffers.mean = { type = "float", size = 1 }
buffers.keys = { type = "WIDE", size = 64 }
buffers.sums = { type = "WIDE", size = 64 }
buffers.many = { type = "WIDE", size = 100000 }
buffers.kept = { type = "uint", size = 1 }
step = [
  { reduce = { of = "flat", by = "sum", into = "sum" } },
  { reduce = { of = "flat", by = "max", into = "sum" } },
  { reduce = { of = "flat", by = "mean", into = "mean" } },
  { reduce = { of = "flat", by = "rms", into = "mean" } },
  { sort = { keys = "keys", values = "pos" } },
  { scan = { of = "keys", into = "sums" } },
  { histogram = { of = "flat", weights = "flat", into = "sums" } },
  { histogram = { of = "pos", range = [0, "time"], into = "many" } },
  { compact = { keep = "flat", values = "flat", count = "kept" } },
  { grid = { position = "pos", radius = 1, into = "near" } },
]
layers = [
  { type = "points", position = "pos", method = "raster", size = "pos", trails = 4 },
  { type = "points", position = "pos", method = "splat", blend = "opaque", color = { by = "pos" } },
  { type = "points", position = "pos", method = "splat", blend = "alpha", shape = "soft", size = "pos" },
  { type = "spheres", position = "pos", radius = "pos" },
  { type = "liquid", position = "pos", radius = "pos", color = { by = "pos" } },
  { type = "mesh", position = "pos" },
  { type = "volume", source = "flat", color = "#ffffff", density = 1 },
]`
)

// addElementTypes adds Tandem's own kernels for each way in which they read an element.
func (all assembledKernels) addElementTypes(t *testing.T) {
	add := func(name, text string, replacements ...string) {
		path := filepath.Join(t.TempDir(), name+".toml")
		if err := os.WriteFile(path, []byte(strings.NewReplacer(replacements...).Replace(text)), 0o644); err != nil {
			t.Fatal(err)
		}
		all.addScene(t, scene.File{Path: path})
	}
	for _, c := range []struct{ scalar, width, wide string }{
		{"half", "3", "float"}, {"double", "4", "double"}, {"uchar", "4", "uint"}, {"long", "3", "long"}, {"ulong", "3", "ulong"},
	} {
		kind := fmt.Sprintf("type = %q", c.scalar+c.width)
		add("fields of "+c.scalar, fieldKernelsScene, "TABLE", "buffers", "KIND", kind)
		add("particles of "+c.scalar, particleKernelsScene, "KIND", kind, "TYPE", c.scalar, "WIDE", c.wide)
	}
	for _, format := range []string{"rgba16f", "rgba32i"} {
		add("images of "+format, fieldKernelsScene, "TABLE", "images", "KIND", fmt.Sprintf("format = %q", format))
	}
}

func TestBuiltInKernelsAreStrictOpenCL12(t *testing.T) {
	t.Parallel()
	all := newAssembledKernels()
	for _, name := range scene.Builtins() {
		all.addScene(t, scene.Builtin(name))
	}
	// A scene's macros and the size of its field choose other code.
	all.addScene(t, scene.Builtin("nbody"), scene.Setting{Name: "softening", Value: "0"})
	all.addScene(t, scene.Builtin("life"), scene.Setting{Name: "n", Value: "50000"})
	all.addScene(t, scene.Builtin("swirl"), scene.Setting{Name: "n", Value: "2^30"})
	all.addScene(t, scene.File{Path: "testdata/huge-fields.toml"})
	for _, pattern := range []string{"scenes/bench", "examples/*", "docs/layers", "internal/scene/starter/template"} {
		paths, err := filepath.Glob("../../" + pattern + "/*.toml")
		if err != nil || paths == nil {
			t.Fatalf("there are no scenes in %s: %v", pattern, err)
		}
		for _, path := range paths {
			all.addScene(t, scene.File{Path: path})
		}
	}
	all.addElementTypes(t)
	all.addBoundsCheck(t)
	all.addFile(t, scene.File{Path: "../../internal/scene/view/distance.cl"}, "")
	all.addScene(t, scene.File{Path: "testdata/stencils.toml"})
	all.addScene(t, scene.File{Path: "testdata/plots.toml"})
	all.addScene(t, scene.File{Path: "testdata/plots-doubles.toml"})
	all.addScene(t, scene.File{Path: "testdata/fft.toml"})
	all.addScene(t, scene.File{Path: "testdata/fft-doubles.toml"})
	all.addFile(t, scene.Library("engine/checksum.cl"), "")
	all.addFile(t, scene.Library("engine/guards.cl"), "")
	all.addFile(t, scene.Library("engine/trial.cl"), "")
	all.addFile(t, scene.Library("engine/types.cl"), "", scene.Define{Name: "__TANDEM_NAMES(X)", Text: "X(0, float3)"},
		scene.Define{Name: "__TANDEM_CANDIDATES(X, T)", Text: "X(T, half, 1) X(T, float3, 2)"})
	all.addStructMeasurement(t)
	all.addFile(t, scene.Library("engine/field.cl"), "", scene.Define{Name: "WORD", Text: "uint"})
	t.Logf("There are %d programs.", len(all.programs))

	if unused := all.unusedFiles(t); unused != nil {
		t.Errorf("nothing compiles %v of kernels/. Add a scene that needs them to this test", unused)
	}
	for _, place := range all.unlinkable() {
		t.Errorf("%s: an inline function must be static", place)
	}
	for _, device := range clangDevices {
		t.Run(device.name, func(t *testing.T) {
			t.Parallel()
			for _, complaint := range all.complaints(t, device) {
				t.Error(complaint)
			}
		})
	}
}

func TestStrictOpenCL12RefusesLaxKernels(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ code, want string }{
		"double":    {"kernel void k(global float *u) { double d = u[0]; u[1] = d; }", "requires cl_khr_fp64"},
		"literal":   {"kernel void k(global float *u) { u[0] *= 0.1; }", "double precision constant"},
		"atomic":    {"kernel void k(global ulong *u) { atom_add(u, 1UL); }", "atom_add"},
		"newer":     {"kernel void k(global uint *u) { u[0] = get_global_linear_id(); }", "get_global_linear_id"},
		"gnu":       {"kernel void k(global int *u) { u[0] = u[1] ?: 2; }", "GNU"},
		"pointer":   {"kernel void k(global int *u) { global float *f = u; f[0] = 1; }", "incompatible pointer"},
		"unset":     {"kernel void k(global int *u) { int i; if (u[1]) i = 1; u[0] = i; }", "uninitialized"},
		"no return": {"int f(int i) { if (i) return 1; }", "does not return"},
	} {
		all := newAssembledKernels()
		all.add(t, scene.Source{File: scene.File{Path: "lax.cl"}, Text: "#include \"tandem/boundary.h\"\n" + c.code}, name, false)
		got := strings.Join(all.complaints(t, clangDevices[1]), "\n")
		if !strings.HasPrefix(got, "lax.cl:2: ") || !strings.Contains(got, c.want) {
			t.Errorf("%s: the complaints are %q, want %q at lax.cl:2", name, got, c.want)
		}
	}

	all := newAssembledKernels()
	all.add(t, scene.Source{File: scene.File{Path: "lax.cl"}, Text: "#include \"tandem/boundary.h\"\ninline int f(int i) { return i; }"}, "inline", false)
	if got := all.unlinkable(); !slices.Equal(got, []string{"lax.cl:2"}) {
		t.Errorf("the inline functions that are not static are at %v, want lax.cl:2", got)
	}
	if unused := all.unusedFiles(t); slices.Contains(unused, "tandem/boundary.h") || !slices.Contains(unused, "tandem/grid.h") {
		t.Errorf("the unused files are %v, want grid.h among them and not boundary.h", unused)
	}
}
