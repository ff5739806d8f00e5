package panel

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/scene"
	"tandem/internal/scene/tomldoc"
	"tandem/internal/ui"
)

func (p *Panel) params() {
	s := p.m.Scene
	var names []string
	for _, preset := range s.Presets {
		names = append(names, preset.Name)
	}
	if i := p.chips("preset ", names, p.inEffect); i >= 0 {
		p.do(Edits(s.Presets[i].Edits))
	}
	for _, param := range slices.SortedStableFunc(slices.Values(s.Params), func(a, b *scene.Param) int { return order(a) - order(b) }) {
		if param.Hidden || param.Source == "" { // the second is a reserved one that the scene does not mention
			continue
		}
		top, values := p.y, slices.Clone(param.Slots(p.m.Vars))
		if newer := p.pending[param.Name]; len(newer) == len(values) {
			copy(values, newer)
		}
		switch param.Form {
		case scene.Truth:
			if p.Checkbox(param.Name, p.row(26), param.Name, values[0] != 0) {
				p.set(param, strconv.FormatBool(values[0] == 0), 1-values[0])
			}
		case scene.Colour:
			p.color(param, values)
		default:
			p.numbers(param, values)
		}
		if p.Over(ui.Rect{Y: top, W: Width, H: p.y - top}) {
			p.Tip = param.Help
		}
	}
}

// order puts the scene's own params, as the file lists them, before dt and its kin.
func order(p *scene.Param) int {
	if p.Path[0] != "params" {
		return 1<<30 + p.Pos.Line
	}
	return p.Pos.Line
}

func (p *Panel) inEffect(preset int) bool {
	return !slices.ContainsFunc(p.m.Scene.Presets[preset].Edits, func(e tomldoc.Edit) bool {
		return !slices.ContainsFunc(p.m.Scene.Params, func(param *scene.Param) bool { return slices.Equal(param.Path, e.Path) && param.Source == e.Value })
	})
}

func (p *Panel) set(param *scene.Param, source string, values ...float64) {
	p.pending[param.Name] = values
	p.do(Edits{{Path: param.Path, Value: source}})
}

// typed turns what the user typed into TOML, as --set does.
func typed(text string) string {
	return tomldoc.ParseValue("", "", strings.TrimSpace(text), new(fault.List)).Source()
}

// List writes numbers as TOML, with so many digits. Unless whole, they stay floats.
func List(values []float64, digits int, whole bool) string {
	words := make([]string, len(values))
	for i, v := range values {
		if whole {
			words[i] = strconv.FormatFloat(v, 'f', 0, 64)
			continue
		}
		v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'g', digits, 64), 64) // it reads what it wrote
		if words[i] = strconv.FormatFloat(v+0, 'g', -1, 64); !strings.ContainsAny(words[i], ".e") {
			words[i] += ".0"
		}
	}
	if len(words) == 1 {
		return words[0]
	}
	return "[" + strings.Join(words, ", ") + "]"
}

func brief(values []float64) string {
	words := make([]string, len(values))
	for i, v := range values {
		if words[i] = fmt.Sprintf("%.4g", v); v == math.Trunc(v) && math.Abs(v) < 1e9 {
			words[i] = fmt.Sprintf("%.0f", v)
		}
	}
	return strings.Join(words, ", ")
}

// name writes a param's name and unit, and gives the room for its value.
func (p *Panel) name(param *scene.Param, width float64) ui.Rect {
	r := p.row(26)
	value := r.Right(width).Inset(0, 2)
	r.W -= width + 6
	p.Label(r, param.Name, 0, ui.Ink)
	if used := p.Width(param.Name, ui.FontSize) + 7; used < r.W-16 {
		p.Text(p.Fit(param.Unit, 11, r.W-used), 11, r.X+used, r.Middle()+1, 0, ui.Faint)
	}
	return value
}

