//go:build linux

package layers

import (
	"bytes"
	"fmt"
	"math"
	"strings"
	"testing"
)

// plotted is a picture of one plot with white axes and red data. Its frame is found in the pixels.
type plotted struct {
	shot
	low, high [2]float64 // These are the middles of the frame's lines.
	averaged  bool       // It is supersampled, so its pixels are means of light and not of levels.
}

func plotOf(s shot) plotted {
	s.t.Helper()
	size := [2]int{s.Rect.Dx(), s.Rect.Dy()}
	whites := [2][]int{make([]int, size[0]), make([]int, size[1])}
	for x, y := range s.pixels {
		if s.rgb(x, y) == grey(1) {
			whites[0][x]++
			whites[1][y]++
		}
	}
	p := plotted{shot: s}
	for axis, counts := range whites {
		var lines []float64
		for at, count := range counts {
			if count > size[1-axis]/2 {
				lines = append(lines, float64(at)+0.5)
			}
		}
		if len(lines) != 2 && len(lines) != 4 {
			s.t.Fatalf("%s has no sharp frame: its lines are at %v", s.name, lines)
		}
		half := len(lines) / 2
		p.low[axis], p.high[axis] = (lines[0]+lines[half-1])/2, (lines[half]+lines[len(lines)-1])/2
	}
	return p
}

// pixel returns the place of a share of each axis.
func (p plotted) pixel(x, y float64) (float64, float64) {
	return p.low[0] + x*(p.high[0]-p.low[0]), p.low[1] + y*(p.high[1]-p.low[1])
}

// redness is how much of a pixel the data cover.
func (p plotted) redness(x, y int) float64 {
	c := p.rgb(x, y)
	if p.averaged {
		return linear(c[0]) - linear(c[1])
	}
	return (c[0] - c[1]) / 255
}

// marks holds the picture to discs at some shares of the axes, and to no other red.
func (p plotted) marks(diameter float64, at ...[2]float64) {
	p.t.Helper()
	total := 0.0
	for x, y := range p.pixels {
		total += p.redness(x, y)
	}
	if want := float64(len(at)) * math.Pi * diameter * diameter / 4; math.Abs(total-want) > 0.05*want {
		p.t.Errorf("%s: %.1f pixels are red, want %.1f", p.name, total, want)
	}
	for _, share := range at {
		wantX, wantY := p.pixel(share[0], share[1])
		var sum, sumX, sumY float64
		for x, y := range p.pixels {
			if math.Hypot(float64(x)-wantX, float64(y)-wantY) < diameter+1 {
				red := p.redness(x, y)
				sum, sumX, sumY = sum+red, sumX+red*(float64(x)+0.5), sumY+red*(float64(y)+0.5)
			}
		}
		if !(math.Hypot(sumX/sum-wantX, sumY/sum-wantY) < 0.1) {
			p.t.Errorf("%s: a marker is at %.2f, %.2f, want %.2f, %.2f", p.name, sumX/sum, sumY/sum, wantX, wantY)
		}
	}
}

// spike holds all the red above a share of y to one narrow spike, whose tip is at a share of each axis.
func (p plotted) spike(above, atX, atY float64) {
	p.t.Helper()
	wantX, wantY := p.pixel(atX, atY)
	_, floor := p.pixel(0, above)
	top := 0.0
	for x, y := range p.pixels {
		if float64(y) < floor || p.redness(x, y) < 0.3 {
			continue
		}
		top = max(top, float64(y)+0.5)
		if math.Abs(float64(x)+0.5-wantX) > 2 {
			p.t.Fatalf("%s: pixel %d, %d is red, and the spike should be at %.1f", p.name, x, y, wantX)
		}
	}
	if math.Abs(top-wantY) > 1.5 {
		p.t.Errorf("%s: the spike reaches %.1f, want %.1f", p.name, top, wantY)
	}
}

func plotView(axes, series string) view {
	return see(fitted{400, 300}, fmt.Sprintf("type = 'plot'; %s; series = [{ color = '#ff0000', %s }]", axes, series))
}

