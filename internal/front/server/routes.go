package server

import (
	"embed"
	"io/fs"
	"mime"
	"net/http"
	"path"
	"strings"
	"time"

	"tandem/internal/front/server/wire"
)

//go:embed page
var page embed.FS

//go:embed openapi.json
var description []byte

func (s *Server) routes() []wire.Route {
	return []wire.Route{
		{Method: "GET", Path: "/events", Serve: withoutBody(s.events.serve)},
		{Method: "GET", Path: "/log", Serve: withoutBody(s.serveLog)},
		{Method: "GET", Path: "/openapi.json", Serve: withoutBody(serveDescription)},
	}
}

// handler lets nothing but the page's own files past without the token.
func (s *Server) handler() http.Handler {
	api := wire.NewMux(s.routes(), s.worker)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", "default-src 'self'; img-src 'self' blob:; frame-ancestors 'none'")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("Cache-Control", "no-store")
		isAPI := strings.HasPrefix(r.URL.Path, "/api/")
		err := s.gate.checkPlace(r)
		if err == nil && isAPI {
			err = s.gate.checkToken(r)
		}
		if err == nil && !isAPI {
			err = withoutBody(servePage)(w, r)
		}
		switch {
		case err != nil:
			ignoreBody(w, r)
			wire.WriteError(w, err)
		case isAPI:
			connectionOf(r).trusted.Store(true)
			api.ServeHTTP(w, r)
		}
	})
}

// ignoreBody has the connection closed after the answer, which would otherwise wait for a body that may never come.
func ignoreBody(w http.ResponseWriter, r *http.Request) {
	if r.ContentLength != 0 {
		w.Header().Set("Connection", "close")
		_ = connectionOf(r).SetReadDeadline(time.Now().Add(stallTime)) // It fails only on a connection that is closed already.
	}
}

func withoutBody(serve func(http.ResponseWriter, *http.Request) error) func(http.ResponseWriter, *http.Request) error {
	return func(w http.ResponseWriter, r *http.Request) error {
		ignoreBody(w, r)
		return serve(w, r)
	}
}

func servePage(w http.ResponseWriter, r *http.Request) error {
	name := strings.TrimPrefix(r.URL.Path, "/")
	if name == "" {
		name = "index.html"
	}
	contents, err := fs.ReadFile(page, "page/"+name)
	if err != nil || r.Method != http.MethodGet && r.Method != http.MethodHead {
		return wire.Refuse(http.StatusNotFound, "The page is at /, and the routes are under "+wire.Prefix+".", "there is no such route")
	}
	kind := mime.TypeByExtension(path.Ext(name))
	if path.Ext(name) == ".js" { // On Windows, other programs may have registered another type, with which no browser runs it.
		kind = "text/javascript; charset=utf-8"
	}
	w.Header().Set("Content-Type", kind)
	_, _ = w.Write(contents) // A client that has gone needs no answer.
	return nil
}

func (s *Server) serveLog(w http.ResponseWriter, _ *http.Request) error {
	lines, _ := s.Log.Lines()
	wire.WriteJSON(w, http.StatusOK, map[string][]string{"lines": append([]string{}, lines...)})
	return nil
}

func serveDescription(w http.ResponseWriter, _ *http.Request) error {
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(description) // A client that has gone needs no answer.
	return nil
}
