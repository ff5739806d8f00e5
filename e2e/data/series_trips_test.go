//go:build linux

package data

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
)

func TestAGridKeepsItsPlace(t *testing.T) {
	s := sandbox(t)
	s.Write("first.toml", `
		buffers.u = { type = "float", size = [7, 3], fill = 2 }
		buffers.w = { type = "float", size = [3, 5, 1], fill = 3 }
		layers = [{ type = "image", source = "u", bounds = [[100.1, -2, 7], [100.8, 4.3, 7]] }, { type = "volume", source = "w", bounds = [[1, 2, 3], [2, 4, 5.5]] }]`)
	s.MustRun("render", "first.toml", "--save", "u=u.vti", "--save", "w=w.vti")
	const files = `
		buffers.u = { type = "float", file = "u.vti" }
		buffers.w = { type = "float", file = "w.vti", size = [3, 5, 1] }
		buffers.other = { type = "float", size = [7, 3] }
		`
	for _, layers := range []string{`[]`, `[{ type = "image", source = "other" }]`, `[{ type = "image", source = "u" }, { type = "volume", source = "w" }]`} {
		s.Write("again.toml", files+"layers = "+layers)
		s.MustRun("render", "again.toml", "--save", "u=again-u.vti", "--save", "w=again-w.vti")
		for _, name := range []string{"u.vti", "w.vti"} {
			if got, want := s.Read("again-"+name), s.Read(name); !bytes.Equal(got, want) {
				t.Errorf("with the layers %s, got\n%.300s\nwant\n%.300s", layers, got, want)
			}
		}
	}
}

const moonCode = `program.code = """
typedef struct { float3 pos; char age; } Moon;
kernel void move(global Moon *moons, global float *u) {
    int i = get_global_id(0);
    moons[i].pos += (float3)(i, 0.1f, u[i] += 0.3f * i);
    moons[i].age++;
}
"""
`

func TestASeriesPlaysBackWithItsTimes(t *testing.T) {
	s := sandbox(t)
	s.Write("run.toml", moonCode+`
		dt = 0.1
		buffers.moons = { type = "Moon", size = 5 }
		buffers.u = { type = "float", size = 5 }
		step = [{ kernel = "move", over = "u" }]`)
	s.MustRun(strings.Fields("render run.toml --steps 6 --every 2 --save moons,u=run/grid%d.vti --save moons.pos,moons,u=run/points%d.vtp")...)
	for series, flag := range map[string]string{"grid": "moons,u=again/grid%d.vti", "points": "moons.pos,moons,u=again/points%d.vtp"} {
		s.Write("play.toml", moonCode+fmt.Sprintf(`
			buffers.moons = { type = "Moon", file = "run/%s.pvd", read.frame = "step" }
			buffers.u = { type = "float", file = "run/%[1]s.pvd", read.frame = "step" }`, series))
		s.MustRun("render", "play.toml", "--steps", "3", "--every", "1", "--save", flag)
		_, pattern, _ := strings.Cut(flag, "/")
		for _, name := range []string{series + ".pvd", fmt.Sprintf(pattern, 0), fmt.Sprintf(pattern, 1), fmt.Sprintf(pattern, 3)} {
			if got, want := s.Read("again/"+name), s.Read("run/"+name); !bytes.Equal(got, want) {
				t.Errorf("%s has\n%q, and had\n%q", name, got, want)
			}
		}
	}
	s.MustRun(strings.Fields("render run.toml --steps 4 --save moons=want.npy")...)
	s.MustRun(strings.Fields("render run.toml --load moons=run/points.pvd --read frame=2 --save moons=got.npy")...)
	if !bytes.Equal(s.Read("got.npy"), s.Read("want.npy")) {
		t.Error("frame 2 is not step 4")
	}
}

func TestStructsTakeTheirFieldsByName(t *testing.T) {
	s := sandbox(t)
	s.Write("moons.toml", moonCode+`
		params.n = 9
		buffers.moons = { type = "Moon", size = "n" }`)
	s.Write("own.csv", "age,name,pos_x,pos_y,pos_z\n7,Io,1,2,3\n8,Europa,4,5,6\n")
	s.MustRun(strings.Fields("render moons.toml --load moons=own.csv --save moons=got.csv")...)
	if got := s.Read("got.csv"); string(got) != "moons.pos_x,moons.pos_y,moons.pos_z,moons.age\n1,2,3,7\n4,5,6,8\n" {
		t.Errorf("got %q", got)
	}
	s.Write("less.csv", "pos_x,pos_y,pos_z\n1,2,3\n")
	s.Run(strings.Fields("render moons.toml --load moons=less.csv")...).Expect(t, 2, `less.csv has no values for the field moons\.age`)
	s.Write("old.csv", "age,pos_x,pos_y,pos_z\n300,1,2,3\n")
	s.Run(strings.Fields("render moons.toml --load moons=old.csv")...).Expect(t, 2, "300 does not fit in char")
	s.Run(strings.Fields("render moons.toml --load moons=own.csv --set n=3")...).Expect(t, 2, "own.csv has the size 2")
	s.Run(strings.Fields("render moons.toml --load moons=own.csv --read origin=centre")...).Expect(t, 2, "cannot have the key origin")
}
