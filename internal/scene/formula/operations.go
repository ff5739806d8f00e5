package formula

import "math"

// operation builds one component of a result from that component of each operand.
type operation struct {
	build    func(operands []Part) Part
	whole    bool // the result is an integer whatever the operands are
	variadic bool
}

func one(fn func(float64) float64) operation {
	return operation{build: func(p []Part) Part {
		a := p[0]
		return func(v Vars) float64 { return fn(a(v)) }
	}}
}

// fold joins two or more operands from the left.
func fold(fn func(a, b float64) float64) operation {
	return operation{variadic: true, build: func(p []Part) Part {
		result := p[0]
		for _, b := range p[1:] {
			a := result
			result = func(v Vars) float64 { return fn(a(v), b(v)) }
		}
		return result
	}}
}

func test(fn func(a, b float64) bool) operation {
	return whole(fold(func(a, b float64) float64 { return truth(fn(a, b)) }))
}

func whole(op operation) operation {
	op.whole = true
	return op
}

var unary = map[string]operation{
	"+": one(func(a float64) float64 { return a }),
	"-": one(func(a float64) float64 { return -a }),
	"!": whole(one(func(a float64) float64 { return truth(a == 0) })),
}

var binary = map[string]operation{
	"+":  fold(func(a, b float64) float64 { return a + b }),
	"-":  fold(func(a, b float64) float64 { return a - b }),
	"*":  fold(func(a, b float64) float64 { return a * b }),
	"/":  fold(func(a, b float64) float64 { return a / b }),
	"%":  fold(math.Mod),
	"^":  fold(math.Pow),
	"<":  test(func(a, b float64) bool { return a < b }),
	"<=": test(func(a, b float64) bool { return a <= b }),
	">":  test(func(a, b float64) bool { return a > b }),
	">=": test(func(a, b float64) bool { return a >= b }),
	"==": test(func(a, b float64) bool { return a == b }),
	"!=": test(func(a, b float64) bool { return a != b }),
	"&&": test(func(a, b float64) bool { return a != 0 && b != 0 }),
	"||": test(func(a, b float64) bool { return a != 0 || b != 0 }),
}

var functions = map[string]operation{
	"abs": one(math.Abs), "min": fold(math.Min), "max": fold(math.Max),
	"floor": whole(one(math.Floor)), "ceil": whole(one(math.Ceil)), "round": whole(one(math.Round)),
	"sqrt": one(math.Sqrt), "exp": one(math.Exp), "log": one(math.Log), "log2": one(math.Log2),
	"sin": one(math.Sin), "cos": one(math.Cos),
}

var choose = operation{build: func(p []Part) Part {
	condition, yes, no := p[0], p[1], p[2]
	return func(v Vars) float64 {
		if condition(v) != 0 {
			return yes(v)
		}
		return no(v)
	}
}}
