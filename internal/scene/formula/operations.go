package formula

import (
	"math"
	"math/big"

	"tandem/internal/elem"
)

// component is one component of a value. Only an integer has an exact part.
type component struct {
	float Part
	exact ExactPart
}

func exactly(part ExactPart) component {
	return component{func(v Vars) float64 { return part(v).Float() }, part}
}

// whole is a component whose floats are integers already.
func whole(part Part) component {
	return component{part, func(v Vars) elem.Number { return elem.FromFloat(part(v)) }}
}

// operation builds one component of a result from that component of each operand. As in C, it works
// on integers if all its operands are integers, and otherwise on their floats.
type operation struct {
	build    func(operands []component) component
	integer  bool // The result is an integer, whatever the operands are.
	variadic bool
	compares bool
	// looksIf, if set, has for each operand after the first the truth of the first at which it is evaluated.
	looksIf []bool
}

// unaryOp takes nil for onInteger if the result is always a float.
func unaryOp(onFloat func(float64) float64, onInteger func(elem.Number) elem.Number) operation {
	return operation{build: func(operands []component) component {
		a := operands[0]
		if onInteger != nil && a.exact != nil {
			return exactly(func(v Vars) elem.Number { return onInteger(a.exact(v)) })
		}
		return component{float: func(v Vars) float64 { return onFloat(a.float(v)) }}
	}}
}

// binaryOp is like unaryOp for two or more operands, which it takes from the left.
func binaryOp(onFloats func(a, b float64) float64, onIntegers func(a, b elem.Number) elem.Number) operation {
	pair := func(a, b component) component {
		if onIntegers != nil && a.exact != nil && b.exact != nil {
			return exactly(func(v Vars) elem.Number { return onIntegers(a.exact(v), b.exact(v)) })
		}
		return component{float: func(v Vars) float64 { return onFloats(a.float(v), b.float(v)) }}
	}
	return operation{variadic: true, build: func(operands []component) component {
		result := operands[0]
		for _, b := range operands[1:] {
			result = pair(result, b)
		}
		return result
	}}
}

// arithmetic is a binaryOp that turns to onBig only for integers that a float64 would round.
// It does not allocate for any others.
func arithmetic(onFloats func(a, b float64) float64, onBig func(z, a, b *big.Int) *big.Int) operation {
	return binaryOp(onFloats, func(a, b elem.Number) elem.Number {
		rounded := onFloats(a.Float(), b.Float())
		isSmall := a.IsFloat() && b.IsFloat() && math.Abs(rounded) < 1<<53
		if isSmall || !a.IsWhole() || !b.IsWhole() || math.IsInf(rounded, 0) || math.IsNaN(rounded) {
			return withPlainZero(rounded)
		}
		exact := onBig(new(big.Int), a.Big(), b.Big())
		if exact == nil {
			return elem.FromFloat(rounded)
		}
		return elem.FromBig(exact)
	})
}

// withPlainZero makes a Number of the result of an operation on integers, which have no -0.
func withPlainZero(v float64) elem.Number {
	if v == 0 {
		return elem.Number{}
	}
	return elem.FromFloat(v)
}

// power returns nil for a negative exponent, which gives a fraction.
func power(z, a, b *big.Int) *big.Int {
	if b.Sign() < 0 {
		return nil
	}
	return z.Exp(a, b, nil)
}

// remainder is the operator %. An integer that has been rounded has no remainder to speak of.
func remainder() operation {
	op := arithmetic(math.Mod, (*big.Int).Rem)
	return operation{build: func(operands []component) component {
		if dividend := operands[0].exact; dividend != nil && operands[1].exact != nil {
			operands[0] = exactly(func(v Vars) elem.Number {
				n := dividend(v)
				if math.Abs(n.Float()) >= 1<<elem.NumberBits {
					return elem.FromFloat(math.NaN())
				}
				return n
			})
		}
		return op.build(operands)
	}}
}

func negated(n elem.Number) elem.Number {
	if n.Float() == 0 {
		return elem.Number{}
	}
	return elem.Number{-n[0], -n[1], -n[2]}
}

func magnitude(n elem.Number) elem.Number {
	if n.Float() <= 0 {
		return negated(n)
	}
	return n
}

func comparison(holds func(a, b elem.Number) bool) operation {
	return operation{integer: true, compares: true, build: func(operands []component) component {
		a, b := operands[0], operands[1]
		if a.exact == nil || b.exact == nil {
			a, b = whole(a.float), whole(b.float)
		}
		return whole(func(v Vars) float64 { return truth(holds(a.exact(v), b.exact(v))) })
	}}
}

