package api

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"strconv"
	"sync"

	"tandem/internal/files/export"
	"tandem/internal/front/server/wire"
	"tandem/internal/run"
	"tandem/internal/run/history"
)

// fitsInMemory reports whether an array goes to the run as it is, and not in a file. The history and the journal then each keep it.
func (s *Server) fitsInMemory(size int64) bool {
	const tiny, small, inAll = 4 << 10, 256 << 10, 8 << 20
	return size <= tiny || size <= small && s.inMemory.Add(size) <= inAll
}

func asNotFound(err error) error {
	if _, isUnknown := errors.AsType[run.NoSuchBuffer](err); isUnknown {
		return wire.WithStatus(http.StatusNotFound, err)
	}
	return err
}

// readBuffer takes a copy, so that the run goes on however slow the client is.
func (s *Server) readBuffer(w http.ResponseWriter, r *http.Request) error {
	name := r.PathValue("name")
	reply, err := s.ask(r.Context(), run.Describe{Buffer: name})
	if err != nil {
		return asNotFound(err)
	}
	if reply.Bytes() >= leastSpareBytes {
		done, err := s.reading.take(r.Context())
		if err != nil {
			return err
		}
		defer done()
	}
	room, err := s.spare.take(int(reply.Bytes()))
	if err != nil {
		return err
	}
	giveBack := sync.OnceFunc(func() { s.spare.put(room) })
	defer giveBack()
	reply, err = s.ask(r.Context(), run.Read{Buffer: name, Room: room})
	if err != nil {
		return asNotFound(err)
	}
	set := export.Set{Fields: []export.Field{reply.Field}}
	format, err := export.For(".npy", set.Fields)
	if err != nil {
		return err
	}
	var length counter
	if err := format.Write(&length, set); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Length", strconv.FormatInt(int64(length), 10))
	// The client asks again as soon as it has the last byte, and must find the memory free by then.
	most := &allButLast{w: w, left: int64(length)}
	if format.Write(most, set) == nil { // Now only the client can fail.
		giveBack()
		_, _ = w.Write([]byte{most.last})
	}
	return nil
}

// allButLast passes on a stream of a known length, and keeps its last byte.
type allButLast struct {
	w    io.Writer
	left int64
	last byte
}

func (a *allButLast) Write(p []byte) (int, error) {
	a.left -= int64(len(p))
	if a.left > 0 || len(p) == 0 {
		return a.w.Write(p)
	}
	a.last = p[len(p)-1]
	n, err := a.w.Write(p[:len(p)-1])
	return n + 1, err
}

// counter counts what is written to it.
type counter int64

func (c *counter) Write(p []byte) (int, error) {
	*c += counter(len(p))
	return len(p), nil
}

// writeBuffer gives the run nothing until all of the array has arrived.
func (s *Server) writeBuffer(w http.ResponseWriter, r *http.Request) error {
	name := r.PathValue("name")
	reply, refusal := s.ask(r.Context(), run.Describe{Buffer: name, ToWrite: true})
	most := mostArrayBytes(reply.Field)
	body := http.MaxBytesReader(w, r.Body, most)
	var write run.Command
	switch {
	case r.ContentLength > most && refusal == nil:
		return tooLarge(name, most)
	case refusal == nil:
		write, refusal = s.receive(reply.Field, body)
	}
	if refusal == nil {
		return s.carryOut(w, r.WithContext(context.WithoutCancel(r.Context())), write) // The run must take over the file.
	}
	if _, isLarge := errors.AsType[*http.MaxBytesError](refusal); isLarge {
		return tooLarge(name, most)
	}
	if r.ContentLength <= most { // A client may not read the answer until it has sent everything.
		_, _ = io.Copy(io.Discard, body)
	}
	return asNotFound(refusal)
}

// mostArrayBytes lets an array of a wider type in, to be refused for its type.
func mostArrayBytes(f export.Field) int64 {
	const header, widest = 1 << 20, 8
	if f.Name == "" {
		return header
	}
	if f.Type.Struct != nil {
		return header + 2*f.Bytes()
	}
	return header + f.Bytes()/int64(f.Type.Scalar.Size())*widest
}

// receive reads an array, and gives the command that writes it.
func (s *Server) receive(f export.Field, body io.Reader) (run.Command, error) {
	if s.fitsInMemory(f.Bytes()) {
		contents := bytes.NewBuffer(make([]byte, 0, f.Bytes()))
		err := f.ReadNPY(contents, body)
		return run.Write{Buffer: f.Name, Contents: contents.Bytes()}, err
	}
	file, err := history.NewArrayFile(s.Folder, func(w io.Writer) error { return f.ReadNPY(w, body) })
	return run.WriteFile{Buffer: f.Name, File: file}, err
}
