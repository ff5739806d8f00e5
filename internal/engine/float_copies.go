package engine

import "math/bits"

// checkFloatCopies stops a frame whose shaders would get spoiled values. A live window looks ever more
// seldom, so that it need not wait for the device in every frame. Call it inside an acquire.
func (v *View) checkFloatCopies() error {
	if v.Supersample == 0 && bits.OnesCount(v.soundFrames) > 1 {
		v.soundFrames++
		return nil
	}
	for _, layer := range v.Plan.Layers {
		for _, c := range layer.FloatCopies {
			for component, summary := range c.Summaries {
				err := v.session.Sim.Read(v.state, summary, func(contents []byte) error { return c.Check(component, contents) })
				if err != nil {
					return err
				}
			}
		}
	}
	v.soundFrames++
	return nil
}
