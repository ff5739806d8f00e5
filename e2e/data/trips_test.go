//go:build linux

package data

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"tandem/e2e/internal/harness"
	"tandem/internal/elem"
	"tandem/internal/files/data"
)

// traveller is a buffer or an image whose values go through files.
type traveller struct {
	name, kind string // The kind is a type, or an image's format.
	axes       []int  // The slowest is first.
	planes     int
	origin     bool
	triangles  bool // It indexes the first of its party.
}

// party is what one --save names.
type party struct {
	members []traveller
	formats []string
}

const structs = `program.code = """
typedef struct { short gear; float2 at; } Wheel;
typedef struct { char tag; float3 pos; Wheel wheels[2]; float row[5], vel[3]; uchar4 color; double grid[2][3]; int x, u_0; } Car;
typedef struct { ulong id; } Lone;
kernel void keep(global Car *car, global Lone *lone) {}
"""
`

// records has each struct's type for NumPy, and the types of its values in order.
var records = map[string][2]string{
	"Car": {
		"[('tag', '|i1'), ('pos', '<f4', (3,)), ('wheels', [('gear', '<i2'), ('at', '<f4', (2,))], (2,)), ('row', '<f4', (5,)), ('vel', '<f4', (3,)), " +
			"('color', '|u1', (4,)), ('grid', '<f8', (2, 3)), ('x', '<i4'), ('u_0', '<i4')]",
		"char float3 short float2 short float2 float8 uchar4 double3 double3 int2",
	},
	"Lone": {"[('id', '<u8')]", "ulong"},
}

func (b traveller) isImage() bool {
	_, is := elem.ParseFormat(b.kind)
	return is
}

// types are those of the values in one element.
func (b traveller) types() (types []elem.Type) {
	if format, is := elem.ParseFormat(b.kind); is {
		return []elem.Type{format.Type}
	}
	for name := range strings.FieldsSeq(cmp.Or(records[b.kind][1], b.kind)) {
		t, _ := elem.Parse(name)
		types = append(types, t)
	}
	return types
}

func (b traveller) has(scalars ...elem.Scalar) bool {
	return slices.ContainsFunc(b.types(), func(t elem.Type) bool { return slices.Contains(scalars, t.Scalar) })
}

// draw appends a scalar of any bits, or an extreme one. Text has only one NaN.
func draw(r *rand.Rand, to []byte, s elem.Scalar, finite bool) []byte {
	bits := r.Uint64()
	if r.IntN(3) == 0 {
		top := uint64(1) << (8*s.Size() - 1)
		bits = []uint64{0, 1, top, top - 1, math.MaxUint64}[r.IntN(5)]
	}
	value := make([]byte, s.Size())
	for i := range value {
		value[i] = byte(bits >> (8 * i))
	}
	switch odd := math.IsNaN(s.Get(value)) || math.IsInf(s.Get(value), 0); {
	case odd && finite:
		clear(value)
	case odd:
		_ = s.Put(value, []float64{math.NaN(), math.Inf(1), math.Inf(-1)}[r.IntN(3)]) // A real type holds these.
	}
	return append(to, value...)
}

// npy makes up the values, and returns their file and its bytes after the header.
func (b traveller) npy(r *rand.Rand, p party) (file, values []byte) {
	shape := slices.Clone(b.axes)
	if b.planes > 0 {
		shape = slices.Insert(shape, 0, b.planes)
	}
	elements, first := 1, b.types()[0]
	for _, n := range shape {
		elements *= n
	}
	if b.origin {
		first.Scalar = elem.Double
	}
	isMesh := slices.ContainsFunc(p.members, func(m traveller) bool { return m.triangles })
	for element := range elements {
		for _, t := range b.types() {
			for c := range t.Width {
				value := make([]byte, first.Scalar.Size())
				switch {
				case b.origin:
					_ = first.Scalar.Put(value, float64(r.IntN(4000))/4+map[int]float64{0: 5e6}[c]) // A double holds it.
				case b.triangles:
					_ = first.Scalar.Put(value, float64((element*2+c)%p.members[0].axes[0])) // So does any integer.
				default:
					value = draw(r, nil, t.Scalar, isMesh && b.name == p.members[0].name)
				}
				values = append(values, value...)
			}
		}
	}
	descr := records[b.kind][0]
	if descr == "" {
		descr = data.NPYType(first.Scalar)
		if first.Width > 1 {
			shape = append(shape, first.Width)
		}
	}
	var header bytes.Buffer
	_ = data.WriteNPYPreamble(&header, descr, shape) // A Buffer takes every write.
	return append(header.Bytes(), values...), values
}

