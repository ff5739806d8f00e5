package run

import (
	"math"
	"time"
)

// mode says whether a run takes steps by itself.
type mode int

const (
	playing mode = iota
	paused
	halted // A problem has paused it, and it plays again once that is mended.
)

// never is a step that no run reaches.
const never = math.MaxInt

// clock decides how many steps are due.
type clock struct {
	mode  mode
	until int // A playing run pauses at this step.
	owed  int // A paused run has been asked for this many steps.

	// hurried says that the steps owed are taken as fast as the device can, and not one to a frame.
	hurried bool
	// held says that a fixed run has been paused. It still owes its steps.
	held bool
	// request is set while the steps owed are those of an Advance.
	request *Advance

	speed     float64 // This is a factor on steps_per_frame.
	paced     bool    // The speed was chosen for a series, and is not for the next scene.
	lastFrame time.Time
	credit    float64 // This part of a step is due, and waits for the rest.

	waiting []*call // These are answered when the run comes to rest.
}

func (c *clock) halt() {
	if c.mode == playing {
		c.mode = halted
	}
}

func (c *clock) recover() {
	if c.mode == halted {
		c.mode = playing
	}
}

// remaining is how many steps follow a step before the run comes to rest.
func (c *clock) remaining(step int) int {
	if c.mode == playing {
		return max(0, c.until-step)
	}
	return c.owed
}

// frame takes the steps of one frame. Steps that were asked for one by one get a frame each.
func (c *clock) frame(step, stepsPerFrame int) int {
	if c.mode != playing && c.hurried {
		return 0
	}
	if c.mode != playing {
		return min(c.owed, 1)
	}
	c.credit += float64(stepsPerFrame) * c.speed * c.refreshes()
	steps := int(c.credit)
	c.credit -= float64(steps)
	return min(steps, c.remaining(step))
}

// refreshes is how many frames of a usual screen this one stands for. A slowed series keeps its pace
// on any screen, and skips none of its frames for that. Anything else takes its steps frame by frame.
func (c *clock) refreshes() float64 {
	if !c.paced || c.speed >= 1 {
		return 1
	}
	since := time.Since(c.lastFrame)
	c.lastFrame = time.Now()
	if since > time.Second { // It has been paused.
		return 1
	}
	return min(since.Seconds()*usualRefresh, 1/c.speed)
}

// took notes steps that have led to a step, and reports whether the run is now at rest.
func (c *clock) took(steps, step int) (atRest bool) {
	c.owed = max(0, c.owed-steps)
	if c.mode == playing && step >= c.until {
		c.mode = paused
		c.until = never
	}
	return c.remaining(step) == 0
}

func (c *clock) takeWaiting() []*call {
	waiting := c.waiting
	c.waiting = nil
	c.request = nil
	return waiting
}
