package video

import (
	"encoding/binary"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// format is how ffmpeg makes one kind of file.
type format struct {
	name, encoder string
	fastest       float64 // This is the most pictures that it can show in a second.

	encode func(s Spec) string       // It gives the options that make the file from RGB frames.
	join   func(rate float64) string // It gives those that make one file from several, with no loss.

	// comment wraps text so that players skip it at the end of a file. It takes the place of the
	// file's last bytes, of which there are trailer.
	comment func(text []byte) []byte
	trailer int64
}

// Left alone, ffmpeg converts by BT.601 and says nothing, and players then assume BT.709.
const (
	toYUV  = "scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd+full_chroma_int,setparams=color_primaries=bt709:color_trc=iec61966-2-1"
	tagged = " -colorspace bt709 -color_range tv -color_primaries bt709 -color_trc iec61966-2-1"
)

func formatOf(path string) (format, bool) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".mp4":
		return mp4(), true
	case ".webm":
		return webm(), true
	case ".gif":
		return gif(), true
	}
	return format{}, false
}

func mp4() format {
	return format{
		name: "mp4", encoder: x264 + " or " + openH264, fastest: 1000,
		encode: func(s Spec) string { return s.h264("") },
		join:   func(float64) string { return "-c copy -movflags +faststart" },
		comment: func(text []byte) []byte {
			size := binary.BigEndian.AppendUint32(nil, uint32(8+len(text)))
			return slices.Concat(size, []byte("free"), text)
		},
	}
}

func webm() format {
	return format{
		name: "webm", encoder: "libvpx-vp9",
		fastest: 500, // Times are whole milliseconds, and a cut must fall clearly between two frames.
		encode: func(s Spec) string {
			return "-c:v libvpx-vp9 -vf " + toYUV + tagged + " -crf 22 -b:v 0 -row-mt 1 -pix_fmt yuv420p " +
				either(s.Live, "-deadline realtime -cpu-used 8", "-deadline good -cpu-used 4")
		},
		join: func(float64) string { return "-c copy" },
		comment: func(text []byte) []byte {
			const voidElement, twoByteSize = 0xEC, 0x40
			return slices.Concat([]byte{voidElement, twoByteSize, byte(len(text))}, text)
		},
	}
}

// gif has a palette for each frame: for one palette, ffmpeg would hold all frames in memory.
func gif() format {
	const palettes = "split[a][b];[a]palettegen=stats_mode=single:reserve_transparent=0[p];[b][p]paletteuse=new=1:"
	return format{
		name: "gif", encoder: "gif",
		fastest: 50, // Browsers slow down a GIF whose frames last less than 1/50 s.
		encode:  func(Spec) string { return "-c:v gif -vf " + palettes + "dither=bayer:bayer_scale=4 -gifflags 0" },
		// Copied frames would lose their palettes. Each has at most 256 colours, which encode again exactly.
		join: func(rate float64) string {
			return fmt.Sprintf("-vf settb=AVTB,setpts=N/%[1]f/TB,%[2]sdither=none -r %[1]f -gifflags 0", rate, palettes)
		},
		comment: func(text []byte) []byte {
			const extension, commentLabel, trailer = 0x21, 0xFE, 0x3B
			return slices.Concat([]byte{extension, commentLabel, byte(len(text))}, text, []byte{0, trailer})
		},
		trailer: 1,
	}
}

// Is reports whether a file's name is that of a video.
func Is(path string) bool {
	_, known := formatOf(path)
	return known
}

func either(first bool, a, b string) string {
	if first {
		return a
	}
	return b
}
