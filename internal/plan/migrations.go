package plan

import (
	"slices"

	"tandem/internal/scene"
)

// Migration is the work of a [[migrate]] entry. It is a plan apart, so that a run neither compiles
// its passes nor allocates its buffers unless a checkpoint needs them.
type Migration struct {
	Entry *scene.Migration

	// Plan has the entry's passes as its Init, and no other stage. Its Buffers are those of the
	// scene's plan, then the entry's old buffers, and then the passes' working space.
	Plan *Plan
}

// planMigrations comes after all else, when the scene's plan has all of its buffers.
func (p *planner) planMigrations() {
	for _, entry := range p.plan.Scene.Migrations {
		apart := *p
		apart.plan = newPlan(p.plan.Scene, p.options)
		apart.plan.Buffers = slices.Clone(p.plan.Buffers)
		for _, old := range entry.Old {
			apart.addBuffer(old.Buffer)
		}
		apart.plan.Init = apart.planPasses(entry.Passes)
		p.plan.Migrations = append(p.plan.Migrations, Migration{Entry: entry, Plan: apart.plan})
	}
}