// entry declares it. Its keys for a file of its own, if it has any, are chosen by a number.
func (b traveller) entry(keys int) string {
	size := slices.Clone(b.axes)
	slices.Reverse(size)
	text := fmt.Sprintf("buffers.%s = { type = %q", b.name, b.kind)
	if b.isImage() {
		text = fmt.Sprintf("images.%s = { format = %q", b.name, b.kind)
	}
	text += ", size = " + strings.ReplaceAll(fmt.Sprint(size), " ", ", ")
	if b.planes > 0 {
		text += fmt.Sprint(", planes = ", b.planes)
	}
	isStruct := records[b.kind][0] != ""
	text += ", watch = false" // That would compile a kernel for each type.
	if !isStruct {
		text += ", fill = 1"
	}
	switch {
	case b.triangles && keys >= 0:
		text += `, read.part = "faces"`
	case b.origin:
		text += ", read.origin = 5e6"
	case keys < 0:
	case isStruct:
		text += `, read = { array = "other", skip = 2, frame = 3 }`
	case len(b.axes) == 2 && b.planes == 0 && b.types()[0].Width == 1: // A matrix has nothing by which to know it.
		text += `, read.array = "other"`
	default:
		text += ", " + []string{
			`columns = ["first"]`, `columns = [17]`, `read.array = "other"`, `read.part = "corners"`, `read.frame = 3`,
			`read = { raw = "float", skip = 8 }`, `read.raw = "ushort"`,
		}[keys%7]
	}
	return text + " }\n"
}

// withFormats gives a party all the formats that take it.
func withFormats(members ...traveller) party {
	p, first := party{members: members, formats: []string{"npy", "npz"}}, members[0]
	sameSize := !slices.ContainsFunc(members, func(b traveller) bool { return !slices.Equal(b.axes, first.axes) })
	if sameSize {
		p.formats = append(p.formats, "csv", "vti")
	}
	if width := first.types()[0].Width; first.planes > 0 || first.kind != "Car" && (width < 2 || width > 4) {
		return p
	}
	p.formats = append(p.formats, "vtp")
	if !slices.ContainsFunc(members, func(b traveller) bool {
		return b.has(elem.Long, elem.ULong) || !b.triangles && !slices.Equal(b.axes, first.axes)
	}) {
		p.formats = append(p.formats, "ply")
	}
	return p
}

// parties has names that files use for other things, then meshes and structs, and then any at all.
func parties(r *rand.Rand) []party {
	anyAxes := func(least int) (axes []int) {
		for range least + r.IntN(4-least) {
			axes = append(axes, 1+r.IntN(4))
		}
		return axes
	}
	alike := func(axes []int, entries string) (members []traveller) {
		for entry := range strings.FieldsSeq(entries) {
			name, kind, _ := strings.Cut(entry, ":")
			kind, hasPlanes := strings.CutSuffix(kind, "*")
			members = append(members, traveller{name: name, kind: kind, axes: axes, planes: map[bool]int{true: 2}[hasPlanes]})
		}
		return members
	}
	all := []party{
		withFormats(alike(anyAxes(1), "pos:float4 pos_w:float x:float y:int2 color:uchar4 v:float2 v_xyz:float3 v_x:half red:short position:double3")...),
		withFormats(alike(anyAxes(1), "flat:double2 u:float* u_0:float f:half3* f_2:int3 i:int j:int TimeValue:float g_0:ushort* normal:float3 z:float")...),
		withFormats(slices.Concat(alike([]int{7}, "mesh:float4 heat:half"), alike([]int{5}, "mesh_w:long area:float2*"), []traveller{{name: "faces", kind: "uint3", axes: []int{5}, triangles: true}})...),
		withFormats(append(alike([]int{6}, "hull:float3 shade:uchar3"), traveller{name: "hull_faces", kind: "ushort3", axes: []int{4}, triangles: true})...),
		withFormats(alike(anyAxes(1), "cars:Car fleet:Car*")...),
		withFormats(alike([]int{3}, "vans:Car")...),
		withFormats(alike([]int{2, 3}, "lone:Lone")...),
		withFormats(traveller{name: "utm", kind: "float3", axes: anyAxes(1), origin: true}),
	}
	for n := range 24 {
		axes := anyAxes(1)
		var members []traveller
		for m := range 1 + r.IntN(3) {
			b := traveller{name: fmt.Sprintf("b%d%c", n, 'a'+m), kind: elem.Types()[r.IntN(len(elem.Types()))].String(), axes: axes}
			switch r.IntN(4) {
			case 0:
				b.planes = 1 + r.IntN(3)
			case 1:
				if format := elem.Formats()[r.IntN(len(elem.Formats()))]; len(axes) > 1 && format.Type.Width != 2 { // PoCL has none of two channels.
					b.kind = format.Name
				}
			}
			members = append(members, b)
		}
		all = append(all, withFormats(members...))
	}
	return append(all, withFormats(alike(anyAxes(2)[:2], "picture:rgba8 grey:r16")...), withFormats(alike([]int{2, 3}, "mask:r8")...))
}

