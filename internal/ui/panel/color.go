package panel

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"tandem/internal/scene/colormap"
	"tandem/internal/scene/edits"
	"tandem/internal/scene/tomldoc"
	"tandem/internal/ui"
)

// colorPicker is the colour whose sliders are shown, and where they stand.
type colorPicker struct {
	name string
	hsv  [3]float64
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

// parseHex is the inverse of hex.
func parseHex(text string) (rgba []float64, ok bool) {
	levels := [4]uint8{3: 255}
	count, _ := fmt.Sscanf(text, "#%2x%2x%2x%2x", &levels[0], &levels[1], &levels[2], &levels[3]) // The alpha may be missing.
	for _, level := range levels {
		rgba = append(rgba, float64(level)/255)
	}
	return rgba, count >= 3 && len(text) == 1+2*count
}

// colorField lays out a swatch and a text field in r. The swatch opens sliders for hue, saturation and value.
// It changes rgba, and gives the new colour as TOML. With isDefault, the field is dim.
func (p *Panel) colorField(page *ui.Rect, name string, r ui.Rect, rgba []float64, isDefault bool) (source string, changed bool) {
	swatch := r.CutLeft(30)
	r.CutLeft(6)
	p.Box(swatch, ui.Color{rgba[0], rgba[1], rgba[2], 1}, ui.OutlineColor)
	if p.Clicked(name+" swatch", swatch, "") {
		if p.colors.name == name {
			p.colors.name = ""
		} else {
			p.colors = colorPicker{name, toHSV(rgba)}
		}
	}
	value := ui.Value{Shown: hex(rgba), Exact: hex(rgba), Dim: isDefault}
	if isDefault {
		value.Shown = "default"
	}
	if typed := p.Field(name, r, value); typed.Changed {
		text := "#" + strings.TrimLeft(strings.TrimSpace(typed.Text), "#")
		if exact, isHex := parseHex(text); isHex {
			copy(rgba, exact)
			return tomldoc.Quote(text), true
		}
		return edits.Typed(typed.Text), true
	}
	if p.colors.name == name && p.hsvSliders(page, name, rgba) {
		return tomldoc.Quote(hex(rgba)), true
	}
	return "", false
}

func (p *Panel) hsvSliders(page *ui.Rect, name string, rgba []float64) (changed bool) {
	hsv := &p.colors.hsv
	// The sliders follow the colour only if something else has changed it. So a grey keeps its hue.
	if own := fromHSV(*hsv); hex(own[:3]) != hex(rgba[:3]) {
		*hsv = toHSV(rgba)
	}
	for i, part := range []string{" hue", " saturation", " value"} {
		track := make([]ui.Color, 7)
		for k := range track {
			shade := *hsv
			shade[i] = float64(k) / 6
			if i == 0 { // The hue's track shows pure colours.
				shade[1], shade[2] = 1, 1
			}
			track[k] = fromHSV(shade)
		}
		if at, moved := p.Slider(name+part, page.CutTop(22), hsv[i], track); moved {
			hsv[i] = at
			c := fromHSV(*hsv)
			copy(rgba, c[:3])
			changed = true
		}
	}
	page.CutTop(3)
	return changed
}

// mapColors are a few of a colour map's, for a gradient.
func mapColors(name string) (colors []ui.Color) {
	table, _ := colormap.Table(name) // The name is a plan's, or one of its own.
	for k := 0; k < len(table); k += 17 {
		colors = append(colors, ui.Color{float64(table[k][0]) / 255, float64(table[k][1]) / 255, float64(table[k][2]) / 255, 1})
	}
	return colors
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
