package scene

import (
	"fmt"
	"slices"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// Test is one [[tests]] entry.
type Test struct {
	Name   string
	Pos    fault.Pos
	Steps  int
	Size   [2]int // zero for the window's
	Window int
	Image  *File
	Expect []Expectation
	Mouse  []Mouse // by step

	index int
	set   []*tomldoc.Node
	load  []Setting
}

// Expectation is the range in which a probe must end.
type Expectation struct {
	Probe     string
	Low, High float64
	Pos       fault.Pos
}

// Mouse is what kernels see of the mouse.
type Mouse struct {
	At      [3]float64
	Buttons int
}

func (l *loader) readTests(list *tomldoc.Node) {
	for i, n := range list.List() {
		if n.Table() == nil {
			continue
		}
		if running := l.options.Test; running != nil && running.index != i {
			l.scene.Tests = append(l.scene.Tests, &Test{index: i}) // its expressions need not hold under another test's set
			continue
		}
		t := &Test{index: i, Name: n.Get("name").Text(fmt.Sprintf("test %d", i+1)), Pos: n.Pos, Size: l.readPixels(n.Get("size"))}
		if steps := l.fixedInts(n.Get("steps"), 1, 0, "steps"); steps != nil {
			t.Steps = steps[0]
		}
		if image := n.Get("image"); image != nil {
			file := l.scene.File.Beside(image.Text(""))
			t.Image = &file
		}
		t.Window = l.readWindowTitle(n.Get("window"))
		t.set = n.Get("set").Entries()
		for _, set := range t.set {
			l.named(set.Key, paramKind, set.Pos)
		}
		for _, load := range n.Get("load").Entries() {
			l.named(load.Key, bufferKind, load.Pos)
			t.load = append(t.load, Setting{load.Key, load.Text(""), load.Pos})
		}
		for _, entry := range n.Get("mouse").List() {
			t.Mouse = append(t.Mouse, l.readMouse(entry))
		}
		expect := n.Get("expect").Entries()
		ownProbes := n.Get("probes").Entries() // They are read when this test is run.
		for _, e := range expect {
			if !slices.ContainsFunc(ownProbes, func(p *tomldoc.Node) bool { return p.Key == e.Key }) {
				l.named(e.Key, probeKind, e.Pos)
			}
			t.Expect = append(t.Expect, l.readExpectation(e))
		}
		if t.Image == nil && len(expect) == 0 {
			n.Errorf("the test %q checks nothing", t.Name).Try("Give it an image, or expect = { PROBE = [low, high] }.")
		}
		n.Done()
		l.scene.Tests = append(l.scene.Tests, t)
	}
}

func (l *loader) readWindowTitle(n *tomldoc.Node) int {
	if n == nil {
		return 0
	}
	var titles []string
	for _, w := range l.scene.Windows {
		titles = append(titles, w.Title)
	}
	return slices.Index(titles, n.Choice(titles...))
}

// readExpectation takes [low, high], or one number that must be met exactly.
func (l *loader) readExpectation(n *tomldoc.Node) Expectation {
	e := Expectation{Probe: n.Key, Pos: n.Pos}
	if text, _ := n.AsText(); n.IsTable() || strings.IndexAny(strings.TrimSpace(text), "<>=~") == 0 {
		n.Errorf("expect takes a range for %s", n.Key).Try(`Write it as [low, high], as in [0.9, 1.1], [-inf, 0.01] or ["exact - 0.01", "exact + 0.01"].`)
	} else if f := l.fixed().vector(n, 1, 2); f != nil {
		if e.Low, e.High = f.At(l.scene.start, 0), f.At(l.scene.start, 1); !(e.Low <= e.High) {
			n.Errorf("no value lies from %v to %v", e.Low, e.High).Try("Write the range as [low, high].")
		}
	}
	return e
}

// readMouse takes a position, with the left button held, or { at, buttons }.
func (l *loader) readMouse(n *tomldoc.Node) Mouse {
	m := Mouse{Buttons: 1}
	if n.IsTable() {
		defer n.Done()
		m.Buttons = n.Get("buttons").Int(1, 0)
		n = n.Need("at", "[10, 20]")
	}
	if _, isText := n.AsText(); n != nil && n.Value != nil && !isText {
		n.Errorf("mouse is a list of positions, one for each step").Try("As in: mouse = [[10, 20], [12, 20]]")
	} else if f := l.fixed().vector(n, 2, 3); f != nil {
		m.At = Vec3(formula.Join(f, formula.Const(0)), l.scene.start)
	}
	return m
}
