package scene

import (
	"fmt"
	"slices"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// Test is one [[tests]] entry.
type Test struct {
	Name   string
	Pos    fault.Pos
	Steps  int        // With Until this is the most, and Unlimited if the test does not say.
	Until  *Condition // It is set only in the test that is being run.
	Size   [2]int     // It is zero for the window's own size.
	Window int        // This is an index into Scene.Windows.
	Image  *File
	Expect []Expectation
	Mouse  []Mouse // It has one entry for each step.

	index int
	set   []*tomldoc.Node
	load  []Setting
}

// Unlimited is more steps than any run takes.
const Unlimited = 1 << 52

// Expectation is the range in which a probe must end.
type Expectation struct {
	Probe     string
	Low, High elem.Number
	Pos       fault.Pos
}

// Mouse is what kernels see of the mouse.
type Mouse struct {
	At      [3]float64
	Buttons int
}

func (l *loader) readTests(list *tomldoc.Node) {
	running := l.options.Test
	for i, n := range list.List() {
		if n.Table() == nil {
			continue
		}
		// While one test runs, the others stay empty: their expressions need not be valid with its params.
		t := &Test{index: i}
		if running == nil || running.index == i {
			l.readTest(t, n)
		}
		l.scene.Tests = append(l.scene.Tests, t)
	}
}

func (l *loader) readTest(t *Test, n *tomldoc.Node) {
	defer n.Done()
	t.Pos = n.Pos
	t.Name = n.Get("name").Text(fmt.Sprintf("test %d", t.index+1))
	t.Size = l.readPixels(n.Get("size"))
	t.Steps, _ = l.fixedInt(n.Get("steps"), 0, "steps")
	until := n.Get("until")
	if until != nil && n.Get("steps") == nil {
		t.Steps = Unlimited
	}
	// It may name the test's own probes, which exist only while the test runs.
	if l.options.Test != nil {
		t.Until = l.readCondition(until)
	} else if n.Get("probes") == nil {
		l.checkCondition(until)
	}
	if image := n.Get("image"); image != nil {
		file := l.scene.File.Beside(image.Text(""))
		t.Image = &file
	}
	t.Window = l.readWindowTitle(n.Get("window"))

	// Only the names in set and load are checked here. Their values are read when the test runs.
	t.set = n.Get("set").Entries()
	for _, set := range t.set {
		l.findKind(set.Key, paramKind, set.Pos)
	}
	for _, load := range n.Get("load").Entries() {
		l.findKind(load.Key, bufferKind, load.Pos)
		t.load = append(t.load, Setting{Name: load.Key, Value: load.Text(""), Pos: load.Pos})
	}
	for _, entry := range n.Get("mouse").List() {
		t.Mouse = append(t.Mouse, l.readMouse(entry))
	}
	expect := n.Get("expect").Entries()
	ownProbes := n.Get("probes").Entries() // They are read when this test is run.
	for _, entry := range expect {
		if !slices.ContainsFunc(ownProbes, func(p *tomldoc.Node) bool { return p.Key == entry.Key }) {
			l.findKind(entry.Key, probeKind, entry.Pos)
		}
		t.Expect = append(t.Expect, l.readExpectation(entry))
	}
	if t.Image == nil && t.Expect == nil {
		n.Errorf("the test %q checks nothing", t.Name).Try("Give it an image, or expect = { PROBE = [low, high] }.")
	}
}

// readWindowTitle returns the index of the window whose title n holds. By default that is the first.
func (l *loader) readWindowTitle(n *tomldoc.Node) int {
	var titles []string
	for _, w := range l.scene.Windows {
		titles = append(titles, w.Title)
	}
	return slices.Index(titles, n.Choice(titles...))
}

// readExpectation reads [low, high], or one number that must be met exactly.
func (l *loader) readExpectation(n *tomldoc.Node) Expectation {
	e := Expectation{Probe: n.Key, Pos: n.Pos}
	text, _ := n.AsText()
	isComparison := strings.IndexAny(strings.TrimSpace(text), "<>=~") == 0
	if n.IsTable() || isComparison {
		n.Errorf("expect takes a range for %s", n.Key).Try(`Write it as [low, high], as in [0.9, 1.1], [-inf, 0.01] or ["exact - 0.01", "exact + 0.01"].`)
		return e
	}
	ends := l.fixed().vector(n, 1, 2)
	if ends == nil {
		return e
	}
	e.Low, e.High = ends.Number(l.scene.start, 0), ends.Number(l.scene.start, 1)
	if !e.Low.Less(e.High) && e.Low != e.High { // This refuses NaN too.
		n.Errorf("no value lies from %v to %v", e.Low, e.High).Try("Write the range as [low, high].")
	}
	return e
}

// readMouse reads { at, buttons }, or a position alone, at which the left button is held.
func (l *loader) readMouse(n *tomldoc.Node) Mouse {
	m := Mouse{Buttons: 1}
	at := n
	if n.IsTable() {
		defer n.Done()
		m.Buttons = n.Get("buttons").Int(1, 0)
		at = n.Need("at", "[10, 20]")
	}
	if at == nil {
		return m
	}
	_, isText := at.AsText()
	if isNumber := at.Value != nil && !isText; isNumber {
		at.Errorf("mouse is a list of positions, one for each step").Try("As in: mouse = [[10, 20], [12, 20]]")
		return m
	}
	if f := l.fixed().vector(at, 2, 3); f != nil {
		m.At = Vec3(formula.Join(f, formula.Const(0)), l.scene.start)
	}
	return m
}
