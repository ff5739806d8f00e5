package data

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"io"
	"math"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/files/dataset"
	"tandem/internal/files/decode"
)

// isNPZ reports whether a file is a zip archive that starts with a .npy file.
func isNPZ(head []byte) bool {
	return bytes.HasPrefix(head, []byte("PK\x03\x04")) && bytes.Contains(head[:min(len(head), 512)], []byte(".npy"))
}

// readNPZ reads what numpy.savez and numpy.savez_compressed write.
func readNPZ(source dataset.Source) (*dataset.File, error) {
	section, err := source.From(0)
	if err != nil {
		return nil, err
	}
	defer section.Close()
	archive, err := zip.NewReader(section, section.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // No member is unpacked to the disk.
		return nil, decode.Refuse("the list of arrays at the end of the archive is missing or damaged").Try("%s\nA .npz file is written by numpy.savez.", decode.CutShortRemedy)
	}
	frame := &dataset.Frame{}
	taken := map[string]bool{}
	for i, entry := range archive.File {
		name, isArray := strings.CutSuffix(entry.Name, ".npy")
		if !isArray {
			continue
		}
		arrays, err := describeNPZMember(source, i, entry, section.Size())
		if err != nil {
			// Its other arrays can be read, so this one fails only when it is chosen.
			arrays = []*dataset.Array{dataset.Unreadable(name, npzError(name, err))}
		}
		for _, a := range arrays {
			if entry.Method != zip.Store && a.Refusal == nil {
				a.Packed = int64(entry.CompressedSize64)
			}
			if !taken[a.Name] {
				frame.Arrays = append(frame.Arrays, a)
			}
			taken[a.Name] = true
		}
	}
	if len(archive.File) == 1 {
		frame = frameOfRecords(frame.Arrays)
	}
	return dataset.Single(frame), nil
}

// describeNPZMember gives the array of an archive's member, or one for each field of a structured array.
func describeNPZMember(source dataset.Source, index int, entry *zip.File, archiveBytes int64) ([]*dataset.Array, error) {
	member, array, err := openNPZMember(entry, archiveBytes)
	if err != nil {
		return nil, err
	}
	defer member.Close()
	name, size := strings.TrimSuffix(entry.Name, ".npy"), int64(entry.UncompressedSize64)
	open := func(values npyDecoder) (io.ReadCloser, error) {
		return streamNPZMember(source, index, name, array, values)
	}
	if array.isStructured() {
		return array.fields(name+".", size, open)
	}
	c, err := array.plain(member, size)
	if err != nil {
		return nil, err
	}
	values := func(r io.Reader) (io.Reader, error) {
		c, err := array.plain(r, size)
		if err != nil {
			return nil, err
		}
		return c.values()
	}
	return []*dataset.Array{{Name: name, Scalar: c.Scalar, Shape: c.Shape, Open: func() (io.ReadCloser, error) { return open(values) }}}, nil
}

// openNPZMember reads the header of an array in an archive of so many bytes.
func openNPZMember(entry *zip.File, archiveBytes int64) (*npzMember, npyArray, error) {
	packed, unpacked := entry.CompressedSize64, entry.UncompressedSize64
	if packed > uint64(archiveBytes) || unpacked > math.MaxInt64 || unpacked/decode.MaxDeflateRatio > packed || entry.Method == zip.Store && unpacked != packed {
		return nil, npyArray{}, decode.Refuse("it claims %d bytes, which the %s of the file cannot hold", unpacked, fault.Bytes(archiveBytes)).Try("The file is damaged. Save it again.")
	}
	r, err := entry.Open()
	if err != nil {
		return nil, npyArray{}, err
	}
	member := &npzMember{r, entry}
	array, err := readNPYArray(member, int64(unpacked))
	return member, array, err
}

func streamNPZMember(source dataset.Source, index int, name string, array npyArray, decoder npyDecoder) (io.ReadCloser, error) {
	return source.Stream(0, func(section *io.SectionReader) (io.Reader, error) {
		archive, _ := zip.NewReader(section, section.Size()) // It was read before, so an error means a change.
		if archive == nil || index >= len(archive.File) || archive.File[index].Name != name+".npy" {
			return nil, fileChanged()
		}
		member, again, err := openNPZMember(archive.File[index], section.Size())
		if err != nil {
			return nil, npzError(name, err)
		}
		if !again.equals(array) {
			return nil, fileChanged()
		}
		values, err := decoder(member)
		if err != nil {
			return nil, npzError(name, err)
		}
		return npzValues{values, member, name}, nil
	})
}

// npzMember is one .npy file in an archive.
type npzMember struct {
	io.ReadCloser
	entry *zip.File
}

// finish reads what is left, which has the archive check the member's length and checksum.
func (m *npzMember) finish() error {
	_, err := io.Copy(io.Discard, m.ReadCloser)
	return err
}

// restart first makes sure that the member is whole, since whoever reads it again sets memory aside for it.
func (m *npzMember) restart() (io.Reader, error) {
	if err := m.finish(); err != nil {
		return nil, err
	}
	r, err := m.entry.Open()
	if err == nil {
		m.ReadCloser = r
	}
	return r, err
}

// npzValues words the errors of unpacking an array.
type npzValues struct {
	io.Reader
	member *npzMember
	name   string
}

func (v npzValues) Read(p []byte) (int, error) {
	n, err := v.Reader.Read(p)
	if errors.Is(err, io.EOF) {
		err = cmp.Or(v.member.finish(), err)
	}
	if err != nil && !decode.IsEOF(err) {
		err = npzError(v.name, err)
	}
	return n, err
}

func npzError(name string, err error) error {
	if e, forUser := errors.AsType[*fault.Error](err); forUser {
		return decode.Refuse("the array %.60q: %s", name, e.What).Try("%s", e.Fix)
	}
	return decode.Refuse("the array %.60q does not unpack to what the archive says of it: %v", name, err).Try("The file is damaged. Save it again.")
}
