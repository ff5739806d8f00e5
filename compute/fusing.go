package compute

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tandem/compute/stencil"
	"tandem/internal/fault"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// chain is a plan.Chain that can run. Within a batch, each step of a member is only noted as a stage,
// with the variables of that moment. The stages are launched together when there are enough of them,
// when any other pass is to run, and when the batch ends. So nothing else ever sees that they have waited.
type chain struct {
	sim     *Simulation
	members []*stencilPass
	name    string
	written []*scene.Buffer

	// noted has the variables of the stages that wait. The first is always one of the first member.
	noted   []formula.Vars
	waiting int

	sweeps []*sweep
	// plainCost is that of one step without them, in the unit of their own.
	plainCost float64

	// joined is the chain's trial, if it has one. trial is the same until the sweeps are settled, and then nil.
	joined, trial *trial
	idle          bool // The last batch had no stages that the trial could use.

	rims []rim
}

// sweep takes several steps in one pass over memory.
type sweep struct {
	stencil.Tile
	launches []*launch
	cost     float64 // It takes so many seconds.

	stageOf []int // For each argument, this is the stage whose variables it takes.
}

// rim follows a field that is kept only near the faces. A sweep writes nothing else of its partner,
// so the rest of the two must be alike before they are swapped.
type rim struct {
	buffer *scene.Buffer
	alike  rimState // They were alike in this state.
}

// rimState changes with anything that could make a buffer and its partner differ outside the rim.
type rimState struct {
	stores [2]*store
	writes [2]uint64
	width  float64
}

// planChains joins the compiled stencils to their chains.
func (s *Simulation) planChains(errs *fault.List) {
	for _, first := range s.stencils {
		planned := first.Chain
		if planned == nil || planned.Members[0] != first.Stencil || s.options.CheckBounds {
			continue
		}
		var members []*stencilPass
		for _, member := range planned.Members {
			members = append(members, s.stencilFor(member))
		}
		if !slices.Contains(members, nil) { // A member is missing if its source is.
			errs.Add(s.addChain(planned, members))
		}
	}
}

func (s *Simulation) addChain(planned *plan.Chain, members []*stencilPass) error {
	c := &chain{sim: s, members: members, plainCost: 1}
	var names []string
	for _, m := range members {
		names = append(names, m.Name)
		for _, b := range m.Writes {
			c.addWritten(b)
		}
	}
	c.name = strings.Join(names, " + ")
	obstacle := c.obstacle()
	switch {
	case obstacle != "" && planned.Fuse == scene.Automatic:
		return nil
	case obstacle != "":
		return fault.Inputf(members[0].Pos, "the steps of %s cannot be fused, since %s", c.name, obstacle).Try("Change that, or leave out fuse.")
	}
	s.chains = append(s.chains, c)
	for _, m := range members {
		m.chain = c
	}
	for range scene.MostFused * len(members) {
		c.noted = append(c.noted, s.plan.NewVars())
	}
	tiles := stencil.Tiles(c.functions(), planned.Fuse, c.limits())
	if planned.Fuse == scene.Automatic {
		return c.joinTrial(tiles)
	}
	if tiles == nil {
		return fault.Machinef("%s has no room to fuse %s of %s", s.context.Device.Name, fault.Count(planned.Fuse, "step"), c.name).At(members[0].Pos).
			Try("Lower fuse, or leave it out for Tandem to choose.")
	}
	stated, err := c.newSweep(tiles[0])
	if err == nil {
		c.sweeps = []*sweep{stated}
	}
	return err
}

func (c *chain) addWritten(b *scene.Buffer) {
	if slices.Contains(c.written, b) {
		return
	}
	c.written = append(c.written, b)
	if b.Rim != nil {
		c.rims = append(c.rims, rim{buffer: b})
	}
}

// reorderingOption matches the compiler's options that let it round one expression in several ways.
var reorderingOption = regexp.MustCompile(`-cl-(fast-relaxed-math|unsafe-math-optimizations|mad-enable|finite-math-only|no-signed-zeros|opt-disable)`)

// obstacle says why fused steps would differ from single ones, or returns "".
func (c *chain) obstacle() string {
	home := c.members[0].home
	if option := reorderingOption.FindString(home.options); option != "" {
		return "the source is compiled with " + option
	}
	for _, m := range c.members {
		if m.home != home {
			return fmt.Sprintf("%s and %s are in different sources", c.members[0].Name, m.Name)
		}
		for _, input := range m.Inputs {
			if slices.Contains(c.written, input.Arg.Buffer) {
				return fmt.Sprintf("%s reads all of %s, which another of them writes", m.Name, input.Arg.Buffer.Name)
			}
		}
		for text := range home.declarations().Reached(m.Name) {
			if strings.Contains(text, " printf (") {
				return m.Name + " calls printf"
			}
		}
	}
	return ""
}

func (c *chain) functions() (all []*stencil.Function) {
	for _, m := range c.members {
		all = append(all, m.Function)
	}
	return all
}

func (c *chain) limits() stencil.Limits {
	device := c.sim.context.Device
	return stencil.Limits{Group: c.sim.plan.GroupLimit, LocalBytes: device.LocalMemory, Units: device.Units}
}

func (c *chain) newSweep(tile stencil.Tile) (*sweep, error) {
	w := &sweep{Tile: tile}
	wrapper, kernels, err := stencil.Tiled(c.functions(), tile)
	if err != nil {
		return nil, err
	}
	built, err := c.sim.buildWrapped(c.members[0].home, wrapper)
	if err != nil {
		return nil, err
	}
	for _, input := range kernels[0].Inputs {
		w.stageOf = append(w.stageOf, input.Stage)
	}
	for _, kernel := range kernels {
		l, err := c.sim.launchWritten(built, kernel, c.name, c.members[0].Pos)
		if err != nil {
			return nil, err
		}
		w.launches = append(w.launches, l)
	}
	return w, nil
}

