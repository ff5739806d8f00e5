//go:build linux

package output

import (
	"encoding/json"
	"fmt"
	"image"
	"strings"
	"testing"
)

// videoStream is what ffprobe finds.
type videoStream struct {
	Codec         string `json:"codec_name"`
	Width, Height int
	Frames        int    `json:"nb_read_frames,string"`
	Rate          string `json:"r_frame_rate"`
	Title         string
}

func (b bench) probe(name string) videoStream {
	b.t.Helper()
	var found struct {
		Streams [1]videoStream
		Format  struct{ Tags struct{ Title string } }
	}
	if err := json.Unmarshal(b.tool("ffprobe", "-v", "error", "-count_frames", "-show_streams", "-show_format", "-of", "json", "file:"+name), &found); err != nil {
		b.t.Fatal(err)
	}
	found.Streams[0].Title = found.Format.Tags.Title
	return found.Streams[0]
}

// frames decodes a video as its own tags say.
func (b bench) frames(name string) (all []*image.NRGBA) {
	b.t.Helper()
	f := b.probe(name)
	raw := b.tool("ffmpeg", "-v", "error", "-i", "file:"+name, "-sws_flags", "accurate_rnd+full_chroma_int", "-pix_fmt", "rgba", "-f", "rawvideo", "-")
	for size := 4 * f.Width * f.Height; len(raw) >= size; raw = raw[size:] {
		all = append(all, &image.NRGBA{Pix: raw[:size], Stride: 4 * f.Width, Rect: image.Rect(0, 0, f.Width, f.Height)})
	}
	return all
}

// The left half is grey and counts the steps. The right half has colours that a wrong matrix would shift by 20 or more.
const card = `title = %s
	[images]
	count = { format = "rgba8", size = [1, 1], fill = "#000000" }
	colors = { format = "rgba8", size = [1, 2], values = [[[0.1255, 0.753, 0.251, 1]], [[0.8784, 0.1882, 0.0627, 1]]] }
	[[step]]
	fill = { buffer = "count", value = ["(step + 1) * 10 / 255", "(step + 1) * 10 / 255", "(step + 1) * 10 / 255", 1] }
	[[layers]]
	type = "image"
	source = "count"
	bounds = [[0, 0], [2, 2]]
	[[layers]]
	type = "image"
	source = "colors"
	bounds = [[2, 0], [4, 2]]`

func TestVideosHoldEveryFrameInItsColours(t *testing.T) {
	const title = `-y; "Å" $(id) %d a=b\`
	for _, c := range []struct {
		name, codec   string
		width, height int
	}{{"-even: 'é'.MP4", "h264", 128, 64}, {"odd.mp4", "h264", 131, 65}, {"pipe:1.webm", "vp9", 131, 65}, {"odd.gif", "gif", 131, 65}} {
		t.Run(c.codec, func(t *testing.T) {
			b := newBench(t)
			b.Write("card.toml", fmt.Sprintf(card, "'"+title+"'"))
			r := b.must(fmt.Sprintf("card.toml --steps 21 --every 2 --fps 25 --size %dx%d", c.width, c.height), "--output="+c.name)
			want := videoStream{c.codec, c.width, c.height, 11, "25/1", title}
			if c.codec == "gif" {
				want.Title = ""
			}
			if got := b.probe(c.name); got != want || strings.Contains(r.Stderr, "4:4:4") != (c.name == "odd.mp4") {
				t.Fatalf("got %+v, want %+v\n%s", got, want, r.Stderr)
			}
			for i, frame := range b.frames(c.name) {
				for at, want := range map[image.Point][3]int{{32, 32}: {20 * i, 20 * i, 20 * i}, {96, 16}: {0xe0, 0x30, 0x10}, {96, 48}: {0x20, 0xc0, 0x40}} {
					for channel, level := range want {
						if off := int(frame.Pix[frame.PixOffset(at.X, at.Y)+channel]) - level; off < -3 || off > 3 {
							t.Fatalf("frame %d has %v at %v, want %v", i, frame.At(at.X, at.Y), at, want)
						}
					}
				}
			}
		})
	}
}

func TestVideoProblemsAreFoundBeforeTheRun(t *testing.T) {
	b := newBench(t)
	const forever = "walk.toml --steps 2000000000 "
	b.render(forever+"-o a.mp4").Expect(t, 2, `a video needs --every`)
	b.render(forever+"--every 1 --fps 60 -o a.gif").Expect(t, 2, `^a.gif: .*cannot show 60 pictures a second`)
	b.render(forever+"--every 1 --size 70000x2 -o a.gif").Expect(t, 3, `^a.gif: ffmpeg cannot encode this at 70000x2`)
	b.Setenv("PATH", b.Path("empty"))
	b.render(forever+"--every 1 -o a.mp4").Expect(t, 3, `^a.mp4: a video needs ffmpeg`, `apt install ffmpeg`)
	b.holds(".", "walk.cl", "walk.toml")
}

// The limit on a file's size stands in for a full disk, for ffmpeg alone.
func TestFailingEncoderKeepsTheEarlierVideo(t *testing.T) {
	b := newBench(t)
	b.ffmpegAfter("trap '' XFSZ; ulimit -f 1")
	for _, name := range []string{"out/a.gif", "out/a.mp4", "out/a.webm"} {
		b.Write(name, "earlier")
		b.render("walk.toml --steps 20 --every 1 -o "+name).Expect(t, 1, "^"+name+`: ffmpeg could not write the video: .*too large`)
		if got := string(b.Read(name)); got != "earlier" {
			t.Errorf("%s holds %.20q", name, got)
		}
	}
	b.holds("out", "a.gif", "a.mp4", "a.webm")
}
