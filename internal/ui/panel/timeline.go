package panel

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"tandem/internal/run"
	"tandem/internal/scene"
	"tandem/internal/ui"
)

// bottomBar has the buttons that play the run under the panel, and its timeline under the picture.
func (p *Panel) bottomBar(r ui.Rect, panelWidth float64) {
	p.Solid(r)
	p.Fill(r, 0, ui.BackgroundColor)
	p.Fill(r.CutTop(1), 0, ui.RuleColor)
	r = r.Centred(r.W-12, iconSide)
	left := r.CutLeft(panelWidth - 6)
	p.transport(&left)
	left.CutRight(margin - 6)
	p.speed(left.CutRight(min(left.W, 72)).Inset(0, 2))
	if m := p.model; !m.Paused && m.Rate > 0 && left.W > 64 {
		p.Text(fmt.Sprintf("%.0f fps", m.Rate), ui.SmallSize, left.X+left.W-8, left.Middle(), 1, ui.DimTextColor)
	}
	r.CutRight(4)
	p.clock(&r)
	p.timeline(r.Inset(10, 0))
}

func (p *Panel) transport(r *ui.Rect) {
	m := p.model
	if p.IconButton("Restart", r.CutLeft(iconSide), ui.RestartIcon, "Start again from step 0 (R)", ui.Plain) {
		p.request(run.Reset{})
	}
	if p.IconButton("Step back", r.CutLeft(iconSide), ui.BackIcon, "One step back (Left)", ui.StyleIf(m.Goal <= m.First, ui.Disabled)) {
		p.request(run.Nudge{Steps: -1})
	}
	icon, tip := ui.PauseIcon, "Pause (Space)"
	if m.Paused {
		icon, tip = ui.PlayIcon, "Play on from here (Space)"
	}
	if p.IconButton("Play", r.CutLeft(iconSide+6), icon, tip, ui.StyleIf(m.Paused, ui.Primary)) {
		p.request(TogglePlay)
	}
	if p.IconButton("Step", r.CutLeft(iconSide), ui.ForwardIcon, "One step on (Right)", ui.Plain) {
		p.request(run.Nudge{Steps: 1})
	}
}

// speed is a factor on the steps of a frame, which is a power of two.
func (p *Panel) speed(r ui.Rect) {
	const doublings = 4 // It goes this far each way from 1.
	name := func(factor float64) string {
		if factor < 1 {
			return fmt.Sprintf("1/%.0f×", 1/factor)
		}
		return fmt.Sprintf("%.0f×", factor)
	}
	chosen := p.Choice("Speed", r, ui.Value{Shown: name(p.model.Speed)}, func() (items []ui.Item) {
		for i := doublings; i >= -doublings; i-- {
			items = append(items, ui.Item{Name: name(math.Exp2(float64(i)))})
		}
		return items
	})
	p.Help(r, "Speed: a factor on the steps of each frame")
	if chosen >= 0 {
		p.request(run.SetSpeed{Factor: math.Exp2(float64(doublings - chosen))})
	}
}

// clock has the step, which can be typed, and the time if there is room.
func (p *Panel) clock(r *ui.Rect) {
	m := p.model
	if r.W > 420 {
		p.Number(r.CutRight(92).Less([4]float64{10}), fmt.Sprintf("t = %.5g", m.Vars[scene.TimeSlot]), 0, ui.DimTextColor)
	}
	step := strconv.Itoa(m.Goal)
	field := r.CutRight(68).Inset(0, 2)
	typed := p.Field("Step number", field, ui.Value{Shown: step, Exact: step})
	p.Help(field, "The step. Type another to go there")
	if r.W > 260 {
		p.Label(r.CutRight(36), "step", 0, ui.DimTextColor)
	}
	switch to, err := strconv.Atoi(strings.TrimSpace(typed.Text)); {
	case !typed.Changed:
	case err != nil:
		p.request(run.Warning(fmt.Sprintf("%q is no step\n  Give a whole number.", typed.Text)))
	default:
		p.goTo(to)
	}
}

// goTo seeks a step, and plays on to it if it lies past the history.
func (p *Panel) goTo(step int) {
	p.request(run.Seek{Step: step})
	if step < p.model.First && p.model.First > 0 {
		p.request(run.Warning(p.tooEarly()))
	}
	if step > p.model.Last {
		p.request(run.Play{Until: step})
	}
}

// tooEarly is the message for a step that the run cannot go back to.
func (p *Panel) tooEarly() string {
	return fmt.Sprintf("the history begins at step %d\n  R starts again from step 0, without anything that was painted.", p.model.First)
}

// timeline shows the history with its marks, and the camera's keyframes.
func (p *Panel) timeline(r ui.Rect) {
	m := p.model
	span := float64(max(m.Last-m.First, 1))
	xOf := func(step int) float64 { return r.X + r.W*max(0, min(float64(step-m.First)/span, 1)) }
	drag := p.Dragged("Timeline", r.Inset(-8, 0), fmt.Sprint(m.First, " to ", m.Last))
	under := m.First + int(math.Round(span*max(0, min((p.X-r.X)/r.W, 1))))
	if drag.Moved {
		p.request(run.Seek{Step: under})
	}
	p.Help(r, fmt.Sprint("Go to step ", min(under, m.Last)))

	bar := ui.Rect{X: r.X, Y: r.Middle() - 1.5, W: r.W, H: 3}
	p.Fill(bar, 1.5, ui.OutlineColor)
	bar.W = xOf(m.Step) - r.X
	p.Fill(bar, 1.5, ui.AccentColor)
	p.marks(r, xOf)
	for _, k := range p.view().View.Camera.Keyframes {
		if x, y := xOf(k.Step), r.Middle(); k.Step >= m.First && k.Step <= m.Last {
			p.Triangle([3]ui.Point{{x, y + 5}, {x + 4, y + 11}, {x - 4, y + 11}}, ui.TextColor)
		}
	}
	p.Knob(ui.Point{xOf(m.Goal), r.Middle()}, drag.Held || p.Over(r), ui.TextColor)
}

// marks are tall for an edit, and low for paint. Many may fall on one pixel, which is drawn once.
func (p *Panel) marks(r ui.Rect, xOf func(step int) float64) {
	var last [2]float64
	count := 0
	for _, mark := range p.model.Marks {
		kind, height := 0, 9.0
		if mark.Stroke != 0 {
			kind, height = 1, 4
		}
		x := math.Round(xOf(mark.Step))
		if x == last[kind] || mark.Step < p.model.First {
			continue
		}
		last[kind] = x
		count++
		p.Fill(ui.Rect{X: x - 1, Y: r.Middle() - 4 - height, W: 2, H: height}, 0, ui.MarkColor)
	}
	p.Readout("Marks", r, strconv.Itoa(count))
}