// Batch runs work, which may take steps, set the mouse and Track, and nothing else. The steps of
// stencils may be fused in it. All of them have been queued when it returns, also after an error.
func (s *Simulation) Batch(work func() error) error {
	for _, c := range s.chains {
		c.idle = true
	}
	s.batching = true
	err := work()
	s.batching = false
	return cmp.Or(s.flush(), err)
}

// flush launches the stages that wait.
func (s *Simulation) flush() error {
	if s.waiting == nil {
		return nil
	}
	c := s.waiting
	s.waiting = nil
	err := c.launchWaiting()
	c.waiting = 0
	return err
}

// accepts reports whether a member's step is the next stage of the chain.
func (c *chain) accepts(p *stencilPass) bool {
	return c.sim.batching && (len(c.sweeps) > 0 || c.trial != nil) && c.members[c.waiting%len(c.members)] == p
}

// add notes a stage. It is on the path of every step, and must not allocate.
func (c *chain) add(p *stencilPass) error {
	s := c.sim
	if s.waiting != c {
		if err := s.flush(); err != nil {
			return err
		}
	}
	if err := p.plain.checkValues(); err != nil { // An error must come in the step that has it.
		return err
	}
	copy(c.noted[c.waiting], s.Vars)
	c.waiting++
	s.waiting = c
	if c.waiting < c.depth()*len(c.members) {
		return nil
	}
	return s.flush()
}

// depth is the number of steps that are worth waiting for.
func (c *chain) depth() int {
	if c.trial != nil {
		return scene.MostFused
	}
	if best := c.cheapest(scene.MostFused * len(c.members)); best != nil {
		return best.Steps
	}
	return 1
}

// FusedSteps is the most steps that any stencil takes in one sweep.
func (s *Simulation) FusedSteps() int {
	most := 1
	for _, c := range s.chains {
		if c.trial == nil {
			most = max(most, c.depth())
		}
	}
	return most
}

// cheapest is the sweep of at most so many stages that takes the least time for each, or nil if the plain kernels do.
func (c *chain) cheapest(stages int) *sweep {
	var best *sweep
	least := c.plainCost
	for _, w := range c.sweeps {
		if each := w.cost / float64(w.Steps); w.Steps*len(c.members) <= stages && each < least {
			best, least = w, each
		}
	}
	return best
}

func (c *chain) launchWaiting() error {
	if c.trial != nil {
		if done, err := c.attendTrial(); done || err != nil {
			return err
		}
	}
	for first := 0; first < c.waiting; {
		w := c.cheapest(c.waiting - first)
		stages := len(c.members)
		if w != nil {
			stages *= w.Steps
		}
		stages = min(stages, c.waiting-first)
		if err := c.launchStages(w, first, stages); err != nil {
			return err
		}
		first += stages
	}
	return nil
}

// launchStages runs some of the stages that wait, in one sweep, or with the plain kernels if that is nil.
func (c *chain) launchStages(w *sweep, first, stages int) error {
	if err := c.matchRims(w != nil); err != nil {
		return err
	}
	defer c.keepRimsMatched()()
	if w == nil {
		return c.launchPlain(first, stages)
	}
	if err := c.sweepIntoPartners(w, first); err != nil {
		return err
	}
	for _, b := range c.written {
		c.sim.swap(b, c.sim.plan.Partner(b))
	}
	return c.sim.afterPass(c.name, c.members[0].Pos)
}

func (c *chain) launchPlain(first, stages int) error {
	s := c.sim
	defer func(present formula.Vars) { s.Vars = present }(s.Vars)
	for stage := first; stage < first+stages; stage++ {
		m := c.members[stage%len(c.members)]
		s.Vars = c.noted[stage]
		if err := m.runPlain(); err != nil {
			return fault.Locate(err, m.Pos)
		}
	}
	return nil
}

// sweepIntoPartners leaves the fields themselves as they are. Only a trial sweeps more stages than
// wait, and those take the variables of the same member's first.
func (c *chain) sweepIntoPartners(w *sweep, first int) error {
	for _, l := range w.launches {
		for _, a := range l.arguments {
			stage := first + w.stageOf[a.index]
			if stage >= c.waiting {
				stage %= len(c.members)
			}
			a.vars = c.noted[stage]
		}
		if err := l.run(); err != nil {
			return err
		}
	}
	return nil
}

func (c *chain) rimState(b *scene.Buffer) rimState {
	own, partner := c.sim.store(b), c.sim.store(c.sim.plan.Partner(b))
	return rimState{stores: [2]*store{own, partner}, writes: [2]uint64{own.writes, partner.writes}, width: b.Rim.Value(c.sim.Vars)}
}

// matchRims copies each field with a rim to its partner, if a sweep is to follow and anything but this
// chain has written either.
func (c *chain) matchRims(forSweep bool) error {
	for i := range c.rims {
		r := &c.rims[i]
		now := c.rimState(r.buffer)
		if !forSweep || now == r.alike {
			continue
		}
		if err := c.sim.context.Copy(now.stores[0].mem, now.stores[1].mem); err != nil {
			return err
		}
		r.alike = now
	}
	return nil
}

// keepRimsMatched comes before the chain's own launches, and its result is called after them.
func (c *chain) keepRimsMatched() func() {
	for i := range c.rims {
		if r := &c.rims[i]; c.rimState(r.buffer) != r.alike {
			r.alike = rimState{}
		}
	}
	return c.noteRims
}

func (c *chain) noteRims() {
	for i := range c.rims {
		if r := &c.rims[i]; r.alike != (rimState{}) {
			r.alike = c.rimState(r.buffer)
		}
	}
}
