package compute

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"tandem/compute/stencil"
	"tandem/internal/fault"
	"tandem/internal/plan"
	"tandem/internal/scene"
)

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
	c := &chain{sim: s, members: members}
	var names []string
	for _, m := range members {
		names = append(names, m.Name)
		for _, b := range m.Writes {
			c.addChanged(b)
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
		return c.joinTrial(slices.DeleteFunc(tiles, func(tile stencil.Tile) bool { return tile.Steps > 1 && !planned.Loops }))
	}
	if tiles == nil {
		return fault.Machinef("%s has no room to fuse %s of %s", s.context.Device.Name, fault.Count(planned.Fuse, "step"), c.name).At(members[0].Pos).
			Try("Lower fuse, or leave it out for Tandem to choose.")
	}
	stated, err := c.newSweep(tiles[0])
	if err == nil {
		c.sweeps, c.plainCost = []*sweep{stated}, math.Inf(1) // A stated sweep is taken whenever enough steps wait.
	}
	return err
}

func (c *chain) addChanged(b *scene.Buffer) {
	if slices.Contains(c.changed, b) {
		return
	}
	c.changed = append(c.changed, b)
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
			if slices.Contains(c.changed, input.Arg.Buffer) {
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
		l, err := c.sim.launchGenerated(built, kernel, c.name, c.members[0].Pos)
		if err != nil {
			return nil, err
		}
		w.launches = append(w.launches, l)
	}
	return w, nil
}
