//go:build linux

package output

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
)

// python is Debian's, which has its NumPy and VTK whatever else is on the PATH.
const python = "/usr/bin/python3"

func TestNumPyAndVTKFindTheSavedValues(t *testing.T) {
	b := newBench(t)
	b.bring("fields.toml", "check_saves.py")
	b.tool(python, "check_saves.py", "make")
	const series = `fields.toml --every 2 --save clock=out/a&<b>"'é_%02d.vti --save clock=out/%d/c.vtp`
	words := series + " --steps 5 --checkpoint c"
	for name := range strings.FieldsSeq("pos flat vel color id u cube f") {
		words += strings.ReplaceAll(" --load @=@.npy --save @=out/@.npy", "@", name)
	}
	for save := range strings.FieldsSeq(`pos,vel,color,id=out/cloud.vtp flat=out/flat.vtp pos,vel,color=out/cloud.ply cube,f=out/grid.vti u=out/u.vti
		u=out/u.csv pos,flat,vel,id=out/cloud.csv cube,f=out/grid.csv`) {
		words += " --save " + save
	}
	b.must(words + " --save pos,flat,vel,color,id,u,cube,f=out/all.npz")
	b.must(series + " --steps 4 --resume c")
	b.tool(python, "check_saves.py", "check")
}

func TestArchivesHoldEachNPYFileAndRepeat(t *testing.T) {
	b := newBench(t)
	b.bring("meshes.toml", "check_meshes.py")
	b.tool(python, "check_meshes.py", "make")
	names := strings.Fields("nodes nodes.pos far layers corners")
	words := "meshes.toml --steps 2 --every 1 --save " + strings.Join(names, ",")
	singles := ""
	for _, name := range names {
		singles += strings.ReplaceAll(" --save @=@.npy", "@", name)
	}
	b.must(words + "=a%d.npz" + singles)
	b.must(words + "=b%d.npz")
	b.same("a2.npz", "b2.npz")
	b.tool(python, "check_meshes.py", "archive")
}

func TestVTKFindsTheFacesOfSavedMeshes(t *testing.T) {
	b := newBench(t)
	b.bring("meshes.toml", "check_meshes.py")
	b.tool(python, "check_meshes.py", "make")
	words := "meshes.toml --steps 2 --every 1 --save pos,heat,tag,layers,paint=cells.vtp --save soup=soup%d.vtp --save soup=soup%d.ply"
	for save := range strings.FieldsSeq(`pos,heat=layer pos,others=named dots,corners=borrowed dots=dots sheet=sheet far=far nodes.pos,nodes=structs`) {
		words += " --save " + save + ".vtp --save " + save + ".ply"
	}
	b.must(words)
	b.tool(python, "check_meshes.py", "check")
	b.render("meshes.toml --save pos,tag=a.ply --save pos,soup=b.vtp --save dots,tag=c.vtp").Expect(t, 2,
		`a.ply: tag has an element for each triangle.*\n.*\.vtp`, `b.vtp: pos has the size 3000, and soup has 10\n.*its 9000 triangles`, `c.vtp: dots has the size 3000, and tag has 9000`)
}

func TestASavedSheetIsCutAsItIsDrawn(t *testing.T) {
	b := newBench(t)
	const rest = `
		layers = [{ type = "mesh", shading = "flat", %s }]
		camera = { eye = [1, -2, 4], target = [1, 0.5, 0] }`
	b.Write("sheet.toml", `buffers.pos = { type = "float4", size = [3, 2], values = [[0, 0, 0], [1, 0, 1], [2, 0, 0], [0, 1, 1], [1, 1, 0], [2, 1, 1]] }`+
		fmt.Sprintf(rest, `position = "pos"`))
	b.Write("file.toml", fmt.Sprintf(rest, `file = "sheet.ply"`))
	b.must("sheet.toml --size 64x64 -o sheet.png --save pos=sheet.ply")
	b.must("file.toml --size 64x64 -o file.png")
	if !bytes.Equal(b.Picture("sheet.png").Pix, b.Picture("file.png").Pix) {
		t.Error("the saved sheet looks different from the layer")
	}
}

func TestSavedMeshesLoadBackAndAreViewedAsMeshes(t *testing.T) {
	for scene, c := range map[string]struct{ flags, buffers, others, triangles string }{
		"mesh-heat": {"--set n=3", "mesh,temperature", ",faces", "180"},
		"cloth":     {"--set n=7", "pos,vel", "", "72"},
	} {
		t.Run(scene, func(t *testing.T) {
			b := newBench(t)
			saves := " --save " + c.buffers + "=@.ply --save " + c.buffers + c.others + "=@.npz"
			b.must(scene + " --steps 5 " + c.flags + strings.ReplaceAll(saves, "@", "first"))
			loads := ""
			for name := range strings.SplitSeq(c.buffers, ",") {
				loads += " --load " + name + "=first.ply"
			}
			b.must(scene + " --steps 0 " + c.flags + loads + strings.ReplaceAll(saves, "@", "second"))
			b.same("first.npz", "second.npz")
			b.Run("view", "first.ply", "--size", "64x64", "-o", "view.png").Expect(t, 0, "a mesh of "+c.triangles+" triangles")
		})
	}
}

func TestScalarsOfThreeAxesLoadBackFromASavedMesh(t *testing.T) {
	b := newBench(t)
	b.Write("sheet.toml", `layers = [{ type = "mesh", position = "pos" }]
		[buffers]
		pos = { type = "float4", size = [2, 2] }
		f = { type = "float", size = [2, 2], planes = 2, values = [1, 2, 3, 4, 5, 6, 7, 8] }`)
	b.must("sheet.toml --save pos,f=sheet.ply --save f=first.npy")
	b.must("sheet.toml --load f=sheet.ply --save f=second.npy")
	b.same("first.npy", "second.npy")
}

func TestSavesThatCannotBeAreRefusedBeforeTheRun(t *testing.T) {
	b := newBench(t)
	b.bring("fields.toml")
	b.render("fields.toml --steps 2000000000 --save u=a.xls --save u=b.ply --save pos,u=c.vtp --save pos,id=d.ply --save pos,vel=e.npy --save u=f%d.vti"+
		" --save pos,vell=g.csv --save pos=h.vtp --save vel=./h.vtp --save u=walk.cl/i.npy").Expect(t, 2,
		`a.xls: Tandem cannot write this kind of file\n.*\.csv, \.npy, \.npz, \.ply, \.vti, \.vtp`, `b.ply: this file holds points`,
		`c.vtp: pos has the size 5000, and u has 5 x 3`, `d.ply: id holds 64-bit integers`, `e.npy: a .npy file holds one buffer\n.*\.npz`,
		`f%d.vti: the name numbers a series`, `g.csv: unknown buffer "vell"`, `h.vtp: two outputs have this path`, `^walk.cl/i.npy: cannot write`)
	b.holds(".", "fields.toml", "walk.cl", "walk.toml")
}
