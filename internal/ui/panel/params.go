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
	"tandem/internal/ui/ticks"
)

func (p *Panel) params() {
	s := p.model.Scene
	var names []string
	for _, preset := range s.Presets {
		names = append(names, preset.Name)
	}
	if i := p.chips("preset ", names, p.presetInEffect); i >= 0 {
		p.request(Edits(s.Presets[i].Edits))
	}
	for _, param := range slices.SortedStableFunc(slices.Values(s.Params), func(a, b *scene.Param) int { return sortKey(s.Scene, a) - sortKey(s.Scene, b) }) {
		if param.Hidden || param.Source == "" { // A reserved param has no source unless the scene mentions it.
			continue
		}
		top := p.y
		values := slices.Clone(param.Slots(p.model.Vars))
		if newer := p.pending[param.Name]; len(newer) == len(values) {
			copy(values, newer)
		}
		switch param.Form {
		case scene.Truth:
			if p.Checkbox(param.Name, p.nextRow(26), param.Name, values[0] != 0) {
				p.set(param, strconv.FormatBool(values[0] == 0), 1-values[0])
			}
		case scene.Colour:
			p.colorParam(param, values)
		default:
			p.numberParam(param, values)
		}
		if p.Over(ui.Rect{Y: top, W: Width, H: p.y - top}) {
			p.Tip = param.Help
		}
	}
}

// sortKey puts the scene's own params, in the file's order, before the reserved ones such as dt.
func sortKey(s *scene.Scene, p *scene.Param) int {
	if p.Path[0] != "params" {
		return 1<<30 + p.Pos.Line
	}
	return s.Order(p.Name)
}

// presetInEffect reports whether the params have all the values that a preset gives them.
func (p *Panel) presetInEffect(preset int) bool {
	for _, edit := range p.model.Scene.Presets[preset].Edits {
		matches := func(param *scene.Param) bool {
			return slices.Equal(param.Path, edit.Path) && param.Source == edit.Value
		}
		if !slices.ContainsFunc(p.model.Scene.Params, matches) {
			return false
		}
	}
	return true
}

// set requests that a param get a TOML value. Until the model has it, the panel shows values, if any.
func (p *Panel) set(param *scene.Param, source string, values ...float64) {
	p.pending[param.Name] = values
	p.request(Edits{{Path: param.Path, Value: source}})
}

// typedSource turns what the user typed into TOML, as --set does.
func typedSource(text string) string {
	return tomldoc.ParseValue("", "", strings.TrimSpace(text), new(fault.List)).Source()
}

// List writes one number, or a list of several, as TOML. If whole is set they are integers, and
// otherwise floats with so many significant digits.
func List(values []float64, digits int, whole bool) string {
	words := make([]string, len(values))
	for i, v := range values {
		if whole {
			words[i] = strconv.FormatFloat(v, 'f', 0, 64)
			continue
		}
		words[i] = strconv.FormatFloat(ticks.Round(v, digits)+0, 'g', -1, 64)
		if !strings.ContainsAny(words[i], ".e") {
			words[i] += ".0"
		}
	}
	if len(words) == 1 {
		return words[0]
	}
	return "[" + strings.Join(words, ", ") + "]"
}

// shortNumber prints a number with so many significant digits, or all those of a whole number that is not long.
func shortNumber(v float64, digits int) string {
	if v == math.Trunc(v) && math.Abs(v) < math.Pow10(max(9, digits)) {
		return fmt.Sprintf("%.0f", v)
	}
	return fmt.Sprintf("%.*g", digits, v)
}

// shown prints a param's values for its field, with the digits that its slider can change.
func (p *Panel) shown(param *scene.Param, values []float64) string {
	words := make([]string, len(values))
	for i, v := range values {
		digits := ticks.SettingDigits(v, 4)
		if param.Min != nil && param.Max != nil {
			track := p.trackOf(param, i)
			digits = max(digits, ticks.Digits(v, v+(track.high-track.low), 0.003, 4))
		}
		words[i] = shortNumber(v, digits)
	}
	return strings.Join(words, ", ")
}

// paramLabel takes a row for a param's name and unit, and returns the room of that width for its value.
func (p *Panel) paramLabel(param *scene.Param, width float64) ui.Rect {
	r := p.nextRow(26)
	value := r.Right(width).Inset(0, 2)
	r.W -= width + 6
	p.Label(r, param.Name, 0, ui.TextColor)
	if used := p.Width(param.Name, ui.FontSize) + 7; used < r.W-16 {
		p.Text(p.Fit(param.Unit, 11, r.W-used), 11, r.X+used, r.Middle()+1, 0, ui.DimTextColor)
	}
	return value
}

