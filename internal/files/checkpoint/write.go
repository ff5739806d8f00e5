package checkpoint

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
)

const (
	magic     = "\x89TANDEM\n"
	version   = 1
	leadBytes = len(magic) + 8 // with the version and the header's length
	sumBytes  = 4
	maxHeader = 16 << 20
)

// Write writes the header, and then what contents gives for each of its buffers.
func Write(w io.Writer, h *Header, contents func(buffer int, w io.Writer) error) error {
	text, err := json.Marshal(h)
	if err != nil {
		return err
	}
	if len(text) > maxHeader {
		return fmt.Errorf("the scene's names and parameters take over %d bytes", maxHeader)
	}
	lead := binary.LittleEndian.AppendUint32([]byte(magic), version)
	lead = binary.LittleEndian.AppendUint32(lead, uint32(len(text)))
	err = section(w, int64(len(lead)+len(text)), func(w io.Writer) error {
		_, err := w.Write(append(lead, text...))
		return err
	})
	for i := 0; i < len(h.Buffers) && err == nil; i++ {
		err = section(w, h.Buffers[i].Bytes, func(w io.Writer) error { return contents(i, w) })
	}
	return err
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
	t.bytes, t.sum = t.bytes+int64(len(p)), crc32.Update(t.sum, crc32.IEEETable, p)
	return len(p), nil
}
