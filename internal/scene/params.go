package scene

import (
	"math"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// Param is a named value.
type Param struct {
	Name       string
	Unit, Help string
	Min, Max   *formula.Formula // a slider's ends, not limits; nil when absent
	Log        bool
	Hidden     bool             // from the panel
	Value      *formula.Formula // reads its slots

	// How and where the scene writes it.
	Form   Form
	Source string
	Path   []string
	Pos    fault.Pos

	slot       int
	definition *formula.Formula
}

func (p *Param) store(vars formula.Vars) {
	for i, part := range p.definition.Parts {
		vars[p.slot+i] = part(vars)
	}
}

// Slots are the variables that hold its value.
func (p *Param) Slots(vars formula.Vars) []float64 { return vars[p.slot:][:p.Value.Width()] }

func (l *loader) declareParams(root *tomldoc.Node) {
	for _, builtin := range []struct {
		name     string
		fallback *formula.Formula
	}{{"dt", formula.Float(1)}, {"seed", formula.Int(0)}, {"steps_per_frame", formula.Int(1)}} {
		n, pos := root.Get(builtin.name), root.Pos
		if n != nil {
			pos = n.Pos
		}
		sym := l.add(builtin.name, paramKind, pos)
		sym.resolve = func() { l.readParam(sym, n, builtin.fallback) }
	}
	for _, n := range root.Get("params").Entries() {
		if sym := l.declare(n, paramKind); sym != nil {
			sym.resolve = func() { l.readParam(sym, n, nil) }
		}
	}
}

func (l *loader) readParam(sym *symbol, n *tomldoc.Node, fallback *formula.Formula) {
	s := l.perFrame()
	p := &Param{Name: sym.name, Path: []string{"params", sym.name}, Pos: sym.pos}
	if reserved(p.Name) {
		p.Path = p.Path[1:]
	}
	value := n
	if n.IsTable() {
		value = n.Need("value", "1")
		if cpu := n.Get("cpu"); s.value(cpu) != nil && l.options.Live && l.options.CPU {
			value = cpu
		}
		p.Min, p.Max = l.fixed().value(n.Get("min")), l.fixed().value(n.Get("max"))
		p.Log, p.Unit, p.Help = n.Get("log").Bool(false), n.Get("unit").Text(""), n.Get("help").Text("")
		p.Hidden = !n.Get("visible").Bool(true)
		if n.Done(); value != nil {
			p.Path = append(p.Path, value.Key)
		}
	}
	f := s.value(value)
	if n == nil {
		f = fallback
	}
	if f != nil && sym.setting != nil {
		wasReal := f.Real
		if f = s.vector(sym.setting, f.Width(), f.Width()); f != nil {
			f.Real = f.Real || wasReal
		}
	}
	if f == nil {
		return
	}
	p.definition, p.slot = f, l.newSlots(f.Width())
	p.Value = formula.Slots(p.slot, f.Width(), f.Needs)
	p.Value.Real, p.Value.Exact, p.Value.Pos = f.Real, f.Exact, f.Pos
	p.store(l.scene.start)
	if sym.setting != nil {
		value = sym.setting
	}
	p.Form, p.Source = formOf(value), value.Source()
	sym.value, sym.param = p.Value, p
	l.scene.Params = append(l.scene.Params, p)
	if f.Needs != 0 {
		l.scene.varying = append(l.scene.varying, p)
	}
}

// applySettings lets a test's values, and then the flags', replace the scene's.
func (l *loader) applySettings() {
	var nodes []*tomldoc.Node
	if l.options.Test != nil {
		nodes = append(nodes, l.options.Test.set...)
	}
	for _, set := range l.options.Set {
		nodes = append(nodes, tomldoc.ParseValue(set.Pos.File, set.Name, set.Value, &l.errs))
	}
	for _, n := range nodes {
		if sym := l.named(n.Key, paramKind, n.Pos); sym != nil {
			sym.setting = n
		}
	}
}

// readTiming checks the two reserved params that the engine itself uses.
func (l *loader) readTiming() {
	timing := func(name string) *formula.Formula {
		f := l.find(name).value
		switch {
		case f == nil:
		case f.Width() != 1 || f.Needs&formula.View != 0:
			l.errs.Inputf(f.Pos, "%s must be one number, the same in every view", name).Try("Write it as in: %s = 1", name)
		default:
			return f
		}
		return formula.Const(1)
	}
	l.scene.DT, l.scene.StepsPerFrame = timing("dt"), timing("steps_per_frame")
	if dt := l.scene.DT.Value(l.scene.start); l.scene.DT.Needs == 0 && (math.IsNaN(dt) || math.IsInf(dt, 0)) {
		l.errs.Inputf(l.scene.DT.Pos, "dt is %v", dt).Try("It must be finite. Look for a division by zero.")
	}
	_, err := l.scene.StepsPerFrame.Count(l.scene.start, 1, "steps_per_frame")
	l.report(err, fault.Pos{})
}

// Form is how a param's value is written, which decides what edits it.
type Form int

// The forms.
const (
	Numbers Form = iota
	Truth
	Colour
	Expression // of other names, which a slider would overwrite
)

func formOf(n *tomldoc.Node) Form {
	for _, item := range n.List() {
		text, isText := item.AsText()
		if _, isBool := item.Value.(bool); isBool && !n.IsArray() {
			return Truth
		}
		if strings.HasPrefix(text, "#") {
			return Colour
		}
		for _, word := range formula.Names(text) {
			if isText && identifier.MatchString(word) && word != "pi" {
				return Expression
			}
		}
	}
	return Numbers
}