// numberParam lays out a text field and, if the param has a range, a slider for each component.
func (p *Panel) numberParam(param *scene.Param, values []float64) {
	width := 84.0
	if len(values) > 1 {
		width = 140
	}
	shown := p.shown(param, values)
	const widest = 170 // A field grows for a long number, up to this.
	field := p.paramLabel(param, max(width, min(widest, math.Ceil(p.Width(shown, ui.FontSize))+12)))
	if text, done := p.Field(param.Name, field, shown, strings.Trim(param.Source, `"`)); done {
		p.set(param, typedSource(text))
	}
	if param.Min == nil || param.Max == nil || param.Form == scene.Expression {
		return
	}
	for i := range values {
		track := p.trackOf(param, i)
		at, moved := p.Slider(fmt.Sprint(param.Name, " ", i), p.nextRow(18), track.placeOf(values[i]), nil)
		if !moved || track.high == track.low {
			continue
		}
		whole := p.model.Whole[param.Name]
		if v := track.valueAt(at, whole); v != values[i] {
			values[i] = v
			p.set(param, List(values, 15, whole), values...)
		}
	}
	p.y += 3
}

// sliderRange converts between a param's values and places on its slider, which run from 0 to 1.
type sliderRange struct {
	low, high float64
	log       bool
}

// trackOf returns the range of the slider for a component of a param that has a least and a greatest value.
func (p *Panel) trackOf(param *scene.Param, component int) sliderRange {
	vars := p.model.Vars
	track := sliderRange{low: param.Min.At(vars, component%param.Min.Width()), high: param.Max.At(vars, component%param.Max.Width())}
	track.log = param.Log && track.low > 0 && track.high > 0
	return track
}

func (s sliderRange) placeOf(v float64) float64 {
	if s.log {
		return (math.Log(v) - math.Log(s.low)) / (math.Log(s.high) - math.Log(s.low))
	}
	return (v - s.low) / (s.high - s.low)
}

// valueAt keeps no more digits than a pixel of the slider is worth, so that a saved value is tidy.
func (s sliderRange) valueAt(place float64, whole bool) float64 {
	v := s.low + place*(s.high-s.low)
	perPixel := math.Abs(s.high-s.low) / 300
	if s.log {
		v = math.Exp(math.Log(s.low) + place*(math.Log(s.high)-math.Log(s.low)))
		perPixel = min(v/100, perPixel)
	}
	step := math.Pow(10, math.Floor(math.Log10(perPixel)))
	if whole {
		step = max(step, 1)
	}
	rounded := math.Round(v/step) * step
	return max(min(s.low, s.high), min(max(s.low, s.high), rounded))
}

// hex prints a colour as #rrggbb, or as #rrggbbaa if it is translucent.
func hex(rgba []float64) string {
	text := "#"
	for i, v := range rgba {
		if i < 3 || v < 1 {
			text += fmt.Sprintf("%02x", int(max(0, min(v, 1))*255+0.5))
		}
	}
	return text
}

// colorParam lays out a text field and a swatch, which opens sliders for hue, saturation and value.
func (p *Panel) colorParam(param *scene.Param, rgba []float64) {
	r := p.paramLabel(param, 120)
	if text, done := p.Field(param.Name, r.Right(84), hex(rgba), hex(rgba)); done {
		p.set(param, strconv.Quote("#"+strings.TrimLeft(text, "# ")))
	}
	r.W = 30
	p.Fill(r, 4, ui.Color{rgba[0], rgba[1], rgba[2], 1})
	if p.Clicked(param.Name+" swatch", r) {
		if p.picking == param.Name {
			p.picking = ""
		} else {
			p.picking = param.Name
			p.hsv = toHSV(rgba)
		}
	}
	if p.picking == param.Name {
		p.hsvSliders(param, rgba)
	}
}

func (p *Panel) hsvSliders(param *scene.Param, rgba []float64) {
	// The sliders follow the colour only if something else has changed it. So a grey keeps its hue.
	if own := fromHSV(p.hsv); hex(own[:3]) != hex(rgba[:3]) {
		p.hsv = toHSV(rgba)
	}
	for i := range p.hsv {
		track := make([]ui.Color, 7)
		for k := range track {
			shade := p.hsv
			shade[i] = float64(k) / 6
			if i == 0 { // The hue's track shows pure colours.
				shade[1], shade[2] = 1, 1
			}
			track[k] = fromHSV(shade)
		}
		if at, moved := p.Slider(fmt.Sprint(param.Name, " ", i), p.nextRow(20), p.hsv[i], track); moved {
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
	chroma := high - slices.Min(c[:3])
	if !(chroma > 0) {
		return [3]float64{0, 0, high}
	}
	i := slices.Index(c, high) // The hue lies within a sixth of a turn of the strongest channel's.
	hue := math.Mod(6+2*float64(i)+(c[(i+1)%3]-c[(i+2)%3])/chroma, 6) / 6
	return [3]float64{hue, chroma / high, high}
}
