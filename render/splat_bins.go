package render

import (
	"math"

	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// kernels/engine/splat_bins.cl explains these sizes.
const (
	binGroup      = 256
	binCount      = 512
	binPixels     = 4064 // Their sums nearly fill the 48 KiB of local memory that a group may have.
	binBytes      = 32
	pagePoints    = 12 * binGroup
	pagesPerRound = 8192 // More would be faster, but a view must stay under 256 MB.
	roundPoints   = pagesPerRound * pagePoints
)

// mayBin reports whether the points are of a kind and a number that gain from being sorted into bins.
// Binning moves nearly twice the bytes, so it is only for a device whose memory has time to spare.
func (p *points) mayBin(r *plan.LayerReader, position *scene.Buffer) bool {
	plain := p.blend == blendAdd && p.shape == "DISC" && p.size.By.Buffer == nil && !r.Layer.Counted && r.Layer.Clip == nil
	return plain && r.Hopper(binGroup) && !position.PerView() && r.AtStart(position.Len()) >= roundPoints
}

// binOr returns the calls that sum the points through bins. In a frame whose points are larger than a
// pixel, or whose picture is larger than the bins, only direct runs.
func (p *points) binOr(r *plan.LayerReader, direct plan.Call, position *scene.Buffer, color plan.Color) []plan.Call {
	window := plan.WindowSize()
	fits := plan.Computed(func(v formula.Vars) float64 {
		size, pixels := p.size.Scale.Value(v), window[0].Value(v)*window[1].Value(v)
		if size > 0 && size <= 1 && pixels <= binCount*binPixels {
			return 1
		}
		return 0
	}, p.size.Scale, window[0])
	direct.When = fits.Map(func(fit float64) float64 { return 1 - fit })

	count := r.AtStart(position.Len())
	rounds := math.Ceil(count / roundPoints)
	call := direct
	call.File, call.When = "splat_bins.cl", fits
	call.Define("GROUP", binGroup).Define("BINS", binCount).Define("BIN_PIXELS", binPixels).
		Define("PAGE_POINTS", pagePoints).Define("ROUND_PAGES", pagesPerRound)
	call.Flag("FLOAT4_POSITIONS", position.Type == float4)
	call.Flag("COLOR_IN_POSITION", position.Type == float4 && color.Map != "" && color.By.Buffer == position)
	call.With("pages", r.Shared("splat pages", uint4, formula.Const(float64(pagesPerRound*binCount*binBytes/uint4.Size()))))
	call.With("kept", r.Scratch("points kept in bins", uint1, formula.Const(rounds)))

	calls := []plan.Call{direct, call.ForKernel("survey", plan.Items(rounds*binGroup), binGroup)}
	for round := range int(rounds) {
		pages := min(math.Ceil((count-float64(round)*roundPoints)/pagePoints), pagesPerRound)
		inRound := call.WithOwn("round_number", round).With("page_count", int(pages))
		calls = append(calls,
			inRound.ForKernel("fill_pages", plan.Items(pages*binGroup), binGroup),
			inRound.ForKernel("sum_bins", plan.Items(binCount*binGroup), binGroup))
	}
	return calls
}