// path is that of the file which holds a member of the party.
func (p party) path(b traveller, format string) string {
	if format == "npy" {
		return b.name + ".npy"
	}
	return p.members[0].name + "." + format
}

func (p party) saves(format string) (flags []string) {
	var names []string
	for _, b := range p.members {
		names = append(names, b.name)
		flags = append(flags, "--save", b.name+"="+p.path(b, format))
	}
	if format == "npy" {
		return flags
	}
	if p.members[0].kind == "Car" && (format == "ply" || format == "vtp") {
		names = slices.Insert(names, 0, names[0]+".pos")
	}
	return []string{"--save", strings.Join(names, ",") + "=" + p.path(p.members[0], format)}
}

// loadBack loads what has been saved in a format, and compares it with the values that were made up.
func loadBack(t *testing.T, s *harness.Sandbox, scene, format string, all []party, want map[string][]byte) {
	args := []string{"render", scene}
	all = slices.DeleteFunc(slices.Clone(all), func(p party) bool { return !slices.Contains(p.formats, format) })
	for _, p := range all {
		for _, b := range p.members {
			args = append(args, "--load", b.name+"="+p.path(b, format), "--save", b.name+"=back/"+b.name+".npy")
		}
	}
	if r := s.Run(args...); r.Code != 0 {
		t.Errorf("%s from .%s: %s", scene, format, r.Stderr)
		return
	}
	for _, p := range all {
		for _, b := range p.members {
			if got := s.Read("back/" + b.name + ".npy"); !bytes.HasSuffix(got, want[b.name]) || !bytes.Equal(got, s.Read(b.name+".npy")) {
				t.Errorf("%s from .%s: %s\ngot  %x\nwant %x", scene, format, b.entry(-1), got[max(len(got)-len(want[b.name]), 0):], want[b.name])
			}
		}
	}
}

func TestAllThatIsSavedLoadsBack(t *testing.T) {
	for seed := range uint64(2) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			s, r := sandbox(t), rand.New(rand.NewPCG(seed, 1))
			all, want := parties(r), map[string][]byte{}
			plain, keyed, args := structs, structs, []string{"render", "plain.toml"}
			for _, p := range all {
				for _, b := range p.members {
					plain += b.entry(-1)
					keyed += b.entry(r.IntN(1000))
					file, values := b.npy(r, p)
					want[b.name] = values
					args = append(args, "--load", b.name+"="+s.Write("given/"+b.name+".npy", string(file)))
				}
				for _, format := range p.formats {
					args = append(args, p.saves(format)...)
				}
			}
			s.Write("plain.toml", plain)
			s.Write("keyed.toml", keyed)
			s.MustRun(args...)
			for _, format := range []string{"npy", "npz", "csv", "ply", "vti", "vtp"} {
				loadBack(t, s, "plain.toml", format, all, want)
				loadBack(t, s, "keyed.toml", format, all, want)
			}
		})
	}
}