func TestPlotPutsKnownPointsAtTheirPixels(t *testing.T) {
	b := newBox(t)
	b.Write("table.csv", "t (s),note,v\n1,a,3\n2,b,\n3,c,1\n")
	const head = `params.level = 2
[buffers]
u = { type = "float", size = 4, values = [1, 3, nan, 2] }
k = { type = "int", size = 3, values = [10, 100, 1000] }
v = { type = "float2", size = 3, values = [[1, 0.001], [2, 0.1], [3, 0.01]] }
two = { type = "int", size = 1, fill = 2 }
field = { type = "float", size = [2, 2], values = [[0, 1], [2, 5]] }
cube = { type = "short", size = [2, 2, 2], values = [[[1, 0], [0, 0]], [[0, 0], [0, 3]]] }`
	const square, discs = "x.range = [0, 4]; y.range = [0, 4]", "style = 'markers', size = 8, "
	cases := []struct {
		view view
		want [][2]float64
	}{
		{plotView("y.range = [0, '2 * level']", discs+"x = [0, 1], y = 'u'"), [][2]float64{{0.125, 0.25}, {0.375, 0.75}, {0.875, 0.5}}},
		{plotView("x.range = [-1, 3]; y.range = [4, 0]", discs+"y = 'u', count = 'value(two)'"), [][2]float64{{0.25, 0.75}, {0.5, 0.25}}},
		{plotView("x = { log = true, range = [1, 1e4] }; y = { log = true, range = [1e-4, 1] }", discs+"x = 'k', y = 'v', component = 'y'"),
			[][2]float64{{0.25, 0.25}, {0.5, 0.75}, {0.75, 0.5}}},
		{plotView(square, discs+"x = 'v', x_component = 'x', y = 'level + (x - 2)^2'"), [][2]float64{{0.25, 0.75}, {0.5, 0.5}, {0.75, 0.75}}},
		{plotView(square, discs+"file = 'table.csv', x = 't', y = 'v'"), [][2]float64{{0.25, 0.75}, {0.75, 0.25}}},
		{plotView(square, discs+"y = 'field', from = [14, 1], to = [10, 1], bounds = [[10, 0], [14, 2]]"), [][2]float64{{0.25, 0.75}, {0.75, 0.25}}},
		{plotView("y.range = [0, 4]", discs+"y = 'cube', from = [0, 0, 0], to = [2, 2, 2]"), [][2]float64{{0.25, 0.25}, {0.75, 0.75}}},
	}
	var views []view
	for _, c := range cases {
		views = append(views, c.view)
	}
	for i, s := range b.draw(head, "", views...) {
		plotOf(s).marks(8, cases[i].want...)
	}
	fine := plotOf(b.draw(head, "--supersample 3", views[0])[0])
	fine.averaged = true
	fine.marks(8, cases[0].want...)
}

// A translucent line would show any pixel that two of its segments both draw.
func TestPlotLinesHaveTheirWidthAndAreBlendedOnce(t *testing.T) {
	b := newBox(t)
	const axes = "type = 'plot'; x.range = [0, 1]; y.range = [0, 1]; "
	shots := b.draw("", "",
		see(fitted{400, 300}, axes+"series = [{ y = '0.5 + 0.3 * sin(6 * x)', x = [0.1, 0.9], width = 5, color = '#ff000080' }]"),
		see(fitted{400, 300}, axes+"series = [{ y = 'x', x = [0.1, 0.9], width = 3, color = '#ff0000', dashes = [9, 3] }]"))
	p := plotOf(shots[0])
	length, area := 0.0, 0.0
	for i := range 800 {
		x := 0.1 + float64(i)/1000
		x0, y0 := p.pixel(x, 0.5+0.3*math.Sin(6*x))
		x1, y1 := p.pixel(x+0.001, 0.5+0.3*math.Sin(6*(x+0.001)))
		length += math.Hypot(x1-x0, y1-y0)
		if i > 5 && i < 795 && math.Abs(p.redness(int(x0), int(y0))-0.5) > 0.01 {
			t.Fatalf("the line's middle at %.1f, %.1f is %v", x0, y0, p.rgb(int(x0), int(y0)))
		}
	}
	for x, y := range p.pixels {
		area += p.redness(x, y) / 0.5
	}
	b.near("the width of the curve", area/length, 5, 0.1)

	p, area = plotOf(shots[1]), 0
	for x, y := range p.pixels {
		area += p.redness(x, y)
	}
	b.near("the mean width of the dashes", area/(0.8*math.Hypot(p.high[0]-p.low[0], p.high[1]-p.low[1])), 3*0.75, 0.07)
}

