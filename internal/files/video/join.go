package video

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tandem/internal/files/output"
)

// piece is a file, or its first frames, as a part of a video.
type piece struct {
	name string // This is the file's path from the folder of the parts.
	label
}

// join makes one file of pieces that follow each other, in the folder of the parts.
func (s Spec) join(folder string, pieces []piece) (joined string, err error) {
	whole := label{First: pieces[0].First, End: pieces[len(pieces)-1].End, kind: pieces[0].kind, OpenH264: pieces[0].OpenH264}
	var list strings.Builder
	for _, p := range pieces {
		frames := float64(p.End - p.First)
		quoted := strings.ReplaceAll(p.name, "'", `'\''`)
		fmt.Fprintf(&list, "file 'file:%s'\nduration %f\noutpoint %f\n", quoted, frames/p.FPS, (frames-0.5)/p.FPS)
	}
	f, _ := formatOf(s.Path)
	name := "joined." + f.name
	options := f.join(whole.FPS)
	if slices.ContainsFunc(pieces, func(p piece) bool { return p.OpenH264 != whole.OpenH264 }) {
		s.Size, s.FPS = whole.Size, whole.FPS // The pieces may be those of an earlier run.
		options = s.h264Again()
		whole.OpenH264 = s.openH264
	}
	p := s.process("-f concat -safe 0 -protocol_whitelist file,pipe,fd -i pipe:0 "+options, f.name, "file:"+name)
	p.Stdin = strings.NewReader(list.String())
	p.Dir = folder
	p.Path, _ = filepath.Abs(p.Path) // Without a working folder, the run fails and says so.
	joined = filepath.Join(folder, name)
	_ = os.Remove(joined) // The ffmpeg of a run that was killed may still be writing to that file.
	err = s.failure(p.complaint(p.run()), name)
	if err == nil {
		err = output.Explain(s.Path, writeLabel(joined, whole))
	}
	if err != nil {
		_ = os.Remove(joined) // The pieces still hold every frame.
	}
	return joined, err
}
