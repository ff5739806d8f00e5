//go:build linux

package windows

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
)

const helperScene = `title = "Helper"
[program]
defines = { DEFINED = 1, PACE = 1 }
options = "-D OPTION=1"
code = '''
#include "start.h"
#define START 1
typedef int real;
constant float table[2] = { 0, 1 };
float inner(void) { return 1; }
float start(void) { return inner() * table[1]; }
float both(void) { return 1.0f; }
float shown(void) { return 1.00f; }
float later(void) { return 0; }
kernel void begin(global float *u) {
    u[get_global_id(0)] = start() * START * DEFINED * OPTION * included() * (real)1.5f * both() * shown() * PACE;
}
kernel void ready(global float *u) { u[get_global_id(0)] += later(); }
kernel void advance(global float *v) { float start = both(); v[0] = start * PACE; }
kernel void show(global float *w) { w[0] = shown(); }'''
[buffers]
u = { type = "float", size = [4, 4] }
v = { type = "float", size = 1 }
w = { type = "float", size = 1 }
[[init]]
kernel = "begin"
over = "len(u)"
[[prepare]]
kernel = "ready"
over = "len(u)"
[[step]]
kernel = "advance"
over = 1
[[derive]]
kernel = "show"
over = 1
[[layers]]
type = "image"
source = "u"
[probes]
mean = { of = "u", reduce = "mean" }
`

var reloadVerdict = regexp.MustCompile(`(?m)^(reloaded|restarted) `)

// editHelperScene makes each edit (file, from, to) in a running window, and expects that verdict
// for each. It returns the mean at the end, which starts as 1.
func editHelperScene(t *testing.T, want string, edits [][3]string) float64 {
	b := &bench{desk: newDesk(t)}
	b.Write("start.h", "#pragma once\nfloat included(void) { return 1; }\n")
	b.Write("other.h", "#pragma once\n")
	b.open(b.Write("helper.toml", helperScene), "Helper")
	verdicts := func() []string { return reloadVerdict.FindAllString(b.p.Stderr(), -1) }
	for i, edit := range edits {
		// A rename is one event, so each edit has exactly one verdict however busy the machine is.
		text := string(b.Read(edit[0]))
		if !strings.Contains(text, edit[1]) {
			t.Fatalf("%s lacks %q", edit[0], edit[1])
		}
		b.Write("saving", strings.Replace(text, edit[1], edit[2], 1))
		b.rename("saving", edit[0])
		b.await(fmt.Sprint("the reload of ", edit), func() bool { return len(verdicts()) > i })
		if got := verdicts()[i]; got != want+" " {
			t.Errorf("after the edit %q, the scene was %s", edit, got)
		}
	}
	return float64(b.close().Probes["mean"])
}

func TestAnEditOfCodeThatOnlyTheStartUsesRestarts(t *testing.T) {
	mean := editHelperScene(t, "restarted", [][3]string{
		{"helper.toml", "return 1;", "return 7;"},
		{"helper.toml", "START 1", "START 2"},
		{"helper.toml", "{ 0, 1 }", "{ 0, 3 }"},
		{"helper.toml", "typedef int", "typedef float"},
		{"helper.toml", "DEFINED = 1", "DEFINED = 5"},
		{"helper.toml", "OPTION=1", "OPTION=11"},
		{"start.h", "return 1;", "return 13;"},
		{"helper.toml", "return 0;", "return 17;"},
	})
	if want := 7*2*3*1.5*5*11*13 + 17; mean != want {
		t.Errorf("the mean is %v, and should be %v", mean, want)
	}
}

func TestOtherEditsOfCodeKeepTheState(t *testing.T) {
	mean := editHelperScene(t, "reloaded", [][3]string{
		{"helper.toml", "return 1.0f;", "return 2.0f;"},
		{"helper.toml", "return 1.00f;", "return 3.00f;"},
		{"helper.toml", "PACE = 1", "PACE = 5"},
		{"helper.toml", "{ return 1; }", "{\n    return 1; // one\n}"},
		{"helper.toml", "start * PACE", "start * PACE * inner()"},
		{"helper.toml", "PACE * inner()", "PACE"},
		{"helper.toml", `#include "start.h"`, "#include \"other.h\"\n#include \"start.h\""},
	})
	if mean != 1 {
		t.Errorf("the mean is %v, and should still be 1", mean)
	}
}

func (b *bench) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b *bench) rename(from, to string) {
	b.t.Helper()
	b.must(os.Rename(b.Path(from), b.Path(to)))
}
