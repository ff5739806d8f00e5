package ctext

import "testing"

// Each D belongs among doubles, and no F does.
func TestWhichStatementsHaveDoubles(t *testing.T) {
	const code = `
		typedef double real;
		typedef struct { float m; real x; } Body;
		struct __attribute__((packed)) Pair { double4 v; };
		constant real table[] = {D, D}, other = D;
		constant float single = F;
		real gives(float x) { float y = F * x; return D; }
		float takes(double x, float y);
		float hides(float y) { double x = D; if (x > D) return F; return y * F; }
		kernel void floats(global float4 *a, float x, float m) {
			a[0] = a[1].x * x * m * F + hides(F) + single;
			a[1] = takes(D, 1);
			a[2] = gives(D);
			a[3] = table[0] * D;
			a[4] = D * other;
		}
		__attribute__((reqd_work_group_size(1, 1, 1))) kernel void mixed(global const real *restrict a, float4 p, global Body *b, float *q) {
			float4 near = p * F;
			double sum = D, *at, row[2] = {D, D}, last;
			for (double t = 0; t < D; t += D) { near *= F; last = D; } 
			if (a[0] > D) near = F; else { *at = D; }
			do { near = F; } while (row[0] < D);
			b[0].x = D;
			struct Pair pair = {(double4)(D)};
			pair.v = D;
			q[0] = F;
			q[1] = D *
				convert_double(p.x);
			q[2] = (real)q[0] * D;
			q[3] = F * p.x;
		}
		constant int steps = D / D, unused = D, more = D;
		constant int few = F / F;
		constant float ratio = D * D / D;
		enum { COUNT = (int)(D / D) };
		int inner(void) { return D / D; }
		bool outer(int n) { return n * D > inner(); }
		int forFloats(void) { return F / F; }
		float ofFloats(int n) { int m = F / F; return m; }
		kernel void whole(global double *o, global float *f) {
			if (D * D > 0) o[0] = outer(steps) + COUNT + ratio + ofFloats(1);
			int n = (int)(D / D);
			float stored = D * D / D, x;
			x = F * 2.0f;
			x = native_sqrt(F);
			f[0] = F;
			n = as_int(F);
			x = fmin(INFINITY, F);
			f[1] += F * F;
			{ float o = 1; o = o * F; }
			o[1] = o[1] * x * D;
		}
		kernel void single_(global float *f) { int n = F / F; f[0] = few + forFloats(); }
		kernel void after(float sum, global float *a) { a[0] = sum * F; }`
	tokens := Preprocess(Lines(code), nil)
	for i, got := range ReadArithmetic(tokens, func(*Token) bool { return false }).InDoubles {
		if word := tokens[i].Text; word == "D" && !got || word == "F" && got {
			t.Errorf("line %d: %s has a double: %v", tokens[i].Line, Spell(tokens[max(0, i-4):i+2]), got)
		}
	}
}
