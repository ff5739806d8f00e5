//go:build linux

package output

import (
	"strings"
	"testing"
)

// A flag whose FILE is forgotten takes the next word, which is most often a scene.
func TestNoOutputReplacesASceneOrItsData(t *testing.T) {
	b := newBench(t)
	b.Write("other.toml", string(b.Read("walk.toml")))
	b.Write("unused.h", "#define A 1\n")
	b.Write("x.csv", "1\n2\n3\n4\n")
	b.Write("d/e/y.csv", "1\n2\n")
	b.Write("d/e/deep.toml", "buffers.y = { type = 'float', file = 'y.csv' }\nprobes.sum = { of = 'y', reduce = 'sum' }\ntests = [{ expect = { sum = 3 } }]")
	for _, words := range []string{
		"other.toml check walk.toml --report",
		"other.toml test walk.toml --junit",
		"other.toml test walk.toml --report",
		"other.toml run walk.toml --frames 1 --report",
		"other.toml run walk.toml --frames 1 --checkpoint",
		"other.toml render walk.toml --probes",
		"unused.h render walk.toml --report",
		"x.csv check walk.toml --load x=x.csv --report",
		"x.csv run walk.toml --frames 1 --load x=x.csv --report",
		"x.csv render walk.toml --load x=x.csv --report",
		"x.csv test walk.toml --load x=x.csv --report",
		"x.csv test --load x=x.csv --report",
		"d/e/y.csv test d --junit",
		"x.csv view x.csv -o x.png --report",
	} {
		file, command, _ := strings.Cut(words, " ")
		before := string(b.Read(file))
		b.Run(append(strings.Fields(command), file)...).Expect(t, 2, "(?m)^"+file+": this output would replace")
		if string(b.Read(file)) != before {
			t.Errorf("%s %s replaced it", command, file)
			b.Write(file, before)
		}
	}
}
