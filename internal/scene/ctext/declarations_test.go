package ctext

import (
	"maps"
	"strings"
	"testing"
)

// reachedAfter reports whether what the kernel k reaches changes when each @ goes from 1 to 7.
func reachedAfter(t *testing.T, code string) bool {
	t.Helper()
	before := ReadDeclarations(strings.ReplaceAll(code, "@", "1")).Reached("k")
	after := ReadDeclarations(strings.ReplaceAll(code, "@", "7")).Reached("k")
	if len(before) == 0 {
		t.Fatalf("k is not found in:\n%s", code)
	}
	return !maps.Equal(before, after)
}

func TestAKernelReaches(t *testing.T) {
	for name, code := range map[string]string{
		"its own body":             "kernel void k() { x = @; }",
		"a helper's helper":        "int g() { return @; } int f() { return g(); } kernel void k() { f(); }",
		"a helper below":           "int f(); kernel void k() { f(); } int f() { return @; }",
		"a macro's macro":          "#define A @\n#define B(x) \\\n (x * A)\nkernel void k() { B(2); }",
		"a macro in a function":    "void f() {\n#define A @\n}\nkernel void k() { x = A; }",
		"a factor":                 "constant int a = @; kernel void k() { int x = y * a; }",
		"the second constant":      "constant int a = 0, b[2] = {0, @}; kernel void k() { x = b[i]; }",
		"a constant's size":        "#define N @\nconstant int a[N] = {0}; kernel void k() { x = a[0]; }",
		"a typedef":                "typedef struct __attribute__((packed)) { int a[@]; } P; kernel void k(global P *p) {}",
		"a struct":                 "struct P { int a[@]; }; kernel void k(global struct P *p) {}",
		"an enumerator":            "enum { A = @, B, }; kernel void k() { x = B; }",
		"a condition inside":       "#define M @\nkernel void k() {\n#if M > 2\nx = 0;\n#endif\n}",
		"a condition around":       "#define M @\n#if M > 2\n#else\nint f() { return 0; }\n#endif\nkernel void k() { f(); }",
		"a default's condition":    "#ifndef A\n#define A @\n#endif\nkernel void k() { x = A; }",
		"a generated helper":       "#define MAKE(T, v) T get_##T() { return v; }\nMAKE(int, @)\nkernel void k() { get_int(); }",
		"a generated head":         "#define KERNEL(name) kernel void name()\nKERNEL(k) { x = @; }",
		"past a brace in text":     "void f() { printf(\"{\", '{'); } kernel void k() { x = @; }",
		"past a brace per branch":  "void f() {\n#if A\nif (a) {\n#else\nif (b) {\n#endif\n} }\nkernel void k() { x = @; }",
		"past a recursive macro":   "#define f(x) f(x)\nint f(int a) { return @; } kernel void k() { f(0); }",
		"a constant it then hides": "constant int a = @; kernel void k() { x = a; { int a = 0; } }",
	} {
		t.Run(name, func(t *testing.T) {
			if !reachedAfter(t, code) {
				t.Errorf("the edit is not seen in:\n%s", code)
			}
		})
	}
}

func TestAKernelDoesNotReach(t *testing.T) {
	for name, code := range map[string]string{
		"a comment":              "kernel void k() { /* @ */ } // @",
		"another kernel":         "kernel void a() { x = @; } kernel void k() {} kernel void b() { x = @; }",
		"a caller of its helper": "int f() { return 0; } int g() { return f() + @; } kernel void k() { f(); }",
		"a variable's namesake":  "int f() { return @; } kernel void k() { int f = 0; x = f; }",
		"an argument's namesake": "constant int a = @; kernel void k(global float *a) { a[0] = 0; }",
		"a member's namesake":    "constant int a = @; kernel void k() { p.a = q->a; }",
		"a parameter's namesake": "constant int a = @;\n#define F(a) a\nkernel void k() { F(0); }",
		"a name in text":         "constant int a = @; kernel void k() { printf(\"a\"); }",
		"another struct":         "typedef struct { int a[@]; } P; typedef struct { int a; } Q; kernel void k(Q q) {}",
		"a like attribute":       "#define G(n) __attribute__((g(n)))\nkernel void G(8) a() { x = @; } kernel void G(8) k() {}",
		"another expansion":      "#define MAKE(T, v) T get_##T() { return v; }\nMAKE(int, 0)\nMAKE(long, @)\nkernel void k() { get_int(); }",
		"an include guard":       "#ifndef H@\n#define H@\nint f() { return 0; }\n#endif\nkernel void k() { f(); }",
	} {
		t.Run(name, func(t *testing.T) {
			if reachedAfter(t, code) {
				t.Errorf("the edit should not matter in:\n%s", code)
			}
		})
	}
}

func TestLayoutAndOrderDoNotMatter(t *testing.T) {
	a := ReadDeclarations("#define A (1+2)\nint f(){return A;}kernel void k(){f();}").Reached("k")
	b := ReadDeclarations("int f()\n{\n\treturn A;\n}\n\n # define A ( 1 + \\\n 2 )\nkernel void k() { f (); }").Reached("k")
	if len(a) != 3 || !maps.Equal(a, b) {
		t.Errorf("both should be the same three declarations:\n%v\n%v", a, b)
	}
}

// Code in a branch that the compiler skips may be anything.
func FuzzReadDeclarations(f *testing.F) {
	for _, code := range []string{"} ; ) {", "#endif\n#else\n#define\n#", "#define F(\nF(", "#define F(a, b) ## a ## b ##\nF() F(,)", "#define F(\") \"\nF()", "__attribute__;"} {
		f.Add(code)
	}
	f.Fuzz(func(t *testing.T, code string) {
		if got := ReadDeclarations("constant int k = 1;\n" + code).Reached("k"); !got["constant int k = 1 ;"] {
			t.Errorf("the declaration before %q is lost: %v", code, got)
		}
	})
}
