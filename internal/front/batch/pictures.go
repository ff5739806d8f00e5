package batch

import (
	"cmp"
	"context"
	"image"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"

	"tandem/internal/files/output"
	"tandem/internal/files/picture"
	"tandem/internal/files/video"
	"tandem/internal/plan"
)

const windowMark = "{window}"

var unsafeName = regexp.MustCompile(`[^\pL\pN_-]+`)

func drawsAllWindows(picture string) bool { return strings.Contains(picture, windowMark) }

// picturePath fills in the window's title, or its number where titles do not tell windows apart,
// and the picture's number in a series.
func (o *Order) picturePath(p *plan.Plan, window, number int) (string, error) {
	path := output.Number(o.Picture, number)
	named, _, titled := strings.Cut(path, windowMark)
	if !titled {
		return path, nil
	}
	nameOf := func(w *plan.Window) string { return strings.Trim(unsafeName.ReplaceAllString(w.Title, "-"), "-") }
	name, seen := nameOf(p.Windows[window]), map[string]bool{"": true}
	for _, w := range p.Windows {
		key := strings.ToLower(nameOf(w))
		if seen[key] {
			name = strconv.Itoa(window + 1)
		}
		seen[key] = true
	}
	path = strings.ReplaceAll(path, windowMark, name)
	folder, _ := filepath.Split(named)
	return path, output.Confine(folder, path)
}

func (r *run) film(path, title string, size [2]int) video.Spec {
	return video.Spec{Path: path, Size: size, FPS: r.FPS, Title: title, FFmpeg: r.machine.Config.Video.FFmpeg}
}

func (r *run) draw(ctx context.Context, number int) error {
	for i, v := range r.views {
		path, err := r.picturePath(r.session.Plan, i, number)
		if err != nil {
			return err
		}
		img, err := v.Screenshot(ctx)
		switch {
		case err != nil:
		case video.Is(path):
			err = r.pictures.addFrame(i, r.film(path, v.Window.Title, v.Size), img)
		default:
			err = r.pictures.addPNG(path, img, r.session.Notes())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// pictures are encoded beside the simulation. Only the main thread uses it.
type pictures struct {
	films   []*video.Encoder // by view; nil before its first frame
	pending []chan error     // of the PNG files under way, oldest first
}

func newPictures(views int) *pictures { return &pictures{films: make([]*video.Encoder, views)} }

func (p *pictures) addFrame(view int, spec video.Spec, img *image.NRGBA) (err error) {
	if p.films[view] == nil {
		if p.films[view], err = spec.Start(); err != nil {
			return err
		}
	}
	return p.films[view].Add(img)
}

// addPNG waits while every core has a picture, or those under way fill their share of memory.
func (p *pictures) addPNG(path string, img *image.NRGBA, notes []picture.Note) error {
	const mostBytes = 512 << 20
	if err := p.waitUntil(max(1, min(runtime.GOMAXPROCS(0), mostBytes/len(img.Pix))) - 1); err != nil {
		return err
	}
	done := make(chan error, 1)
	p.pending = append(p.pending, done)
	go func() { done <- picture.Write(path, img, notes...) }()
	return nil
}

func (p *pictures) waitUntil(left int) (err error) {
	for ; len(p.pending) > left; p.pending = p.pending[1:] {
		err = cmp.Or(err, <-p.pending[0])
	}
	return err
}

// wait returns when every PNG file is in its place.
func (p *pictures) wait() error { return p.waitUntil(0) }

func (p *pictures) finish() error {
	err := p.wait()
	for _, film := range p.films {
		if film != nil {
			err = cmp.Or(err, film.Finish())
		}
	}
	return err
}

// discard drops the videos that are not finished.
func (p *pictures) discard() {
	_ = p.wait() // the run has failed already
	for _, film := range p.films {
		if film != nil {
			film.Discard()
		}
	}
}
