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
	raw := b.tool("ffmpeg", "-v", "error", "-i", "file:"+name, "-fps_mode", "passthrough", "-sws_flags", "accurate_rnd+full_chroma_int", "-pix_fmt", "rgba", "-f", "rawvideo", "-")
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

// Half of white's light is 188 in sRGB. Half of orange's is 188, 93, 0.
const translucent = `background = "#00000000"
	buffers.u = { type = "uchar4", values = [[[255, 255, 255, 128], [255, 128, 0, 128]]] }
	layers = [{ type = "image", source = "u" }]`

func (b bench) expectTranslucent(name string, frames int) {
	b.t.Helper()
	all := b.frames(name)
	if len(all) != frames {
		b.t.Errorf("%s has %d frames, want %d", name, len(all), frames)
	}
	tolerance := 2 // This is what 8-bit YUV loses.
	if strings.HasSuffix(name, ".gif") {
		tolerance = 0
	}
	for i, frame := range all {
		for x, want := range map[int][3]int{16: {188, 188, 188}, 48: {188, 93, 0}} {
			for channel, level := range want {
				if off := int(frame.Pix[frame.PixOffset(x, 16)+channel]) - level; max(off, -off) > tolerance {
					b.t.Fatalf("frame %d of %s has %v, want %v", i, name, frame.At(x, 16), want)
				}
			}
		}
	}
	tags := b.tool("ffprobe", "-v", "error", "-show_entries", "stream=color_range,color_space,color_transfer,color_primaries", "-of", "csv=p=0", name)
	if !strings.HasSuffix(name, ".gif") && !strings.HasPrefix(string(tags), "tv,bt709,iec61966-2-1,bt709") {
		b.t.Errorf("%s is tagged %s", name, tags)
	}
}

func TestVideoIsCompositedInLinearLight(t *testing.T) {
	b := newBench(t)
	b.Write("half.toml", translucent)
	for _, name := range []string{"a.gif", "a.mp4", "a.webm"} {
		b.must("half.toml --steps 1 --every 1 --size 64x32 -o " + name)
		b.expectTranslucent(name, 2)
	}
}

// Debian's ffmpeg has no OpenH264, so this gives its name to x264, and takes x264's own away.
const onlyOpenH264 = `for word; do
	shift
	case "$word" in libx264) word=libmissing;; libopenh264) word=libx264;; esac
	set -- "$@" "$word"
done`

func TestMP4WithoutX264(t *testing.T) {
	b := newBench(t)
	b.Write("half.toml", translucent)
	const command = "half.toml --steps 2 --every 1 --size 65x32 --checkpoint c -o a.mp4"
	expect := func(width, frames int) {
		t.Helper()
		if got := b.probe("a.mp4"); got.Codec != "h264" || got.Width != width || got.Height != 32 || got.Rate != "30/1" {
			t.Errorf("got %+v, want a width of %d", got, width)
		}
		b.expectTranslucent("a.mp4", frames)
	}
	b.ffmpegAfter(onlyOpenH264)
	b.must(command).Expect(t, 0, `^a.mp4: this ffmpeg has only OpenH264.* 66x32$`)
	b.must(command + " --resume c")
	expect(66, 5)

	// The run moves to a machine with x264, and back.
	b.ffmpegAfter("")
	b.must(command + " --resume c")
	expect(65, 7)
	b.ffmpegAfter(onlyOpenH264)
	b.must(command + " --resume c")
	expect(66, 9)

	b.ffmpegAfter(strings.Replace(onlyOpenH264, "word=libx264", "word=libmissing", 1))
	b.render(command).Expect(t, 3, `no encoder libx264 or libopenh264`)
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
