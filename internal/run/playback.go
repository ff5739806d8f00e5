package run

import (
	"context"
	"math"

	"tandem/internal/files/output"
	"tandem/internal/files/video"
	"tandem/internal/scene"
)

// These say how a series is played where the user has not.
const (
	leastSeconds = 4  // A short series is slowed down, to last about this long.
	usualRefresh = 60 // A window draws so many frames in a second.
	slowestSpeed = 1.0 / 16
	leastFPS     = 2 // A video has at least so many pictures in a second.
)

// Span gives the first and the last step that GoTo can reach. If there is none, first is the greater.
// All the frames of a series that the scene plays are within reach from the start.
func (r *Run) Span() (first, last int) {
	first, last = r.history.Span()
	if p := r.session.Plan.Playback; p != nil && first <= last {
		last = max(last, p.Last)
	}
	return first, last
}

// onlyPlays returns the series that the scene plays if it has no steps of its own, and otherwise nil.
func (r *Run) onlyPlays() *scene.Playback {
	if p := r.session.Plan; len(p.Scene.Step) == 0 {
		return p.Playback
	}
	return nil
}

// paceSeries slows a short series, which would otherwise be over before it is seen.
func (r *Run) paceSeries() {
	if r.clock.paced {
		r.clock.speed = 1
	}
	p := r.onlyPlays()
	r.clock.paced = p != nil
	if p != nil {
		doublings := math.Floor(math.Log2(float64(p.Last+1) / (leastSeconds * usualRefresh)))
		r.clock.speed = max(slowestSpeed, min(math.Exp2(doublings), 1))
	}
}

// rewindSeries takes a series that is at its last frame back to its first, so that it can be played again.
func (r *Run) rewindSeries(ctx context.Context) error {
	if p := r.onlyPlays(); p == nil || r.session.Steps() < p.Last || !r.outputs.Empty() {
		return nil
	}
	r.seekTo(0)
	return r.arrive(ctx)
}

// defaultToWholeSeries gives the outputs of a scene that plays a series all its frames, unless the user has said otherwise.
func (s *Setup) defaultToWholeSeries() {
	p, spec := s.Plan.Playback, &s.Outputs
	if p == nil {
		return
	}
	isSeries := video.Is(spec.Picture) || output.ParsePattern(spec.Picture).Numbered()
	for _, save := range spec.Saves {
		isSeries = isSeries || output.ParsePattern(save.Value).Numbered()
	}
	if isSeries && spec.Every == 0 && spec.EveryTime == 0 {
		spec.Every = 1
	}
	if s.Unstated.Steps && (isSeries || spec.Probes != "") {
		s.Steps = max(p.Last-s.Start(), 0)
	}
	if s.Unstated.FPS && len(s.Plan.Scene.Step) == 0 {
		spec.FPS = min(spec.FPS, SeriesRate(p))
	}
}

// SeriesRate is the most pictures a second at which a video of a series is not over too soon.
func SeriesRate(p *scene.Playback) float64 {
	return max(leastFPS, math.Round(float64(p.Last+1)/leastSeconds))
}
