package ctext

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const macroCases = `
#define ONE 1
#define SELF SELF + ONE
#define ADD(a, b) ((a) + (b)) /* A comment
   of two lines. */ + 0
#define TEXT(x) #x
#define SHOW(x) TEXT(x)
#define JOIN(a, b) a##b
#define THREE(a, b, c) a ## b ## c
#define CALL(f, ...) f(__VA_ARGS__)
#define LOG(format, ...) printf(format, ##__VA_ARGS__)
#define LATER ADD
#define SPACED (x)
#define NONE() \
    none
#define PING(x) PONG(x) x
#define PONG(x) PING(x) x
SELF ADD(ADD(ONE, 2), f(3,
    4)) ADD + 1; LATER(1e-3f, 0x1p+2) SPACED(y) NONE() // ONE
TEXT(ONE  + "a\n") SHOW(ONE) JOIN(O, NE) JOIN(, x) JOIN(x, ) JOIN(+, =) THREE(a, , c) THREE(, , c)
CALL(ADD, 1, 2) CALL(g) LOG("a") LOG("b", 1, ONE) PING(ONE) a+++b '"' __LINE__
#pragma push_macro("ONE")
#undef ONE
ONE
#pragma pop_macro("ONE")
#if 0
  #if 1
  hidden
  #endif
  #define ONE 2
#else
ONE
#endif
`

func texts(tokens []Token) (all []string) {
	for _, t := range tokens {
		all = append(all, t.Text)
	}
	return all
}

// The C compiler that builds Tandem is the independent answer.
func TestMacrosExpandAsInACompiler(t *testing.T) {
	compiler := exec.CommandContext(t.Context(), "cc", "-E", "-P", "-w", "-x", "c", "-")
	compiler.Stdin = strings.NewReader(macroCases)
	output, err := compiler.Output()
	if err != nil {
		t.Fatal(err)
	}
	var want []string
	for _, line := range Lines(string(output)) {
		want = append(want, texts(line.Tokens)...)
	}
	got := texts(Preprocess(Lines(macroCases), func(branch Line) bool { return branch.Directive == "else" }))
	if !slices.Equal(got, want) {
		t.Errorf("got\n%v\nwant\n%v", got, want)
	}
}
