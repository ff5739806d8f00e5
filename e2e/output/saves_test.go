//go:build linux

package output

import (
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
	b.must(words)
	b.must(series + " --steps 4 --resume c")
	b.tool(python, "check_saves.py", "check")
}

func TestSavesThatCannotBeAreRefusedBeforeTheRun(t *testing.T) {
	b := newBench(t)
	b.bring("fields.toml")
	b.render("fields.toml --steps 2000000000 --save u=a.xls --save u=b.ply --save pos,u=c.vtp --save pos,id=d.ply --save pos,vel=e.npy --save u=f%d.vti"+
		" --save pos,vell=g.csv --save pos=h.vtp --save vel=./h.vtp --save u=walk.cl/i.npy").Expect(t, 2,
		`a.xls: Tandem cannot write this kind of file\n.*\.csv, \.npy, \.ply, \.vti, \.vtp`, `b.ply: this file holds points`,
		`c.vtp: pos has the size 5000, and u has 5 x 3`, `d.ply: id holds 64-bit integers`, `e.npy: a .npy file holds one buffer`,
		`f%d.vti: the name numbers a series`, `g.csv: unknown buffer "vell"`, `h.vtp: two outputs have this path`, `^walk.cl/i.npy: cannot write`)
	b.holds(".", "fields.toml", "walk.cl", "walk.toml")
}
