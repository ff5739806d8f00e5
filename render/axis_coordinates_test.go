package render

import (
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/camera"
	"tandem/internal/scene/formula"
	"tandem/internal/ui/glyphs"
)

// arranged returns the axes of a fitted view of a box, which has a colour bar.
func arranged(fonts *glyphs.Shaper, data camera.Box, picture mgl64.Vec2, names [3]string) *arrangement {
	axes := &axisLabels{box: &boundingBox{}, names: names, textSize: 14, ticks: true}
	view := camera.New(&plan.View{Layers: []*plan.Layer{{Extent: plan.Extent{Deep: data.High[2] > data.Low[2]}}}})
	view.Fit(data)
	vars := formula.Vars{scene.StepSlot: 0}
	l := newLayout(fonts, []part{{drawing: axes}, {drawing: &colorbar{label: "p", textSize: 14}}}, vars, picture, camera.Margins{})
	l.makeRoom(view, vars)
	pose := view.Pose(vars, picture)
	return axes.arrange(l, pose, vars, projection(pose, l.picture), nil)
}

func TestAMapHasPlainCoordinatesThatStandApart(t *testing.T) {
	fonts := glyphs.NewShaper()
	for _, height := range []float64{0, 400} {
		for _, picture := range []mgl64.Vec2{{400, 300}, {560, 400}, {800, 560}, {600, 900}, {1920, 1080}} {
			data := camera.Box{Low: mgl64.Vec3{500000, 5648000, 0}, High: mgl64.Vec3{504000, 5651000, height}}
			g := arranged(fonts, data, picture, [3]string{"Easting (m)", "Northing (m)", "z"})
			x, y := g.edges[0], g.edges[1]
			if x.note+y.note != "" || len(x.labels) < 2 || len(y.labels) < 2 {
				t.Errorf("at %v the labels are %v", picture, g.labels)
			}
			for _, a := range x.labels {
				for _, b := range y.labels {
					if a.rect.grown(0.8*g.size, 0.4*g.size).overlaps(b.rect) {
						t.Errorf("at %v, %v almost touches %v", picture, a, b)
					}
				}
			}
		}
	}
}

func TestANameThatMovesKeepsAwayFromTicks(t *testing.T) {
	data := camera.Box{Low: mgl64.Vec3{-2000, -1500, -200}, High: mgl64.Vec3{2000, 1500, 200}}
	g := arranged(glyphs.NewShaper(), data, mgl64.Vec2{560, 400}, [3]string{"x", "t_y − 5650000", "z"})
	for _, name := range g.labels {
		for _, tick := range g.edges[1].labels {
			if strings.HasPrefix(name.Lines[0], "t_y") && name.rect.grown(0.6*g.size, 0.6*g.size).overlaps(tick.rect) {
				t.Errorf("%v is against %v", name, tick)
			}
		}
	}
}

func TestANoteKeepsOffThePicturesEdge(t *testing.T) {
	g := &arrangement{layout: &layout{fonts: glyphs.NewShaper(), barsLeft: 400}, size: 14, bounds: rect{high: mgl64.Vec2{400, 300}}}
	g.layout.picture = g.bounds
	for y := 45.0; y < 80; y++ {
		g.labels, g.taken = nil, nil
		g.placeName(&edge{note: "×10²⁰", outward: mgl64.Vec2{0, -1}, pointAt: func(float64) mgl64.Vec2 { return mgl64.Vec2{200, y} }}, "x")
		if bottom := g.labels[0].rect.low[1]; bottom < g.size/2 {
			t.Errorf("under an axis at %v, the note is at %v", y, bottom)
		}
	}
}
