package video

import (
	"cmp"
	"image"
	"io"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/files/picture"
)

// queueBytes is about the most that waits for ffmpeg.
const queueBytes = 64 << 20

// encoder is one run of ffmpeg, which writes one file beside the work of the thread that feeds it.
type encoder struct {
	spec   Spec
	target string
	ffmpeg *process
	frames chan *image.NRGBA
	ended  chan struct{} // It is closed when ffmpeg has ended, and err is set.
	err    error
}

// startEncoder runs ffmpeg. The caller calls finish.
func startEncoder(s Spec, target string) (*encoder, error) {
	f, _ := formatOf(s.Path)
	e := &encoder{
		spec: s, target: target, ffmpeg: s.encoding(f.name, "file:"+target),
		frames: make(chan *image.NRGBA, min(16, queueBytes/(4*s.Size[0]*s.Size[1]))), ended: make(chan struct{}),
	}
	pipe, err := e.ffmpeg.StdinPipe()
	if err == nil {
		err = startShielded(e.ffmpeg.Cmd)
	}
	if err != nil {
		return nil, fault.Machinef("cannot start ffmpeg: %v", err).At(s.pos()).Try("Check that `%s -version` runs.", s.FFmpeg)
	}
	go e.feed(pipe)
	return e, nil
}

func (e *encoder) feed(pipe io.WriteCloser) {
	defer close(e.ended)
	var err error
	rgb := make([]byte, 3*e.spec.Size[0]*e.spec.Size[1])
	overBlack := picture.NewFlattener()
	for img := range e.frames {
		overBlack.Flatten(rgb, img)
		_, err = pipe.Write(rgb)
		if err != nil {
			break
		}
	}
	_ = pipe.Close() // The way in which ffmpeg ends says more.
	exit := e.ffmpeg.Wait()
	e.err = e.spec.failure(e.ffmpeg.complaint(cmp.Or(exit, err)), e.target)
}

// failure words ffmpeg's complaint about a file that stands for the video. It is nil for none.
func (s Spec) failure(complaint, file string) error {
	if complaint == "" {
		return nil
	}
	complaint = strings.ReplaceAll(complaint, "file:"+file, s.Path)
	return fault.Failedf("ffmpeg could not write the video: %s", complaint).At(s.pos()).Try("Check that the disk has room.")
}

// add waits while the queue is full, so that no frame is dropped.
func (e *encoder) add(img *image.NRGBA) error {
	select {
	case e.frames <- img:
		return nil
	case <-e.ended:
		return e.err
	}
}

// finish waits for ffmpeg to complete the file.
func (e *encoder) finish() error {
	close(e.frames)
	<-e.ended
	return e.err
}
