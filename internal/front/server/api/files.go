package api

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"strconv"
	"time"

	"tandem/internal/fault"
	"tandem/internal/files/picture"
	"tandem/internal/front/server/wire"
	"tandem/internal/gpu/guard"
	"tandem/internal/run"
)

// These limit a picture that a client asks for.
const (
	longestSide = 8192
	mostPixels  = 1 << 25
)

// CheckPictureSize refuses one past the limits.
func CheckPictureSize(size [2]int) error {
	if max(size[0], size[1]) <= longestSide && size[0]*size[1] <= mostPixels {
		return nil
	}
	fix := fmt.Sprintf("Ask for at most %d pixels a side, and %d in all. `tandem render` draws any size.", longestSide, mostPixels)
	return wire.Refuse(http.StatusRequestEntityTooLarge, fix, "a picture of %dx%d is too large for the server", size[0], size[1])
}

// draw makes the route of a picture or a figure.
func (s *Server) draw(contentType string) func(http.ResponseWriter, *http.Request) error {
	return func(w http.ResponseWriter, r *http.Request) error {
		query := wire.QueryOf(r)
		draw := run.Draw{Name: r.URL.Path, Window: query.Int("window", 1, 1) - 1, Scale: query.Number("scale", 0, 0.25, 32), Admit: CheckPictureSize}
		sizeText := query.Text("size")
		size, isSize := picture.ParseSize(sizeText)
		if !isSize {
			return fault.Inputf(fault.Pos{}, "size is %.40q", sizeText).Try("Give the width and the height in pixels, as in 640x480.")
		}
		if err := query.Err(); err != nil {
			return err
		}
		if err := CheckPictureSize(size); err != nil { // The run may be in the middle of slow steps.
			return err
		}
		draw.Size = size
		done, err := s.drawing.take(r.Context())
		if err != nil {
			return err
		}
		defer done()
		reply, err := s.ask(r.Context(), draw)
		if err != nil {
			return err
		}
		var file bytes.Buffer
		if err := reply.Encode(&file); err != nil {
			return err
		}
		done()
		w.Header().Set("Content-Type", contentType)
		w.Header().Set("Content-Length", strconv.Itoa(file.Len()))
		_, _ = file.WriteTo(w) // A client that has gone needs no answer.
		return nil
	}
}

// readCheckpoint goes through a file, so that the run goes on however slow the client is.
func (s *Server) readCheckpoint(w http.ResponseWriter, r *http.Request) error {
	file, err := os.CreateTemp(s.Folder, "checkpoint-")
	if err != nil {
		return guard.TempDirError(err)
	}
	defer os.Remove(file.Name()) //nolint:errcheck // It would go with its folder.
	defer file.Close()
	if _, err := s.ask(r.Context(), run.CopyCheckpoint{To: file}); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	r.Header.Del("Range") // The next request would get a part of another state.
	http.ServeContent(w, r, "", time.Time{}, file)
	return nil
}

func (s *Server) writeCheckpoint(w http.ResponseWriter, r *http.Request) error {
	if r.ContentLength != 0 {
		if err := readJSON(w, r, &struct{}{}, "{}, since the server chooses the path"); err != nil {
			return err
		}
	}
	reply, err := s.ask(r.Context(), run.Checkpoint{})
	if err == nil {
		wire.WriteJSON(w, http.StatusOK, object{"path": reply.Path, "step": reply.Step})
	}
	return err
}
