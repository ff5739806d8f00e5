package panel

import (
	"cmp"
	"slices"

	"tandem/internal/plan"
	"tandem/internal/scene/edits"
	"tandem/internal/scene/schema"
	"tandem/internal/ui"
)

// layersState is what the Layers tab remembers.
type layersState struct {
	chosen int // This is an index into the window's layers.
	count  int // The window had this many. When it gains one, that is chosen.
	typing map[string]bool
	// held is the point of a volume's opacity that is being dragged.
	held int
	// sliceAt is where the slice lay when its drag began.
	sliceAt float64
}

// chosenLayer is nil in a window without layers.
func (p *Panel) chosenLayer() *plan.Layer {
	listed, s := p.model.Window.Listed, &p.layers
	if len(listed) == s.count+1 && s.count > 0 {
		s.chosen = slices.Index(listed, slices.MaxFunc(listed, func(a, b *plan.Layer) int {
			return slices.Index(p.model.Scene.Layers, a) - slices.Index(p.model.Scene.Layers, b)
		}))
	}
	s.count = len(listed)
	if len(listed) == 0 {
		return nil
	}
	s.chosen = min(s.chosen, len(listed)-1)
	return listed[s.chosen]
}

func (p *Panel) layersTab(page *ui.Rect) {
	chosen := p.chosenLayer()
	for i, layer := range p.model.Window.Listed {
		p.layerRow(page.CutTop(28).Inset(-6, 1), i, layer, layer == chosen)
	}
	page.CutTop(6)
	r := page.CutTop(26)
	p.addLayer(r.Column(0, 2))
	if !p.Remote && p.Button("Add data", r.Column(1, 2), "Add data…", ui.Plain) {
		p.AskAddData()
	}
	if chosen != nil {
		p.subheading(page, chosen.Type)
		p.inspect(page, chosen)
	}
}

func (p *Panel) layerRow(r ui.Rect, index int, layer *plan.Layer, isChosen bool) {
	s, name := p.model.Scene, cmp.Or(layer.Name, layer.Type)
	if isChosen {
		p.Fill(r, 5, ui.HoverColor)
	}
	icon, ink, visible := ui.EyeIcon, ui.TextColor, "false"
	if layer.Hidden {
		icon, ink, visible = ui.ClosedEyeIcon, ui.DimTextColor, "" // Without the key, a layer is visible.
	}
	if p.IconButton("Show "+name, r.CutLeft(28), icon, "Show or hide", ui.Plain) {
		p.edit(edits.Set(edits.LayerPath(s, layer), "visible", visible))
	}
	if isChosen {
		if p.IconButton("Remove layer", r.CutRight(26), ui.CloseIcon, "Remove", ui.Plain) {
			p.edit(edits.RemoveLayer(s, layer)...)
		}
		p.moveButtons(&r, layer)
	}
	if p.Clicked(name+" layer", r, map[bool]string{true: "chosen"}[isChosen]) {
		p.layers.chosen = index
	}
	r = r.Inset(4, 0)
	p.Label(r, name, 0, ink)
	if r.CutLeft(p.Width(name, ui.FontSize) + 8); name != layer.Type && r.W > p.Width(layer.Type, ui.SmallSize) {
		p.Text(layer.Type, ui.SmallSize, r.X, r.Middle()+1, 0, ui.DimTextColor)
	}
}

// viewOf is the active view if that lists a layer, and else the first that does.
func (p *Panel) viewOf(layer *plan.Layer) View {
	lists := func(v View) bool { return slices.Contains(v.View.Listed, layer) }
	if lists(p.view()) {
		return p.view()
	}
	return p.model.Views[max(0, slices.IndexFunc(p.model.Views, lists))]
}

func (p *Panel) moveButtons(r *ui.Rect, layer *plan.Layer) {
	s, view := p.model.Scene, p.viewOf(layer).View
	i := slices.Index(view.Listed, layer)
	// The layers of the model must be those that an edit will meet.
	style := func(possible bool) ui.Style { return ui.StyleIf(!possible || !p.model.Settled, ui.Disabled) }
	if p.IconButton("Move down", r.CutRight(26), ui.DownIcon, "Draw it later", style(i < len(view.Listed)-1)) {
		p.edit(edits.RaiseLayer(s, view, view.Listed[i+1])...)
		p.layers.chosen++
	}
	if p.IconButton("Move up", r.CutRight(26), ui.UpIcon, "Draw it earlier", style(i > 0)) {
		p.edit(edits.RaiseLayer(s, view, layer)...)
		p.layers.chosen--
	}
}

func (p *Panel) addLayer(r ui.Rect) {
	forms := schema.Layers()
	chosen := p.Choice("Add layer", r, ui.Value{Shown: "Add layer"}, func() (items []ui.Item) {
		for _, form := range forms {
			lack := edits.Lacks(p.model.Scene, form)
			items = append(items, ui.Item{Name: form.Name, Tip: cmp.Or(lack, form.Help), Disabled: lack != ""})
		}
		return items
	})
	if chosen >= 0 {
		p.request(AddLayer(forms[chosen]))
	}
}
