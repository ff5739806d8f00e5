package video

import (
	"bytes"
	"encoding/json"
	"errors"
	"hash/crc32"
	"io"
	"os"
)

// label says which frames of a run a file holds. It is a comment at the end of a resumable video
// and of each of its finished parts. Unlike ffmpeg's metadata, every format can hold it, and it
// does not outlive an edit by another program. Its JSON is stored in users' files.
type label struct {
	First int `json:"first"` // This is the number of the first frame.
	End   int `json:"end"`   // This is one more than the number of the last.
	kind
	OpenH264 bool `json:"openh264,omitempty"` // That encoder made it, and not x264.
}

// kind is what two files must have in common to be joined.
type kind struct {
	Size  [2]int  `json:"size"`
	FPS   float64 `json:"fps"`
	Title uint32  `json:"title_crc"`
}

const labelPrefix = "Tandem frames "

func (s Spec) kind() kind {
	return kind{Size: s.Size, FPS: s.rate(), Title: crc32.ChecksumIEEE([]byte(s.Title))}
}

// writeLabel ends a finished file with a label, and returns when all of it is on the disk.
func writeLabel(path string, l label) error {
	text, err := json.Marshal(l)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	f, _ := formatOf(path)
	_, err = file.Seek(-f.trailer, io.SeekEnd)
	if err == nil {
		_, err = file.Write(f.comment(append([]byte(labelPrefix), text...)))
	}
	return errors.Join(err, file.Sync(), file.Close())
}

// readLabel reports whether there is a file at path, and it has a label.
func readLabel(path string) (l label, found bool) {
	const longest = 256
	file, err := os.Open(path)
	if err != nil {
		return l, false
	}
	defer file.Close()
	_, _ = file.Seek(-longest, io.SeekEnd) // A shorter file is read from its start.
	end, _ := io.ReadAll(io.LimitReader(file, longest))
	_, text, found := bytes.Cut(end, []byte(labelPrefix))
	err = json.NewDecoder(bytes.NewReader(text)).Decode(&l)
	return l, found && err == nil && l.First < l.End && l.FPS > 0
}
