package bench

import (
	"cmp"
	"context"
	"slices"
	"time"
)

// Result is one row's figures.
type Result struct {
	Name    string  `json:"name"`
	Value   float64 `json:"value"` // This is the median.
	Unit    string  `json:"unit"`
	Low     float64 `json:"low"` // Low and High are the 10th and the 90th percentile.
	High    float64 `json:"high"`
	Samples int     `json:"samples"`

	Size     int     `json:"size,omitempty"`
	FullSize int     `json:"full_size,omitempty"`
	Share    float64 `json:"bandwidth_share,omitempty"`

	FusedSteps int `json:"fused_steps,omitempty"` // It is 0 where no steps are fused.

	HostBytes  int64  `json:"host_bytes_per_frame"`
	HeapGrowth int64  `json:"heap_growth_bytes"`
	Parts      []Part `json:"parts,omitempty"`
}

// Part is a pass, a layer, or the acquire or the release.
type Part struct {
	Name string  `json:"name"`
	MS   float64 `json:"ms"`
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

func (b *bench) result(ctx context.Context, t *trial) (Result, error) {
	times, growth, err := t.samples(ctx, b.Time)
	if err != nil {
		return Result{}, err
	}
	r := summarise(t.row, t.size, times)
	if len(b.Results) > 0 {
		r.Share = t.row.Bytes.at(t.size, 0) / quantile(times, 0.5).Seconds() / 1e9 / b.Results[0].Value
	}
	if fused := t.run.Session().Sim.FusedSteps(); fused > 1 {
		r.FusedSteps = fused
	}
	report, err := t.run.Report()
	if err != nil {
		return Result{}, err
	}
	r.HostBytes = report.HostBytesPerFrame
	r.HeapGrowth = growth
	b.Device = report.Device
	b.Renderer = report.Renderer
	if b.Interop != "copy" { // One row that had to copy makes that the report's mode.
		b.Interop = report.Interop
	}
	if b.Profile {
		r.Parts, err = t.profile(ctx, b.Time)
	}
	return r, err
}

// summarise sorts times.
func summarise(row *Row, size int, times []time.Duration) Result {
	slices.Sort(times)
	value := func(q float64) float64 {
		if row.Unit == "" {
			return milliseconds(quantile(times, q))
		}
		return row.Value.at(size, quantile(times, q).Seconds())
	}
	return Result{
		Name: row.Name, Value: value(0.5), Unit: cmp.Or(row.Unit, "ms"), Low: min(value(0.1), value(0.9)), High: max(value(0.1), value(0.9)),
		Samples: len(times), Size: size, FullSize: row.Size,
	}
}

func quantile(sorted []time.Duration, q float64) time.Duration {
	return sorted[int(q*float64(len(sorted)-1)+0.5)]
}
