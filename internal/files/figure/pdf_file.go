package figure

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"crypto/sha256"
	"fmt"
	"hash"
	"io"
)

// pdfFile writes the numbered objects of a PDF file, and the table of their places.
type pdfFile struct {
	out     *bufio.Writer
	written int
	digest  hash.Hash // It has all that was written, and gives the file its identifier.
	offsets []int     // Object n starts at offsets[n-1].
}

// reference is the number of an object.
type reference int

func (r reference) String() string { return fmt.Sprintf("%d 0 R", int(r)) }

func newPDFFile(out *bufio.Writer) *pdfFile {
	f := &pdfFile{out: out, digest: sha256.New()}
	fmt.Fprint(f, "%PDF-1.4\n%\xe2\xe3\xcf\xd3\n") // The comment tells programs that the file is not text.
	return f
}

func (f *pdfFile) Write(p []byte) (int, error) {
	f.written += len(p)
	f.digest.Write(p)
	return f.out.Write(p)
}

// reserve numbers an object that others must name before it can be written.
func (f *pdfFile) reserve() reference {
	f.offsets = append(f.offsets, 0)
	return reference(len(f.offsets))
}

// define writes an object that was reserved.
func (f *pdfFile) define(r reference, format string, args ...any) {
	f.offsets[r-1] = f.written
	fmt.Fprintf(f, "%d 0 obj\n", int(r))
	fmt.Fprintf(f, format, args...)
	fmt.Fprint(f, "\nendobj\n")
}

// add writes a new object.
func (f *pdfFile) add(format string, args ...any) reference {
	r := f.reserve()
	f.define(r, format, args...)
	return r
}

// addStream compresses what write gives it into a new stream, whose dictionary gets some further entries.
func (f *pdfFile) addStream(entries string, write func(io.Writer)) reference {
	var data bytes.Buffer
	compressor := zlib.NewWriter(&data)
	write(compressor)
	_ = compressor.Close() // A buffer never fails.
	return f.add("<< /Filter /FlateDecode /Length %d %s >>\nstream\n%s\nendstream", data.Len(), entries, data.Bytes())
}

func (f *pdfFile) finish(catalog, info reference) {
	start := f.written
	fmt.Fprintf(f, "xref\n0 %d\n0000000000 65535 f \n", len(f.offsets)+1)
	for _, offset := range f.offsets {
		fmt.Fprintf(f, "%010d 00000 n \n", offset)
	}
	id := fmt.Sprintf("<%X>", f.digest.Sum(nil)[:16])
	fmt.Fprintf(f, "trailer\n<< /Size %d /Root %s /Info %s /ID [%s %s] >>\n", len(f.offsets)+1, catalog, info, id, id)
	fmt.Fprintf(f, "startxref\n%d\n%%%%EOF\n", start)
}

// pdfString writes any text as a string. In hexadecimal digits, nothing needs escaping.
func pdfString(text string) string { return fmt.Sprintf("<FEFF%X>", utf16BE(text)) }
