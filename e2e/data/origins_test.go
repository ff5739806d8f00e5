//go:build linux

package data

import (
	"bytes"
	"encoding/binary"
	"strings"
	"testing"
)

func TestNanosecondsComeBackAsTheyWere(t *testing.T) {
	s := sandbox(t)
	const stamps, seconds = "t\n1767225600123457848\n1767225600123458885\n", "s\n1767225600.123456789\n1767225600.123456799\n"
	s.Write("t.csv", stamps)
	s.Write("s.csv", seconds)
	s.Write("stamps.toml", `
		[buffers]
		t = { type = "long", file = "t.csv", read = { origin = 1767225600123456789 } }
		f = { type = "float", file = "t.csv", read = { origin = "centre" } }
		s = { type = "double", file = "s.csv", read = { origin = 1767225600 } }
		[probes]
		a = { of = "t", at = 0 }
		b = { of = "t", at = 1 }`)
	run := func(words string) []string { return strings.Fields("render stamps.toml " + words) }
	s.MustRun(run("--probes p.csv --checkpoint c")...)
	if got := string(s.Read("p.csv")); !strings.HasSuffix(got, ",1059,2096\n") {
		t.Errorf("the probes are %q", got)
	}
	integers, _ := binary.Append(nil, binary.LittleEndian, []int64{1767225600123457848, 1767225600123458885})
	for _, start := range []string{"", "--resume c "} {
		s.MustRun(run(start + "--save t=t.npy --save f=f.npy --save t=t2.csv --save s=s2.csv")...)
		for _, name := range []string{"t.npy", "f.npy"} {
			if got := s.Read(name); !bytes.Contains(got, []byte("'<i8'")) || !bytes.HasSuffix(got, integers) {
				t.Errorf("%s%s has %q", start, name, got)
			}
		}
		if got := string(s.Read("t2.csv")) + string(s.Read("s2.csv")); got != stamps+seconds {
			t.Errorf("%sthe tables have %q", start, got)
		}
		s.Run(run(start+"--save s=s.npy")...).Expect(t, 2, "more digits than a double", `Save it as \.csv`)
	}
}