func (p *Panel) numbers(param *scene.Param, values []float64) {
	width := 84.0
	if len(values) > 1 {
		width = 140
	}
	if text, done := p.Field(param.Name, p.name(param, width), brief(values), strings.Trim(param.Source, `"`)); done {
		p.set(param, typed(text))
	}
	if param.Min == nil || param.Max == nil || param.Form == scene.Expression {
		return
	}
	for i := range values {
		low, high := param.Min.At(p.m.Vars, i%param.Min.Width()), param.Max.At(p.m.Vars, i%param.Max.Width())
		to, from := func(v float64) float64 { return v }, func(v float64) float64 { return v }
		logarithmic := param.Log && low > 0 && high > 0
		if logarithmic {
			to, from = math.Log, math.Exp
		}
		at, moved := p.Slider(fmt.Sprint(param.Name, " ", i), p.row(18), (to(values[i])-to(low))/(to(high)-to(low)), nil)
		if !moved || high == low {
			continue
		}
		// No more digits than a pixel of the slider is worth, so that a saved value is tidy.
		v := from(to(low) + at*(to(high)-to(low)))
		grain := math.Abs(high-low) / 300
		if logarithmic {
			grain = v / 100
		}
		if grain = math.Pow(10, math.Floor(math.Log10(grain))); p.m.Whole[param.Name] {
			grain = max(grain, 1)
		}
		if v = max(min(low, high), min(max(low, high), math.Round(v/grain)*grain)); v != values[i] {
			values[i] = v
			p.set(param, List(values, 12, p.m.Whole[param.Name]), values...)
		}
	}
	p.y += 3
}

func hex(rgba []float64) string {
	text := "#"
	for i, v := range rgba {
		if i < 3 || v < 1 {
			text += fmt.Sprintf("%02x", int(max(0, min(v, 1))*255+0.5))
		}
	}
	return text
}

// color shows a swatch, which opens sliders for hue, saturation and value.
func (p *Panel) color(param *scene.Param, rgba []float64) {
	r := p.name(param, 120)
	if text, done := p.Field(param.Name, r.Right(84), hex(rgba), hex(rgba)); done {
		p.set(param, strconv.Quote("#"+strings.TrimLeft(text, "# ")))
	}
	r.W = 30
	if p.Fill(r, 4, ui.Color{rgba[0], rgba[1], rgba[2], 1}); p.Clicked(param.Name+" swatch", r) {
		if p.picking == param.Name {
			p.picking = ""
		} else {
			p.picking, p.hsv = param.Name, toHSV(rgba)
		}
	}
	if p.picking != param.Name {
		return
	}
	if own := fromHSV(p.hsv); hex(own[:3]) != hex(rgba[:3]) { // otherwise a grey keeps its hue
		p.hsv = toHSV(rgba)
	}
	for i := range p.hsv {
		track := make([]ui.Color, 7)
		for k := range track {
			shade := p.hsv
			if shade[i] = float64(k) / 6; i == 0 {
				shade[1], shade[2] = 1, 1
			}
			track[k] = fromHSV(shade)
		}
		if at, moved := p.Slider(fmt.Sprint(param.Name, " ", i), p.row(20), p.hsv[i], track); moved {
			p.hsv[i] = at
			c := fromHSV(p.hsv)
			c[3] = rgba[3]
			copy(rgba, c[:])
			p.set(param, strconv.Quote(hex(rgba)), rgba...)
		}
	}
	p.y += 3
}

func fromHSV(hsv [3]float64) (c ui.Color) {
	for i, phase := range []float64{5, 3, 1} {
		k := math.Mod(phase+6*hsv[0], 6)
		c[i] = hsv[2] * (1 - hsv[1]*max(0, min(k, 4-k, 1)))
	}
	c[3] = 1
	return c
}

func toHSV(c []float64) [3]float64 {
	high := slices.Max(c[:3])
	spread, i := high-slices.Min(c[:3]), slices.Index(c, high)
	if !(spread > 0) {
		return [3]float64{0, 0, high}
	}
	return [3]float64{math.Mod(6+2*float64(i)+(c[(i+1)%3]-c[(i+2)%3])/spread, 6) / 6, spread / high, high}
}