func TestPlotShadesBetweenTheLineAndZero(t *testing.T) {
	b := newBox(t)
	p := plotOf(b.draw("", "", plotView("x.range = [0, 1]; y.range = [-0.5, 0.5]", "y = 'sin(2 * pi * x)', fill = true, width = 0"))[0])
	p.colors(1, func(x, y float64) (rgb, bool) {
		atX, atY := (x-p.low[0])/(p.high[0]-p.low[0]), (y-p.low[1])/(p.high[1]-p.low[1])-0.5
		curve := math.Sin(2 * math.Pi * atX)
		sure := atX > 0.03 && atX < 0.97 && math.Abs(atY) < 0.46 && math.Abs(atY) > 0.01 && math.Abs(atY-curve) > 0.02
		if atY*curve > 0 && math.Abs(atY) < math.Abs(curve) {
			return rgb{0.16 * 255, 0, 0}, sure
		}
		return rgb{}, sure
	})
}

const longSeries = `params.n = 1000000
program.code = """
kernel void start(global float *u, global float *k, global int *whole, int n) {
    int i = get_global_id(0);
    u[i] = i == 1000 ? 0.9f : i == 700001 ? 0.75f : i % 5003 == 9 ? NAN : 0.1f + 0.01f * (i * 37 % 11);
    k[i] = n - i;
    whole[i] = i == 700001 ? 2000000003 : 2000000000;
}"""
init = [{ kernel = "start", over = "u" }]
[buffers]
u = { type = "float", size = "n", watch = false }
k = { type = "float", size = "n" }
whole = { type = "int", size = "n" }`

func TestPlotKeepsOneSpikeInAMillion(t *testing.T) {
	b := newBox(t)
	const unit = "; y.range = [0, 1]"
	cases := []struct {
		view     view
		atX, atY float64
	}{
		{plotView("x.range = [0.5, 1]"+unit, "x = [0, 1], y = 'u'"), 0.4, 0.75},
		{plotView("x.range = [0.5, 1]"+unit, "x = [0, 1], y = 'u', style = 'bars'"), 0.4, 0.75},
		{plotView("x.range = [699901, 700301]"+unit, "y = 'u'"), 0.25, 0.75},
		{plotView("x = { log = true, range = [1, 1e5] }"+unit, "y = 'u'"), 0.6, 0.9},
		{plotView("x.range = [0, 5e5]"+unit, "x = 'k', y = 'u'"), 0.6, 0.75},
		{plotView("x.range = [0, 5e5]"+unit, "x = 'k', y = 'u', style = 'markers', size = 2"), 0.6, 0.75},
		{plotView("y.range = [1999999999, 2000000004]", "y = 'whole', style = 'steps'"), 0.7, 0.8},
	}
	var views []view
	for _, c := range cases {
		views = append(views, c.view)
	}
	for i, s := range b.draw(longSeries, "", views...) {
		plotOf(s).spike(0.3, cases[i].atX, cases[i].atY)
	}

	b.draw(longSeries, "--report report.json", plotView("grid = false", "y = 'u'"))
	if _, read := b.traffic(); read == 0 || read > 100_000 {
		t.Errorf("a frame reads %.0f bytes, of a buffer of 4,000,000", read)
	}
}

// The steps grow, so the spike at step 300 is at the time 300 × 301 / 2.
const spikeInTime = `dt = "step + 1"
buffers.u = { type = "float", size = 1 }
step = [{ fill = { buffer = "u", value = "step + 1 == 300 ? 0.75 : 0.1" } }]
probes.level = { of = "u", at = [0] }`

func TestPlotOfAProbeHasItsTrueTimesAndResumes(t *testing.T) {
	b := newBox(t)
	whole := b.draw(spikeInTime, "--steps 600 --checkpoint whole.tandem", plotView("y.range = [0, 1]", "y = 'level'"))[0]
	plotOf(whole).spike(0.3, 300.0*301/(600*601), 0.75)

	b.must("render scene.toml --steps 400 --checkpoint part.tandem") // This draws nothing.
	b.must("render scene.toml --resume part.tandem --steps 200 -o resumed.png --checkpoint resumed.tandem")
	b.shot("resumed.png", view{}).matches(whole, 0)
	if !bytes.Equal(b.Read("whole.tandem"), b.Read("resumed.tandem")) {
		t.Error("the resumed run has another checkpoint")
	}

	b.Write("scene.toml", strings.Replace(string(b.Read("scene.toml")), "y = 'level'", "y = '2 * level'", 1))
	b.Run("render", "scene.toml", "--resume", "part.tandem", "--steps", "1", "-o", "edited.png").Expect(t, 0, `the plot of 2 \* level at scene.toml:\d+ begins at step 400`)
}

