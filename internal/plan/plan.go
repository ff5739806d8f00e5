// Package plan turns a checked scene into the plan that package compute runs. It knows no GPU.
//
// Whatever Tandem computes for itself (sorts, probes, colour ranges, layers that kernels draw, the
// blow-up watch) becomes private buffers and launches of the kernels in kernels/engine. So one
// executor runs everything, and all memory can be counted before any is allocated.
package plan

import (
	"slices"

	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// Plan is a scene with all the work that it needs. It does not change after New, so any thread may
// read it. What changes during a run is in a formula.Vars.
//
// Its buffers, passes, migrations, layers and windows hide the scene's fields of the same names, which hold
// only what the file declares.
type Plan struct {
	*scene.Scene

	// Buffers are the scene's buffers and images, its grids, and the private ones.
	Buffers []*scene.Buffer

	Init, Prepare, Step, Derive []*Pass

	// Stencils are those of all stages.
	Stencils []*Stencil

	Migrations []Migration

	Layers  []*Layer
	Posts   []*Post   // These are the layers of type post.
	Windows []*Window // There is at least one.

	// Traces are recorded after the steps, for the layers' plots over time.
	Traces []*Trace

	// Watches look for a blow-up, and write what they find to Alarms. Without any, Alarms is nil.
	Watches []Watch
	Alarms  *scene.Buffer

	// Flags has a word for each of Failures, which its kernel sets. Without any, it is nil.
	Failures []Failure
	Flags    *scene.Buffer

	// GroupLimit is the most work-items that a group may have.
	GroupLimit int

	options    Options
	texelLimit int

	purposes  map[*scene.Buffer]string
	users     map[*scene.Buffer][]*Layer // These are the private buffers that only layers need.
	summaries map[*scene.Probe]*scene.Buffer
}

// Options say how a scene is read and planned.
type Options struct {
	scene.Options

	// Layers are the types of layer that a scene may use.
	Layers LayerTypes
	// Blind says that nothing will be drawn. Layers are then checked, but add no work.
	Blind bool
	// Checkpoints says that the state will be saved, so even a blind run records the past that layers show.
	Checkpoints bool
	// BufferTexels is the OpenGL driver's limit on a buffer texture, or 0 if that is not known.
	BufferTexels int
	// NVIDIA says that the device is one of that maker's GPUs.
	NVIDIA bool
	// Hopper says that it is of the H100's generation, whose memory is fast beside its atomics.
	Hopper bool
	// LLVMPipe says that it is Mesa's CPU device, which fills its vectors with work-items and splits a kernel's own.
	LLVMPipe bool
	// FusingRoom is the most memory that a scene may take with the copies that fused steps need. With 0,
	// steps are fused only where the scene says how many.
	FusingRoom int64
}

// planner holds what is needed only while a plan is made.
type planner struct {
	plan    *Plan
	options Options
	reader  scene.Reader

	// start are the variables as they are when a run starts.
	start formula.Vars
	// purpose names the part of the scene that is being planned, for Plan.Purpose.
	purpose string
	// shownFields has, for a field of structs, the copy that layers and probes read.
	shownFields map[*scene.Buffer]*scene.Buffer
	// views counts the views that have been planned.
	views int
}

// Load reads, checks and plans a scene. Beside errors it still gives a plan of the parts that are
// sound, unless the file is not TOML at all, so that the kernels can be checked at the same time.
func Load(file scene.File, options Options) (*Plan, error) {
	s, err := scene.Load(file, options.Options)
	if s == nil {
		return nil, err
	}
	return New(s, options)
}

// New plans a scene, which then belongs to the plan and must not be planned again.
// The error holds the scene's own errors together with those of its layers.
func New(s *scene.Scene, options Options) (*Plan, error) {
	plan := newPlan(s, options)
	p := &planner{plan: plan, options: options, reader: s.Reader(), start: s.NewVars(), shownFields: map[*scene.Buffer]*scene.Buffer{}}
	for _, b := range s.Buffers {
		p.addBuffer(b)
	}
	plan.Init = p.planPasses(s.Init)
	plan.Prepare = p.planPasses(s.Prepare)
	plan.Step = p.planPasses(s.Step)
	plan.Derive = p.planPasses(s.Derive)

	// Private derive passes come after the scene's own, since they may read what those write.
	p.planWatches()
	p.planProbes()
	p.planLayers()
	p.planWindows()
	p.checkPosts()
	p.planChains()
	p.planMigrations()
	return plan, p.reader.Err()
}

func newPlan(s *scene.Scene, options Options) *Plan {
	return &Plan{
		Scene:      s,
		GroupLimit: options.GroupLimit(),
		options:    options,
		texelLimit: options.TexelLimit(),
		purposes:   map[*scene.Buffer]string{},
		users:      map[*scene.Buffer][]*Layer{},
		summaries:  map[*scene.Probe]*scene.Buffer{},
	}
}

// Drawn reports, for each buffer by index, whether OpenGL reads or fills it, or may do so after a swap.
func (p *Plan) Drawn() []bool {
	drawn := make([]bool, len(p.Buffers))
	layers := slices.Clone(p.Layers)
	for _, window := range p.Windows {
		for _, view := range window.Views {
			layers = append(layers, view.Work...)
		}
	}
	for _, layer := range layers {
		for _, b := range slices.Concat(layer.Draws, layer.Late) {
			drawn[b.Index] = true
		}
	}
	for _, post := range p.Posts {
		for _, b := range append(post.Filled(), post.Picture) {
			drawn[b.Index] = true
		}
	}
	p.AddSwapped(drawn)
	return drawn
}

// AddSwapped takes a set of buffers by index, and adds those that swaps may put in their places.
func (p *Plan) AddSwapped(set []bool) {
	swaps := swapsIn(slices.Concat(p.Init, p.Prepare, p.Step, p.Derive))
	for _, b := range p.Buffers {
		if b.PartnerOf != nil {
			swaps = append(swaps, Swap{b, b.PartnerOf})
		}
	}
	for grew := true; grew; {
		grew = false
		for _, swap := range swaps {
			a, b := swap[0].Index, swap[1].Index
			if set[a] != set[b] {
				set[a], set[b] = true, true
				grew = true
			}
		}
	}
}

func swapsIn(passes []*Pass) []Swap {
	var swaps []Swap
	for _, pass := range passes {
		switch action := pass.Action.(type) {
		case Swap:
			swaps = append(swaps, action)
		case Group:
			swaps = append(swaps, swapsIn(action)...)
		}
	}
	return swaps
}
