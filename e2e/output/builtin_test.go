//go:build linux

package output

import (
	"fmt"
	"math"
	"testing"

	"tandem/internal/engine"
	"tandem/internal/plan"
	"tandem/internal/scene"
)

// smallest is a built-in scene as that one of its tests has it whose own buffers take the least memory.
func smallest(t *testing.T, name string) (best *plan.Plan) {
	job := engine.Job{File: scene.Builtin(name), Blind: true}
	plain, err := job.Read()
	least := int64(math.MaxInt64)
	for job.Test = 1; err == nil && job.Test <= len(plain.Tests); job.Test++ {
		var plan *plan.Plan
		plan, err = job.Read()
		if err != nil {
			break
		}
		var bytes int64
		for _, b := range plan.Buffers {
			if shape, err := b.Shape(plan.NewVars()); err == nil && !b.Private {
				bytes += shape.Bytes
			}
		}
		if bytes < least {
			best, least = plan, bytes
		}
	}
	if best == nil || err != nil {
		t.Fatalf("%s needs a test, for its small settings: %v", name, err)
	}
	return best
}

func TestEveryBuiltInSceneResumesExactly(t *testing.T) {
	for _, name := range scene.Builtins() {
		t.Run(name, func(t *testing.T) {
			b, plan := newBench(t), smallest(t, name)
			var set []string
			for _, p := range plan.Params {
				if p.Source != "" {
					set = append(set, "--set", p.Name+"="+p.Source)
				}
			}
			files := []string{"end.checkpoint"}
			for _, buffer := range plan.Buffers {
				if !buffer.Private {
					files = append(files, buffer.Name+".npy")
				}
			}
			into := func(dir string) string {
				flags := fmt.Sprintf(" --size 48x32 --checkpoint %s/%s", dir, files[0])
				for _, file := range files[1:] {
					flags += fmt.Sprintf(" --save %s=%s/%s", file[:len(file)-4], dir, file)
				}
				return flags
			}
			b.must(name+" --steps 200"+into("whole"), set...)
			b.must(name+" --steps 100 --checkpoint half", set...)
			b.must(name + " --steps 100 --resume half" + into("halves"))
			for _, file := range files {
				b.same("whole/"+file, "halves/"+file)
			}
		})
	}
}
