package checkpoint

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"tandem/internal/files/output"
)

const (
	magic     = output.CheckpointMagic
	format    = 2              // Write gives this one, and Open also reads the earlier ones.
	leadBytes = len(magic) + 8 // The format and the header's length follow the magic bytes.
	sumBytes  = 4
	maxHeader = 16 << 20
)

// Write writes the header, and then what contents gives for each of its buffers.
func Write(w io.Writer, h *Header, contents func(buffer int, w io.Writer) error) error {
	if !h.plausible() { // Such a file must never take the place of one that can be resumed.
		return errors.New("checkpoint: the header could not be read back")
	}
	text, err := json.Marshal(h)
	if err != nil {
		return err
	}
	if len(text) > maxHeader {
		return fmt.Errorf("the scene's names and parameters take over %d bytes", maxHeader)
	}
	lead := binary.LittleEndian.AppendUint32([]byte(magic), format)
	lead = binary.LittleEndian.AppendUint32(lead, uint32(len(text)))
	err = section(w, int64(len(lead)+len(text)), func(w io.Writer) error {
		_, err := w.Write(append(lead, text...))
		return err
	})
	if err != nil {
		return err
	}
	for i, b := range h.Buffers {
		if err := section(w, b.Bytes, func(w io.Writer) error { return contents(i, w) }); err != nil {
			return err
		}
	}
	return nil
}

// section writes size bytes and their checksum.
func section(w io.Writer, size int64, fill func(io.Writer) error) error {
	var t tally
	if err := fill(io.MultiWriter(w, &t)); err != nil {
		return err
	}
	if t.bytes != size {
		return fmt.Errorf("checkpoint: %d bytes were given for %d", t.bytes, size)
	}
	return binary.Write(w, binary.LittleEndian, t.sum)
}

// tally counts and sums what is written to it.
type tally struct {
	bytes int64
	sum   uint32
}

func (t *tally) Write(p []byte) (int, error) {
	t.bytes += int64(len(p))
	t.sum = crc32.Update(t.sum, crc32.IEEETable, p)
	return len(p), nil
}
