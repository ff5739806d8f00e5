//go:build linux

package runs

import (
	"bytes"
	"encoding/csv"
	"encoding/xml"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"slices"
	"strconv"

	"tandem/internal/files/checkpoint"
)

// span lists the numbers from first to last, a stride apart.
func span(first, last, stride int) (numbers []int) {
	for n := first; n <= last; n += stride {
		numbers = append(numbers, n)
	}
	return numbers
}

// series names files by a format and their numbers, from 0.
func series(format string, last int) (names []string) {
	for n := range last + 1 {
		names = append(names, fmt.Sprintf(format, n))
	}
	return names
}

// table reads a CSV file, whose rows must all be as long as its header.
func (f folder) table(name string) (header []string, rows [][]string) {
	f.t.Helper()
	records, err := csv.NewReader(bytes.NewReader(f.Read(name))).ReadAll()
	if err != nil || len(records) == 0 {
		f.t.Fatalf("%s is no table: %v", name, err)
	}
	return records[0], records[1:]
}

func (f folder) integer(text string) int {
	f.t.Helper()
	n, err := strconv.Atoi(text)
	f.check(err)
	return n
}

// countedSteps gives the steps of a probes file whose first probe must equal the step.
func (f folder) countedSteps(name string) (steps []int) {
	f.t.Helper()
	_, rows := f.table(name)
	for _, row := range rows {
		if row[2] != row[0] {
			f.t.Fatalf("%s has the row %q, whose probe is not its step", name, row)
		}
		steps = append(steps, f.integer(row[0]))
	}
	return steps
}

func (f folder) expectRows(name string, steps []int) {
	f.t.Helper()
	if got := f.countedSteps(name); !slices.Equal(got, steps) {
		f.t.Errorf("%s has rows for the steps %v, want %v", name, got, steps)
	}
}

// dataSet is an entry of a .pvd file.
type dataSet struct {
	Time float64 `xml:"timestep,attr"`
	File string  `xml:"file,attr"`
}

func (f folder) collection(name string) []dataSet {
	f.t.Helper()
	var file struct {
		Entries []dataSet `xml:"Collection>DataSet"`
	}
	f.check(xml.Unmarshal(f.Read(name), &file))
	return file.Entries
}

// frames decodes a video, and neither drops nor repeats a frame to fit its rate.
func (f folder) frames(name string) (all []image.Image) {
	f.t.Helper()
	stream := bytes.NewReader(f.tool("ffmpeg", "-v", "error", "-i", "file:"+name, "-fps_mode", "passthrough", "-vf", "setpts=100*N/TB",
		"-pix_fmt", "rgb24", "-c:v", "png", "-f", "image2pipe", "-"))
	for stream.Len() > 0 {
		frame, err := png.Decode(stream)
		f.check(err)
		all = append(all, frame)
	}
	return all
}

// dialOf reads the step that a picture of dial.toml or chaos.toml shows. The cells are 8 pixels
// wide in the one, and a little narrower in the other, which has a margin.
func dialOf(picture image.Image) (step int) {
	for bit := range 16 {
		x := 64 + (float64(bit)-7.5)*7.75
		if color.GrayModel.Convert(picture.At(int(x), 8)).(color.Gray).Y > 128 {
			step |= 1 << bit
		}
	}
	return step
}

func (f folder) stepsShown(video string) (steps []int) {
	f.t.Helper()
	for _, frame := range f.frames(video) {
		steps = append(steps, dialOf(frame))
	}
	return steps
}

func (f folder) expectFrames(video string, steps []int) {
	f.t.Helper()
	if got := f.stepsShown(video); !slices.Equal(got, steps) {
		f.t.Errorf("%s shows the steps %v, want %v", video, got, steps)
	}
}

// stepOf reads a checkpoint's step.
func (f folder) stepOf(name string) int {
	f.t.Helper()
	header, err := checkpoint.ReadHeader(f.Path(name))
	f.check(err)
	return header.Step
}

// expectCount resumes a checkpoint of a scene like count.toml, and wants its step and its first probe.
func (f folder) expectCount(scene, name string, step int, count float64) {
	f.t.Helper()
	f.must(scene+" --probes /dev/stdout --resume "+name).Expect(f.t, 0, fmt.Sprintf(`\Astep,.*\n%d,[^,]*,%v\n`, step, count))
}