// TimeSlack is the share of itself by which the time may miss a mark. Ten steps of 0.1 add up to less than 1.
const TimeSlack = 1e-10

// withTimeSlack makes a comparison take two numbers for equal if they are within TimeSlack of each other.
func withTimeSlack(compare operation) operation {
	return operation{integer: true, build: func(operands []component) component {
		a, b := operands[0], operands[1]
		if a.exact == nil || b.exact == nil {
			own := a.float
			a = component{float: func(v Vars) float64 {
				x, y := own(v), b.float(v)
				if math.Abs(x-y) <= TimeSlack*min(math.Abs(x), math.Abs(y)) {
					return y
				}
				return x
			}}
		}
		return compare.build([]component{a, b})
	}}
}

// logic looks at its second operand only if the first one's truth is not the decisive one.
func logic(decisive bool) operation {
	return operation{integer: true, looksIf: []bool{!decisive}, build: func(operands []component) component {
		a, b := operands[0].float, operands[1].float
		return whole(func(v Vars) float64 {
			if (a(v) != 0) == decisive {
				return truth(decisive)
			}
			return truth(b(v) != 0)
		})
	}}
}

// rounding makes an integer of a float, and leaves an integer all its bits.
func rounding(round func(float64) float64) operation {
	return operation{integer: true, build: func(operands []component) component {
		a := operands[0]
		if a.exact == nil {
			return whole(func(v Vars) float64 { return round(a.float(v)) })
		}
		return exactly(func(v Vars) elem.Number {
			n := a.exact(v)
			n[0] = round(n[0])
			return n
		})
	}}
}

var unary = map[string]operation{
	"+": {build: func(operands []component) component { return operands[0] }},
	"-": unaryOp(func(a float64) float64 { return -a }, negated),
	"!": {integer: true, build: func(operands []component) component {
		a := operands[0].float
		return whole(func(v Vars) float64 { return truth(a(v) == 0) })
	}},
}

var binary = map[string]operation{
	"+":  arithmetic(func(a, b float64) float64 { return a + b }, (*big.Int).Add),
	"-":  arithmetic(func(a, b float64) float64 { return a - b }, (*big.Int).Sub),
	"*":  arithmetic(func(a, b float64) float64 { return a * b }, (*big.Int).Mul),
	"/":  binaryOp(func(a, b float64) float64 { return a / b }, nil),
	"%":  remainder(),
	"^":  arithmetic(math.Pow, power),
	"<":  comparison(elem.Number.Less),
	"<=": comparison(func(a, b elem.Number) bool { return a.Less(b) || a == b }),
	">":  comparison(func(a, b elem.Number) bool { return b.Less(a) }),
	">=": comparison(func(a, b elem.Number) bool { return b.Less(a) || a == b }),
	"==": comparison(func(a, b elem.Number) bool { return a == b }),
	"!=": comparison(func(a, b elem.Number) bool { return a != b }),
	"&&": logic(false),
	"||": logic(true),
}

var functions = map[string]operation{
	"abs": unaryOp(math.Abs, magnitude), "min": binaryOp(math.Min, elem.Number.Min), "max": binaryOp(math.Max, elem.Number.Max),
	"floor": rounding(math.Floor), "ceil": rounding(math.Ceil), "round": rounding(math.Round),
	"sqrt": unaryOp(math.Sqrt, nil), "exp": unaryOp(math.Exp, nil), "log": unaryOp(math.Log, nil), "log2": unaryOp(math.Log2, nil),
	"sin": unaryOp(math.Sin, nil), "cos": unaryOp(math.Cos, nil),
	"sinh": unaryOp(math.Sinh, nil), "cosh": unaryOp(math.Cosh, nil), "tanh": unaryOp(math.Tanh, nil),
}

var conditional = operation{looksIf: []bool{true, false}, build: func(operands []component) component {
	condition, yes, no := operands[0].float, operands[1], operands[2]
	if yes.exact != nil && no.exact != nil {
		return exactly(choice(condition, yes.exact, no.exact))
	}
	return component{float: choice(condition, yes.float, no.float)}
}}

func choice[T any](condition Part, yes, no func(Vars) T) func(Vars) T {
	return func(v Vars) T {
		if condition(v) != 0 {
			return yes(v)
		}
		return no(v)
	}
}
