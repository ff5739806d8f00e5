package video

import (
	"bytes"
	"fmt"
	"strings"
)

// A build of ffmpeg under the LGPL, as Fedora's is, has no x264. It has OpenH264 instead.
const x264, openH264 = "libx264", "libopenh264"

// withEncoder settles which encoder makes an MP4.
func (s Spec) withEncoder() Spec {
	if f, _ := formatOf(s.Path); f.name != "mp4" {
		return s
	}
	trial := s
	trial.Size = [2]int{16, 16}
	s.openH264 = lacksEncoder(trial.try())
	return s
}

// try encodes one frame into nothing, and gives ffmpeg's complaint, or "".
func (s Spec) try() string {
	p := s.encoding("null", "-")
	p.Stdin = bytes.NewReader(make([]byte, 3*s.Size[0]*s.Size[1]))
	return p.complaint(p.run())
}

func lacksEncoder(complaint string) bool {
	return strings.Contains(complaint, "Unknown encoder") || strings.Contains(complaint, "Unrecognized option")
}

// odd reports whether H.264 cannot halve the colour's resolution.
func (s Spec) odd() bool { return s.Size[0]%2 != 0 || s.Size[1]%2 != 0 }

// padded is the nearest size that OpenH264 takes. It has no 4:4:4, and needs one whole macroblock.
func (s Spec) padded() [2]int {
	return [2]int{max(s.Size[0]+s.Size[0]%2, 16), max(s.Size[1]+s.Size[1]%2, 16)}
}

// h264 gives the options that make an MP4 from RGB frames. The filters, if any, come first and end in a comma.
func (s Spec) h264(filters string) string {
	const common = tagged + " -movflags +faststart"
	if !s.openH264 {
		// A B-frame depends on a later frame, so a video that has them cannot be cut just anywhere.
		return "-c:v " + x264 + " -vf " + filters + toYUV + either(s.odd(), ",format=yuv444p", ",format=yuv420p") + common +
			" -crf 16 -preset " + either(s.Live, "veryfast", "medium") + either(s.Resumable, " -bf 0", "")
	}
	if size := s.padded(); size != s.Size {
		// A black edge would bleed into the picture's colours, so the last column and row are repeated.
		right, bottom := s.Size[0]%2, s.Size[1]%2
		filters += fmt.Sprintf("format=gbrp,pad=iw+%[1]d:ih+%[2]d,fillborders=right=%[1]d:bottom=%[2]d:mode=smear,pad=%d:%d,", right, bottom, size[0], size[1])
	}
	// It has no mode of constant quality, and its default bit rate would smear a simulation. So the quantiser is fixed.
	return "-c:v " + openH264 + " -vf " + filters + toYUV + ",format=yuv420p" + common + " -qmin 16 -qmax 16 -b:v 100M -g 250 -bf 0"
}

// h264Again gives the options that join pieces from different encoders. They are encoded again,
// since many players take the parameters of the first piece for all.
func (s Spec) h264Again() string {
	const toRGB = "scale=in_color_matrix=bt709:in_range=tv:flags=accurate_rnd+full_chroma_int,format=gbrp"
	return s.h264(fmt.Sprintf("%s,crop=%d:%d:0:0,", toRGB, s.Size[0], s.Size[1])) + fmt.Sprintf(" -r %f", s.rate())
}

// Caveat is what the user should know of the file, or "".
func (s Spec) Caveat() string {
	f, _ := formatOf(s.Path)
	size := s.padded()
	switch {
	case f.name != "mp4" || size == s.Size:
		return ""
	case s.withEncoder().openH264:
		return fmt.Sprintf("%s: this ffmpeg has only OpenH264, which cannot store %dx%d, so the video is padded to %dx%d",
			s.Path, s.Size[0], s.Size[1], size[0], size[1])
	case s.odd():
		return fmt.Sprintf("%s: %dx%d has an odd side, so the colour is stored as 4:4:4, which not every player shows", s.Path, s.Size[0], s.Size[1])
	}
	return ""
}