func TestPlotWithNothingPositiveOnALogAxis(t *testing.T) {
	b := newBox(t)
	b.Write("scene.toml", `params.value = 1
buffers.u = { type = "float", size = 4 }
step = [{ fill = { buffer = "u", value = "value" } }]
[[layers]]
type = "plot"
y = { log = true }
series = [{ y = "u" }]`)
	render := func(flags string) []string { return strings.Fields("render scene.toml --size 200x150 " + flags) }
	const message = `the plot's y axis is logarithmic, and none of its values is positive\n  Leave out log`
	if r := b.MustRun(render("--steps 2 --every 1 -o frame-%d.png")...); strings.Contains(r.Stderr, "logarithmic") {
		t.Errorf("a series that starts at zero gives:\n%s", r.Stderr)
	}
	b.Run(render("--steps 0 -o start.png")...).Expect(t, 0, `scene.toml:6: warning: at step 0, `+message)
	b.Run(render("--steps 2 --set value=-1 -o negative.png")...).Expect(t, 2, `scene.toml:6: `+message)
	if b.shot("negative.png", view{}).total() == 0 {
		t.Error("the picture is blank")
	}
}

// The picture is too wide for one frame, and the plot lies across a seam.
func TestPlotIsTheSameInTiles(t *testing.T) {
	b := newBox(t)
	const layer = "type = 'plot'; title = 'Wave'; series = [{ y = 'sin(20 * x)', label = 'a', fill = true }, { y = 'x', dashes = true, marker = 'ring' }]; "
	tiled := b.draw("", "", see(fitted{8200, 200}, layer+"area = ['1800 / 8200', 0, '2200 / 8200', 1]"))[0]
	alone := b.draw("", "", see(fitted{400, 200}, layer+"grid = false"))[0]
	alone.colors(2, func(x, y float64) (rgb, bool) { return tiled.rgb(1800+int(x), int(y)), true })
}

func TestPlotRefusals(t *testing.T) {
	b := newBox(t)
	b.Write("table.csv", "a,b\n1,2\n3,4\n")
	b.Write("one.csv", "a\n1\n3\n")
	scene := `buffers.u = { type = "float", size = 4 }
buffers.five = { type = "float", size = 5 }
buffers.field = { type = "float", size = [4, 4] }
probes.total = { of = "u", reduce = "sum" }
layers = [
`
	var patterns []string
	for _, c := range [][2]string{
		{`series = [{ y = "uu" }]`, `unknown name "uu"\n  Did you mean "u"`},
		{`series = []`, `this plot has no series\n  As in`},
		{`series = [{ x = "five", y = "u" }]`, `five, .* does not go with u, .*\n  Give both the same size`},
		{`series = [{ y = "field" }]`, `field is a field.*\n  Give a line through it`},
		{`series = [{ y = "field", from = [0, 9], to = [4, 9] }]`, `this line crosses fewer than two cells of field\n  Give`},
		{`series = [{ y = "field", from = [0, 0.5], to = [1, 0.5] }]`, `this line crosses fewer than two cells of field\n  Give`},
		{`series = [{ y = "u", x = [1, 1] }]`, `x goes from 1 to 1\n  Give`},
		{`series = [{ y = "u", x = "time" }]`, `time cannot be the x of "u"\n  Give an interval`},
		{`series = [{ y = "total", x = [0, 1] }]`, `total is recorded as the run goes.*\n  Leave x out`},
		{`series = [{ y = "u", every = 2 }]`, `every has no meaning in this series\n  Leave it out`},
		{`series = [{ file = "table.csv", y = "c" }]`, `table.csv has no column c\n  `},
		{`series = [{ file = "one.csv" }]`, `one.csv is no table with two columns of numbers\n  Give it a column`},
		{`series = [{ file = "none.csv" }]`, `there is no file none.csv\n  Check`},
		{`series = [{ y = "u" }], y = { log = true, range = [0, 1] }`, `the range of the log axis y has an end that is not positive\n  Give positive`},
		{`series = [{ y = "u" }], area = [0, 0, 640, 480]`, `area goes from 0 to 640 in x\n  Give`},
	} {
		scene += fmt.Sprintf("  { type = \"plot\", %s },\n", c[0])
		patterns = append(patterns, fmt.Sprintf("scene.toml:%d: %s", strings.Count(scene, "\n"), c[1]))
	}
	b.Write("scene.toml", scene+"]")
	b.Run("check", "scene.toml").Expect(t, 2, patterns...)

	b.Write("table.csv", "a,b\n")
	b.Run("check", "scene.toml").Expect(t, 2, `read.skip.*\n  A series has no read table`)
}
