package panel

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"tandem/internal/scene"
	"tandem/internal/scene/edits"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
	"tandem/internal/ui"
	"tandem/internal/ui/ticks"
)

// isListed leaves out a reserved param that the scene does not mention, which has no source.
func isListed(param *scene.Param) bool { return !param.Hidden && param.Source != "" }

func (p *Panel) params(page *ui.Rect) {
	s := p.model.Scene
	var names []string
	for _, preset := range s.Presets {
		names = append(names, preset.Name)
	}
	if i := p.chips(page, names, p.presetInEffect); i >= 0 {
		p.edit(s.Presets[i].Edits...)
	}
	for _, param := range slices.SortedStableFunc(slices.Values(s.Params), func(a, b *scene.Param) int { return sortKey(s.Scene, a) - sortKey(s.Scene, b) }) {
		if !isListed(param) {
			continue
		}
		top := *page
		values := slices.Clone(param.Slots(p.model.Vars))
		if newer := p.pending[param.Name]; len(newer) == len(values) {
			copy(values, newer)
		}
		switch param.Form {
		case scene.Truth:
			if p.Checkbox(param.Name, page.CutTop(rowHeight), param.Name, values[0] != 0) {
				p.set(param, strconv.FormatBool(values[0] == 0), 1-values[0])
			}
		case scene.Colour:
			if text, changed := p.colorField(page, param.Name, p.paramLabel(page, param, 124), values, false); changed {
				p.set(param, text, values...)
			}
		default:
			p.numberParam(page, param, values)
		}
		if p.Tip == "" {
			p.Help(top.CutTop(page.Y-top.Y), param.Help)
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
	p.edit(tomldoc.Edit{Path: param.Path, Value: source})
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
// A param that differs from the scene's file gets a button that restores it.
func (p *Panel) paramLabel(page *ui.Rect, param *scene.Param, width float64) ui.Rect {
	r := page.CutTop(rowHeight-2).Inset(0, 2)
	value := r.CutRight(min(width, 0.62*r.W))
	r.CutRight(4)
	if stated := p.model.Stated.At(param.Path); stated != nil && stated.Source() != param.Source {
		if p.IconButton("Restore "+param.Name, r.CutRight(24), ui.UndoIcon, "Restore "+strings.Trim(stated.Source(), `"`), ui.Plain) {
			p.set(param, stated.Inline())
		}
	}
	p.Label(r, param.Name, 0, ui.TextColor)
	if used := p.Width(param.Name, ui.FontSize) + 7; used < r.W-16 {
		p.Text(p.Fit(param.Unit, ui.SmallSize, r.W-used), ui.SmallSize, r.X+used, r.Middle()+1, 0, ui.DimTextColor)
	}
	return value
}

// numberParam lays out a text field and, if the param has a range, a slider for each component.
func (p *Panel) numberParam(page *ui.Rect, param *scene.Param, values []float64) {
	width := 84.0
	if len(values) > 1 {
		width = 140
	}
	shown, derived := p.shown(param, values), param.Form == scene.Expression
	field := p.paramLabel(page, param, max(width, math.Ceil(p.Width(shown, ui.FontSize))+14))
	typed := p.Field(param.Name, field, ui.Value{Shown: shown, Exact: strings.Trim(param.Source, `"`), Dim: derived})
	if source := edits.Typed(typed.Text); typed.Changed && source != "" {
		p.set(param, source)
	}
	p.derivation(page, param)
	if param.Min == nil || param.Max == nil || derived {
		return
	}
	for i := range values {
		name := param.Name + " slider"
		if len(values) > 1 {
			name = fmt.Sprint(name, " ", i+1)
		}
		track, whole := p.trackOf(param, i), p.model.Whole[param.Name]
		was := track.placeOf(values[i])
		at, moved := p.Slider(name, page.CutTop(18), was, nil)
		if !moved || track.high == track.low {
			continue
		}
		v := track.valueAt(at, whole)
		if whole && v == values[i] && !p.Holding() { // A key must move it, however few its values are.
			v = max(track.low, min(v+math.Copysign(1, at-was), track.high))
		}
		if v == values[i] {
			continue
		}
		values[i] = v
		if whole {
			p.set(param, edits.Integers(values...), values...)
		} else {
			p.set(param, edits.Floats(15, values...), values...)
		}
	}
	page.CutTop(4)
}

// derivation writes the formula that a param follows, or the one that a typed value has taken the place of.
func (p *Panel) derivation(page *ui.Rect, param *scene.Param) {
	text, ink := "= "+strings.Trim(param.Source, `"`), ui.DimTextColor
	if param.Form != scene.Expression {
		stated, isFormula := p.model.Stated.At(param.Path).AsText()
		if !isFormula || formula.Names(stated) == nil {
			return
		}
		text, ink = "set by hand, in place of "+stated, ui.MarkColor
	}
	r := page.CutTop(16)
	p.Readout(param.Name+" formula", r, text)
	p.Text(p.Fit(text, ui.SmallSize, r.W), ui.SmallSize, r.X+r.W, r.Y+6, 1, ink)
	p.Help(r, text)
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
