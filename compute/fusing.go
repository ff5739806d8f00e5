package compute

import (
	"cmp"

	"tandem/compute/stencil"
	"tandem/internal/fault"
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
	changed []*scene.Buffer // These are the fields that the members write.

	// noted has the variables of the stages that wait. The first is always one of the first member.
	noted   []formula.Vars
	waiting int

	sweeps []*sweep
	// plainCost is the seconds that one step takes without them.
	plainCost float64
	deepest   int // The last batch had a sweep of so many steps.

	trial  *trial // It is nil where the scene states the sweep, or no tile suits.
	trying bool   // The sweeps wait for the trial.
	idle   bool   // The last batch had no stages that the trial could use.

	rims []rim
}

// sweep takes several steps in one pass over memory.
type sweep struct {
	stencil.Tile
	launches []*launch
	cost     float64 // It takes so many seconds.

	stageOf []int // For each argument, this is the stage whose variables it takes.
}

// Batch runs work, which may take steps, set the mouse and Track, and nothing else. The steps of
// stencils may be fused in it. All of them have been queued when it returns, also after an error.
func (s *Simulation) Batch(work func() error) error {
	for _, c := range s.chains {
		c.idle, c.deepest = true, 1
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
	return c.sim.batching && (len(c.sweeps) > 0 || c.trying) && c.members[c.waiting%len(c.members)] == p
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
	if c.trying {
		return scene.MostFused
	}
	if best := c.cheapest(scene.MostFused * len(c.members)); best != nil {
		return best.Steps
	}
	return 1
}

// FusedSteps is the most steps that one sweep of the last batch took.
func (s *Simulation) FusedSteps() int {
	most := 1
	for _, c := range s.chains {
		most = max(most, c.deepest)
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
	if c.trying {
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
	if err := c.openRims(w != nil); err != nil {
		return err
	}
	defer c.closeRims()
	if w == nil {
		return c.launchPlain(first, stages)
	}
	if err := c.sweepIntoPartners(w, first); err != nil {
		return err
	}
	c.deepest = max(c.deepest, w.Steps)
	for _, b := range c.changed {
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

// sweepIntoPartners leaves the fields themselves as they are.
func (c *chain) sweepIntoPartners(w *sweep, first int) error {
	for _, l := range w.launches {
		for _, a := range l.arguments {
			a.vars = c.noted[first+w.stageOf[a.index]]
		}
		if err := l.run(); err != nil {
			return err
		}
	}
	return nil
}
