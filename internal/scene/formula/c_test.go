package formula

import (
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// twins is one expression, as a scene and as C write it. Both have the same operators and brackets
// in the same order, so each parser decides alone what binds to what. The C has integers of 128
// bits, and a factor of 1.0 before each division.
type twins struct{ ours, c string }

// writer draws an expression token by token.
type writer struct {
	*rapid.T
	twins
	bitsLeft int // Its integers have no more bits in all, so that no product overflows in C.
}

func (w *writer) write(ours, c string) {
	w.ours += ours + w.pick("", " ")
	w.c += c + " "
}

func (w *writer) both(token string) { w.write(token, token) }

func (w *writer) pick(options ...string) string { return rapid.SampledFrom(options).Draw(w.T, "token") }

func (w *writer) integer(least uint64) {
	v := rapid.OneOf(rapid.Uint64Range(least, 7), rapid.Uint64Range(1<<53-2, 1<<53+2), rapid.Uint64Range(1<<62, math.MaxUint64)).Draw(w.T, "integer")
	if bits.Len64(v) >= w.bitsLeft {
		v = 1
	}
	w.bitsLeft -= bits.Len64(v)
	text := fmt.Sprintf(w.pick("%d", "%#x", "%#X"), v)
	w.write(text, "(__int128)"+text+"ULL")
}

func (w *writer) operand(depth int, floats bool) {
	for _, sign := range strings.Fields(w.pick("", "", "", "-", "!", "+", "- !", "! -", "! !", "- -")) {
		w.both(sign + " ")
	}
	switch kind := w.pick("integer", "integer", "float", "float", "brackets", "integers", "sqrt"); {
	case kind == "float" && floats:
		w.both(w.pick("0.25", ".5", "2.", "1.e-3", "3e2", "1E+20", ".1e1", "0.0", "010.5", "0x1.8p1", "0x.4P-2", "9007199254740992.0"))
	case kind == "brackets" && depth > 0, kind == "integers" && depth > 0:
		w.both("(")
		w.expression(depth-1, floats && kind == "brackets")
		w.both(")")
	case kind == "sqrt" && floats && depth > 0:
		w.both("sqrt(")
		w.expression(depth-1, floats)
		w.both(")")
	default:
		w.integer(0)
	}
}

// expression has either floats and division, or remainders, which C takes only of integers.
func (w *writer) expression(depth int, floats bool) {
	w.operand(depth, floats)
	comparing := false
	for range rapid.IntRange(0, 4).Draw(w.T, "operators") {
		operator := w.pick("*", "/", "+", "-", "<", "<=", ">", ">=", "==", "!=", "&&", "||", "*", "/", "+", "-")
		if isComparison := strings.ContainsAny(operator, "<>"); isComparison && comparing {
			continue // A chain is refused.
		} else if !strings.ContainsAny(operator, "*/+-") {
			comparing = isComparison
		}
		switch {
		case operator == "/" && floats:
			w.write("/", "* 1.0 /")
		case operator == "/":
			w.both("%")
			w.integer(1)
			continue
		default:
			w.both(" " + operator + " ") // In C, 0xe+1 is one token.
		}
		w.operand(depth, floats)
	}
	if depth > 0 && w.pick("", "", "?") == "?" {
		w.both("?")
		w.expression(depth-1, floats)
		w.both(":")
		w.expression(depth-1, floats)
	}
}

const cProgram = `#include <math.h>
#include <stdio.h>
void real(double v) { printf("real %%.17g\n", v != v ? NAN : v); }
void integer(__int128 v) { printf("%%lld %%llu\n", (long long)(v >> 64), (unsigned long long)v); }
#define SHOW(v) _Generic((v), double: real, default: integer)(v);
int main(void) {
%s}
`

// runC returns a line for each of the expressions.
func runC(t *testing.T, expressions []twins) []string {
	var calls strings.Builder
	for _, e := range expressions {
		fmt.Fprintf(&calls, "SHOW(%s)\n", e.c)
	}
	source, program := filepath.Join(t.TempDir(), "main.c"), filepath.Join(t.TempDir(), "main.exe")
	if err := os.WriteFile(source, fmt.Appendf(nil, cProgram, calls.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	if log, err := exec.CommandContext(t.Context(), "gcc", "-w", "-ffp-contract=off", "-frounding-math", "-o", program, source, "-lm").CombinedOutput(); err != nil {
		t.Fatalf("gcc, which cgo needs too: %v\n%.2000s", err, log)
	}
	out, err := exec.CommandContext(t.Context(), program).Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(out)), "\n")
}

func TestExpressionsMeanWhatTheyMeanInC(t *testing.T) {
	generator := rapid.Custom(func(t *rapid.T) twins {
		w := writer{T: t, bitsLeft: 118}
		w.expression(2, rapid.Bool().Draw(t, "floats"))
		return w.twins
	})
	expressions := make([]twins, 2000)
	for seed := range expressions {
		expressions[seed] = generator.Example(seed)
	}
	lines := runC(t, expressions)
	for i, e := range expressions {
		f := compile(t, e.ours)
		got, words := f.Number(nil, 0), strings.Fields(lines[i])
		if words[0] == "real" {
			want, err := strconv.ParseFloat(words[1], 64)
			if err != nil || f.IsInteger(0) || got.Float() != want && !(math.IsNaN(want) && math.IsNaN(got.Float())) {
				t.Errorf("%s is %v, and in C the double %s", e.ours, got, words[1])
			}
			continue
		}
		want, _ := new(big.Int).SetString(words[0], 10)
		low, _ := new(big.Int).SetString(words[1], 10)
		want.Lsh(want, 64).Add(want, low)
		if !f.IsInteger(0) || !got.IsWhole() || got.Big().Cmp(want) != 0 {
			t.Errorf("%s is %v, and in C the integer %v", e.ours, got, want)
		}
	}
}
