package video

import (
	"cmp"
	"image"
	"io"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/files/output"
)

// queueBytes is about the most that waits for ffmpeg.
const queueBytes = 64 << 20

// Encoder is a video that is being written, beside the work of the one thread that uses it.
type Encoder struct {
	Spec

	file   *output.File
	ffmpeg *process
	frames chan *image.NRGBA
	ended  chan struct{} // ffmpeg has, and err is set
	err    error
	count  int
}

// Start runs ffmpeg. The caller calls Finish or Discard.
func (s Spec) Start() (*Encoder, error) {
	file, err := output.Create(s.Path)
	if err != nil {
		return nil, err
	}
	f, _ := formatOf(s.Path)
	e := &Encoder{
		Spec: s, file: file, ffmpeg: s.process(f.name, "file:"+file.Name()),
		frames: make(chan *image.NRGBA, min(16, queueBytes/(4*s.Size[0]*s.Size[1]))), ended: make(chan struct{}),
	}
	pipe, err := e.ffmpeg.StdinPipe()
	if err == nil {
		err = e.ffmpeg.Start()
	}
	if err != nil {
		file.Discard()
		return nil, fault.Machinef("cannot start ffmpeg: %v", err).At(s.pos()).Try("Check that `%s -version` runs.", s.FFmpeg)
	}
	go e.feed(pipe, e.frames)
	return e, nil
}

func (e *Encoder) feed(pipe io.WriteCloser, frames <-chan *image.NRGBA) {
	defer close(e.ended)
	var err error
	rgb := make([]byte, 3*e.Size[0]*e.Size[1])
	for img := range frames {
		overBlack(rgb, img)
		if _, err = pipe.Write(rgb); err != nil {
			break
		}
	}
	_ = pipe.Close() // ffmpeg's own end says more
	if said := e.ffmpeg.complaint(cmp.Or(e.ffmpeg.Wait(), err)); said != "" {
		said = strings.ReplaceAll(said, "file:"+e.file.Name(), e.Path)
		e.err = fault.Failedf("ffmpeg could not write the video: %s", said).At(e.pos()).Try("Check that the disk has room.")
	}
}

func overBlack(rgb []byte, img *image.NRGBA) {
	for i := range len(rgb) / 3 {
		to, from := rgb[3*i:3*i+3], img.Pix[4*i:4*i+4]
		if to[0], to[1], to[2] = from[0], from[1], from[2]; from[3] != 255 {
			for c := range to {
				to[c] = uint8((int(from[c])*int(from[3]) + 127) / 255)
			}
		}
	}
}

// Add takes over a picture of the video's size. It waits while the queue is full, and drops none.
func (e *Encoder) Add(img *image.NRGBA) error {
	select {
	case e.frames <- img:
		e.count++
		return nil
	case <-e.ended:
		return e.err
	}
}

// Frames is the number added.
func (e *Encoder) Frames() int { return e.count }

// Finish waits for ffmpeg, and puts the file in its place.
func (e *Encoder) Finish() error {
	defer e.file.Discard()
	if e.end(); e.err != nil {
		return e.err
	}
	return e.file.Commit()
}

// Discard drops the video. After Finish it does nothing.
func (e *Encoder) Discard() {
	_ = e.ffmpeg.Process.Kill() // fails if it has ended
	e.end()
	e.file.Discard()
}

func (e *Encoder) end() {
	if e.frames != nil {
		close(e.frames)
		e.frames = nil
	}
	<-e.ended
}
