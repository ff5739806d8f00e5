package ctext

import "testing"

func divisionsIn(code string) []Division {
	return ReadArithmetic(Preprocess(Lines(code), func(Line) bool { return true }), func(t *Token) bool { return t.Text == "H" }).Divisions
}

func TestWhichDivisionsOfIntegersAreUsedAsReals(t *testing.T) {
	const head = `typedef float real; typedef struct { int n; real m; } S;
		float at(global float *u, int i, float w); int cell(float x);
		float f(global real *u, global int *c, global S *s, float4 p, float x, int i, read_only image2d_t picture) {
		`
	for want, statements := range [][]string{
		0: {
			"int row = i / H;", "c[i] = i / H;", "u[i / H] = x;", "float t[H / 2];", "x = (int)(i / H);", "x = i / H % 2;",
			"x = x / H;", "x = x * i / H;", "x = (float)i / H;", "x = 1.0 / H;", "x = M_PI / H;", "x = p.x / H;", "x = s->m / H;",
			"x = *u / H;", "x = u[i] / H;", "x = sqrt(x) / H;", "x = i / 2;", "x = i / H == 0 ? x : 1;", "x = *(u + i / H);",
			"x = at(u, i / H, x);", "p = vload4(i / H, u);", "x = vload2(0, u).x / H;", "s->n = i / H;", "S t = {i / H, x};",
			"p = read_imagef(picture, (int2)(0, i / H));", "x = pown(x, H / 2);", "x /= H;", "x = i / (int)H;", "x = (i / H) & 1;",
			"for (int j = 0; j < H / 2; j++) x += 1;", "for (float t = 0; i < H / 2; t += x) {}", "{ int x = i / H; }",
			"global float *row = u + i / H;", "x = at(u, 0, 0) / H;", "x = c[H] / 2;", "x = convert_float(i) / H;",
		},
		1: {
			"x = 1 / (H * H);", "u[0] = H / 2;", "real y = 0, z = -i / H;", "x = x * (i / H);", "x = i / H * x;", "x += 1 / H;",
			"return 1 / H;", "x = (float)(i / H);", "p = (float4)(x, i / H, 0, 0);", "p = (float4)(i / H, 0, 0, 0);", "if (x < 1 / H) i++;",
			"x = at(u, 0, 1 / H);", "i = cell(1 / H);", "x = cell(x) / H;", "x = (int)x / H;", "x = s[i].n / H;", "s->m = 1 / H;",
			"S t = {0, 1 / H};", "S t = {.m = 1 / H};", "float t[2] = {0, 1 / H};", "x = pow(x, 1 / H);", "x = i ? 1 / H : 0;",
			"x = get_global_id(0) / H;", "x = c[(int)x] / H;", "if (i) {} else *u = 1 / H;", "for (float t = 0; t < 1; t += 1 / H) {}",
			"x = 1 / max(H, i);", "{ int x; } x = 1 / H;", "\n#pragma unroll\nfor (float t = 1 / H;;) {}",
		},
		2: {"x = 1 / H / 2;"},
	} {
		for _, statement := range statements {
			if got := len(divisionsIn(head + statement + "}")); got != want {
				t.Errorf("%s has %d, want %d", statement, got, want)
			}
		}
	}
}

// The compiler has not yet seen the code, so it may be anything.
func FuzzReadArithmetic(f *testing.F) {
	for _, code := range []string{"} H ) {", "float x = {H", "for H", "struct { H", "(float) H ? ", "x = { . a = } H", "int f(H", "H[", "H."} {
		f.Add(code)
	}
	f.Fuzz(func(t *testing.T, code string) {
		if len(divisionsIn("constant float k = 1 / H;\n"+code)) == 0 {
			t.Errorf("the division before %q is lost", code)
		}
	})
}
