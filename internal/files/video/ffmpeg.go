// Package video encodes pictures as MP4, WebM or GIF, through a pipe to ffmpeg.
package video

import (
	"bytes"
	"cmp"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"tandem/internal/fault"
)

// Spec describes a video. Its path must be one that Is accepts.
type Spec struct {
	Path   string
	Size   [2]int
	FPS    float64
	Title  string
	FFmpeg string // This is the program's name or path.

	// Live has speed count for more than the file's size, and lowers the rate to what the format allows.
	Live bool

	// Resumable has the video made so that a resumed run can cut it at any frame, and add to it.
	Resumable bool

	openH264 bool // See withEncoder.
}

func (s Spec) pos() fault.Pos { return fault.Pos{File: s.Path} }

// Check encodes one frame into nothing, to find before a run what ffmpeg cannot do.
func (s Spec) Check() error {
	f, _ := formatOf(s.Path)
	if rate := s.rate(); !(rate >= 0.01 && rate <= f.fastest) {
		return fault.Inputf(s.pos(), "this kind of video cannot show %v pictures a second", rate).Try("Give 0.01 to %v, with --fps or under [video] in config.toml.", f.fastest)
	}
	if s.Resumable && strings.ContainsAny(filepath.Base(s.Path), "\r\n") { // The files to join are listed one to a line.
		return fault.Inputf(s.pos(), "ffmpeg cannot continue a video whose name has a line break").Try("Choose another name.")
	}
	if _, err := exec.LookPath(s.FFmpeg); err != nil {
		return fault.Machinef("a video needs ffmpeg, and there is no program %q", s.FFmpeg).At(s.pos()).
			Try("Install it: `sudo apt install ffmpeg`, `brew install ffmpeg` or `winget install ffmpeg`. If it is not on the PATH,\n" +
				"set ffmpeg under [video] in config.toml. Numbered pictures need none: -o frame%%04d.png.")
	}
	switch said := s.withEncoder().try(); {
	case said == "":
		return nil
	case lacksEncoder(said):
		return fault.Machinef("this ffmpeg has no encoder %s (%s)", f.encoder, said).At(s.pos()).Try("Install a full build of ffmpeg, or choose another of .mp4, .webm and .gif.")
	default:
		return fault.Machinef("ffmpeg cannot encode this at %dx%d: %s", s.Size[0], s.Size[1], said).At(s.pos()).Try("Choose another size or format, or numbered pictures: -o frame%%04d.png.")
	}
}

func (s Spec) rate() float64 {
	if f, _ := formatOf(s.Path); s.Live {
		return min(s.FPS, f.fastest)
	}
	return s.FPS
}

// process is one run of ffmpeg.
type process struct {
	*exec.Cmd
	stderr bytes.Buffer
}

// encoding makes a video from the RGB frames on its standard input.
func (s Spec) encoding(container, target string) *process {
	f, _ := formatOf(s.Path)
	options := fmt.Sprintf("-f rawvideo -pix_fmt rgb24 -video_size %dx%d -framerate %f -i pipe:0 %s", s.Size[0], s.Size[1], s.rate(), f.encode(s))
	return s.process(options, container, target)
}

// process passes the user's text, the title and the target, as whole arguments that ffmpeg does not interpret.
func (s Spec) process(options, container, target string) *process {
	args := strings.Fields("-hide_banner -nostdin -xerror -y -loglevel level+error " + options)
	title := []rune(strings.ReplaceAll(s.Title, "\x00", ""))
	args = append(args, "-metadata", "title="+string(title[:min(len(title), 1000)]), "-f", container, target)
	p := &process{Cmd: exec.Command(s.FFmpeg, args...)}
	p.Stderr = &p.stderr
	p.SysProcAttr = ownGroup()
	return p
}

func (p *process) run() error {
	if err := startShielded(p.Cmd); err != nil {
		return err
	}
	return p.Wait()
}

var errorLine = regexp.MustCompile(`\[(?:error|fatal|panic)\] (.+)`)

// complaint is "" if ffmpeg, which has ended with exit, did well. Some versions exit with 0 from a full disk.
func (p *process) complaint(exit error) string {
	if found := errorLine.FindStringSubmatch(p.stderr.String()); found != nil {
		return strings.TrimSpace(found[1])
	}
	if exit == nil {
		return ""
	}
	first, _, _ := strings.Cut(strings.TrimSpace(p.stderr.String()), "\n")
	return cmp.Or(first, exit.Error())
}
