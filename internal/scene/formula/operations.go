package formula

import "math"

// operation builds one component of a result from that component of each operand.
type operation struct {
	build    func(operands []Part) Part
	integer  bool // The result is an integer, whatever the operands are.
	variadic bool
}

func unaryOp(fn func(float64) float64) operation {
	return operation{build: func(p []Part) Part {
		a := p[0]
		return func(v Vars) float64 { return fn(a(v)) }
	}}
}

// binaryOp applies fn to two or more operands, from the left.
func binaryOp(fn func(a, b float64) float64) operation {
	return operation{variadic: true, build: func(p []Part) Part {
		result := p[0]
		for _, b := range p[1:] {
			a := result
			result = func(v Vars) float64 { return fn(a(v), b(v)) }
		}
		return result
	}}
}

func predicate(fn func(a, b float64) bool) operation {
	return toInteger(binaryOp(func(a, b float64) float64 { return truth(fn(a, b)) }))
}

func toInteger(op operation) operation {
	op.integer = true
	return op
}

var unary = map[string]operation{
	"+": unaryOp(func(a float64) float64 { return a }),
	"-": unaryOp(func(a float64) float64 { return -a }),
	"!": toInteger(unaryOp(func(a float64) float64 { return truth(a == 0) })),
}

var binary = map[string]operation{
	"+":  binaryOp(func(a, b float64) float64 { return a + b }),
	"-":  binaryOp(func(a, b float64) float64 { return a - b }),
	"*":  binaryOp(func(a, b float64) float64 { return a * b }),
	"/":  binaryOp(func(a, b float64) float64 { return a / b }),
	"%":  binaryOp(math.Mod),
	"^":  binaryOp(math.Pow),
	"<":  predicate(func(a, b float64) bool { return a < b }),
	"<=": predicate(func(a, b float64) bool { return a <= b }),
	">":  predicate(func(a, b float64) bool { return a > b }),
	">=": predicate(func(a, b float64) bool { return a >= b }),
	"==": predicate(func(a, b float64) bool { return a == b }),
	"!=": predicate(func(a, b float64) bool { return a != b }),
	"&&": predicate(func(a, b float64) bool { return a != 0 && b != 0 }),
	"||": predicate(func(a, b float64) bool { return a != 0 || b != 0 }),
}

var functions = map[string]operation{
	"abs": unaryOp(math.Abs), "min": binaryOp(math.Min), "max": binaryOp(math.Max),
	"floor": toInteger(unaryOp(math.Floor)), "ceil": toInteger(unaryOp(math.Ceil)), "round": toInteger(unaryOp(math.Round)),
	"sqrt": unaryOp(math.Sqrt), "exp": unaryOp(math.Exp), "log": unaryOp(math.Log), "log2": unaryOp(math.Log2),
	"sin": unaryOp(math.Sin), "cos": unaryOp(math.Cos),
}

var conditional = operation{build: func(p []Part) Part {
	condition, yes, no := p[0], p[1], p[2]
	return func(v Vars) float64 {
		if condition(v) != 0 {
			return yes(v)
		}
		return no(v)
	}
}}
