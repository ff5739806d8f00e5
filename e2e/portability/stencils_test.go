//go:build linux

package portability

import (
	"testing"

	"tandem/compute/stencil"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/ctext"
)

// stencilTemplates has, for each template, some text that only it writes.
var stencilTemplates = map[string]string{"apply.tmpl": "void apply_", "plain.tmpl": "inner_first", "tiled.tmpl": "lagging["}

// addStencils adds the plain kernels of a plan whose stencils are in its first source. For a GPU, it
// also adds the tiled kernels of each chain.
func (all assembledKernels) addStencils(t *testing.T, p *plan.Plan, cpu, doubles bool) {
	t.Helper()
	if p.Stencils == nil {
		return
	}
	source := *p.Program.Sources[0]
	declarations := ctext.ReadDeclarations(all.assemble(t, source).text)
	var functions []*stencil.Function
	chains := map[*plan.Chain][]*stencil.Function{}
	for _, planned := range p.Stencils {
		function, err := stencil.Bind(p, planned, planned.Call.Kernel, declarations)
		if err != nil {
			t.Fatal(err)
		}
		functions = append(functions, function)
		chains[planned.Chain] = append(chains[planned.Chain], function)
	}
	add := func(wrapper scene.Wrapper, _ any, err error) {
		if err != nil {
			t.Fatal(err)
		}
		source.Wrapper = wrapper
		all.add(t, source, p.File.Name(), doubles)
	}
	add(stencil.Plain(functions, cpu))
	delete(chains, nil)
	for _, members := range chains {
		for _, tile := range stencil.Tiles(members, scene.Automatic, stencil.Limits{Group: 256, LocalBytes: 48 << 10, Units: 8}) {
			add(stencil.Tiled(members, tile))
		}
	}
}
