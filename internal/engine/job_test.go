package engine

import (
	"slices"
	"testing"

	"tandem/internal/scene"
)

func TestABlindRunRecordsTrailsOnlyForCheckpoints(t *testing.T) {
	var passes [2]int
	for i, checkpoints := range []bool{false, true} {
		p, err := Job{File: scene.Builtin("boids"), Blind: true, Checkpoints: checkpoints}.Read()
		if err != nil {
			t.Fatal(err)
		}
		if has := slices.ContainsFunc(p.Buffers, func(b *scene.Buffer) bool { return b.Lasting }); has != checkpoints {
			t.Errorf("with checkpoints %v, the plan has trails: %v", checkpoints, has)
		}
		if slices.Contains(p.Drawn(), true) {
			t.Error("a blind plan has a buffer for OpenGL")
		}
		passes[i] = len(p.Step)
	}
	if passes[1] != passes[0]+1 {
		t.Errorf("a step has %d passes without checkpoints, and %d with them", passes[0], passes[1])
	}
}
