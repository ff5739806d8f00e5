package video

import (
	"path/filepath"
	"strings"
)

// format is how ffmpeg makes one kind of file from RGB frames.
type format struct {
	name, encoder string
	fastest       float64 // pictures a second
	options       func(s Spec) string
}

// Left alone, ffmpeg converts by BT.601 and says nothing, and players then assume BT.709.
const (
	toYUV  = "-vf scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd+full_chroma_int,setparams=color_primaries=bt709:color_trc=iec61966-2-1"
	tagged = " -colorspace bt709 -color_range tv -color_primaries bt709 -color_trc iec61966-2-1"
)

func formatOf(path string) (format, bool) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".mp4":
		return format{"mp4", "libx264", 1000, func(s Spec) string {
			return toYUV + tagged + " -crf 16 -movflags +faststart -pix_fmt " + either(s.odd(), "yuv444p", "yuv420p") + " -preset " + either(s.Live, "veryfast", "medium")
		}}, true
	case ".webm":
		return format{"webm", "libvpx-vp9", 1000, func(s Spec) string {
			return toYUV + tagged + " -crf 22 -b:v 0 -row-mt 1 -pix_fmt yuv420p " + either(s.Live, "-deadline realtime -cpu-used 8", "-deadline good -cpu-used 4")
		}}, true
	case ".gif":
		// A palette for each frame: for one of the whole film, ffmpeg would hold all frames in memory.
		// Browsers slow down a GIF whose frames last less than 1/50 s.
		return format{"gif", "gif", 50, func(Spec) string {
			return "-vf split[a][b];[a]palettegen=stats_mode=single:reserve_transparent=0[p];[b][p]paletteuse=new=1:dither=bayer:bayer_scale=4 -gifflags 0"
		}}, true
	}
	return format{}, false
}

// Is reports whether a file's name is that of a video.
func Is(path string) bool {
	_, known := formatOf(path)
	return known
}

// odd reports whether H.264 cannot halve the colour's resolution.
func (s Spec) odd() bool { return s.Size[0]%2 != 0 || s.Size[1]%2 != 0 }

func either(first bool, a, b string) string {
	if first {
		return a
	}
	return b
}
