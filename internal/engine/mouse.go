package engine

import "tandem/internal/scene"

// hand is the mouse as a window last saw it.
type hand struct {
	scene.Mouse
	move [3]float64 // in each step
}

// SetMouse says where the mouse is after the next steps, and how far it moves in each.
func (s *Session) SetMouse(m scene.Mouse, move [3]float64) {
	s.hand = hand{m, move}
	s.Sim.SetMouse(m, move)
}

// followHand spreads a drag over a frame's steps, so that a brush leaves a stroke and not a dab for each frame.
func (s *Session) followHand(dragging bool, stepsLeft int) {
	if s.mouse = s.hand.Mouse; dragging {
		for i, move := range s.hand.move {
			s.mouse.At[i] -= move * float64(stepsLeft)
		}
		s.Sim.SetMouse(s.mouse, s.hand.move)
	}
}

// playMouse follows a test's list, after whose end the mouse rests with no button held.
func (s *Session) playMouse(path []scene.Mouse) {
	now, move := scene.Mouse{At: s.mouse.At}, [3]float64{}
	if step := s.Steps(); step < len(path) {
		now = path[step]
		for i := 0; i < 3 && step > 0; i++ {
			move[i] = now.At[i] - s.mouse.At[i]
		}
	}
	s.mouse = now
	s.Sim.SetMouse(now, move)
}
