package scene

import (
	"slices"

	"tandem/internal/fault"
	"tandem/internal/files/data"
)

// part is what the buffer takes of its file's geometry.
func (d *bufferDraft) part() string {
	return d.read["part"].Choice("vertices", "faces", string(data.Corners), string(data.Segments), string(data.BoxEdges))
}

// rows is the part, unless that is the vertices or the faces.
func (d *bufferDraft) rows() data.Rows {
	if part := d.part(); part != "vertices" && part != "faces" {
		return data.Rows(part)
	}
	return ""
}

// wantsFaces reports whether the buffer takes a mesh file's triangles, and not its vertices.
func (d *bufferDraft) wantsFaces() bool { return d.part() == "faces" }

// drafts returns those of [buffers] and [images].
func (l *loader) drafts() (all []*bufferDraft) {
	for _, sym := range l.symbols {
		if sym.draft != nil {
			all = append(all, sym.draft)
		}
	}
	return all
}

// meshOf returns the buffers that hold one mesh with a buffer of faces: the one that its key
// vertices names, and those that have its file.
func (l *loader) meshOf(faces *bufferDraft) (mesh []*bufferDraft) {
	var named *symbol
	if n := faces.read["vertices"]; n.NeedText() {
		named = l.findKind(n.Text(""), bufferKind, n.Pos)
	}
	for _, d := range l.drafts() {
		hasItsFile := d.file != nil && faces.file != nil && l.path(d.file).isSame(l.path(faces.file))
		if d == faces || hasItsFile || named != nil && d == named.draft {
			mesh = append(mesh, d)
		}
	}
	return mesh
}

// withWholeMeshes adds to the loads so that a mesh file which is loaded into one buffer of a mesh goes
// into the others too. Otherwise the faces of one file would index the vertices of another.
func (l *loader) withWholeMeshes(loads []Setting) []Setting {
	for _, faces := range l.drafts() {
		if !faces.wantsFaces() {
			continue
		}
		mesh := l.meshOf(faces)
		for _, load := range slices.Clone(loads) {
			if slices.ContainsFunc(mesh, func(d *bufferDraft) bool { return d.Name == load.Name }) {
				loads = l.spreadLoad(loads, load, mesh, faces)
			}
		}
	}
	return loads
}

// spreadLoad repeats a load for each buffer of a mesh that has none, if its file has faces.
func (l *loader) spreadLoad(loads []Setting, load Setting, mesh []*bufferDraft, faces *bufferDraft) []Setting {
	lacking := slices.DeleteFunc(slices.Clone(mesh), func(d *bufferDraft) bool { return hasSetting(loads, d.Name) })
	if len(lacking) == 0 {
		return loads
	}
	file := l.loadedFile(load)
	array, err := l.openPlainly(file)
	switch {
	case err != nil: // The load itself reports it, or has the options that the file needs.
	case array.HasFaces():
		for _, d := range lacking {
			loads = append(loads, Setting{Name: d.Name, Value: load.Value, Pos: load.Pos})
		}
	case faces.file == nil && slices.Contains(lacking, faces):
		l.errs.Inputf(load.Pos, "%s has no faces, and %s needs those of the vertices in %s", file, faces.Name, load.Name).
			Try("Load a mesh, such as an STL file. Or give the triangles too, with --load %s=FILE.", faces.Name)
	}
	return loads
}

// noteFaceFiles marks the buffers of faces, and finds the files from which they may take them.
func (l *loader) noteFaceFiles(loads []Setting) {
	for _, d := range l.drafts() {
		if !d.wantsFaces() {
			continue
		}
		d.HoldsFaces = true
		d.vertices, _ = d.read["vertices"].AsText()
		if d.file != nil {
			l.faceFiles = append(l.faceFiles, l.path(d.file))
		}
		for _, load := range loads {
			if load.Name == d.Name {
				l.faceFiles = append(l.faceFiles, l.loadedFile(load))
			}
		}
	}
}

// FacesOf returns the first buffer of faces that index b: it names b as its vertices, or has the same file.
func (s *Scene) FacesOf(b *Buffer) *Buffer {
	sameFile := func(x, y *Data) bool { return x != nil && y != nil && x.file.isSame(y.file) }
	for _, faces := range s.Buffers {
		sharesFile := sameFile(faces.File, b.File) || sameFile(faces.Load, b.Load)
		if faces.HoldsFaces && faces != b && (faces.vertices == b.Name || sharesFile) {
			return faces
		}
	}
	return nil
}

// partFor returns the part of a file that a buffer reads. Where the scene reads a file's faces, all
// its other buffers get the vertices that those index.
func (l *loader) partFor(d *bufferDraft, file File) data.Part {
	join := d.read["join"].Bool(false)
	if d.wantsFaces() {
		return data.Part{Faces: true, Join: join}
	}
	if l.takesSavedFaces(d, file) {
		return data.Part{Faces: true}
	}
	return data.Part{Shared: slices.ContainsFunc(l.faceFiles, file.isSame)}
}

// takesSavedFaces reports whether a buffer of three integers, which picks nothing itself, is given a mesh
// in a format of --save that has no array for it. A mesh's indices are saved as its faces, without their name.
func (l *loader) takesSavedFaces(d *bufferDraft, file File) bool {
	picks := d.read["part"] != nil || d.read["array"] != nil || l.loadedColumns(d) != nil
	if picks || d.Type.Width != 3 || d.ReadsAsReal() || d.planes != nil || !maySave(file) {
		return false
	}
	series, err := l.openSeries(file, l.dataOptions(d.read), nil)
	if err != nil {
		return false
	}
	a, err := series.Open(data.Selection{})
	if err != nil || a.Frame() == nil && !a.HasSavedNames() || a.Frame() != nil && !a.Scalar.Real() {
		return false
	}
	return !a.Holds(d.Name, data.Buffer{Width: 3}) && a.HasFaces()
}

// checkFaces refuses a buffer that is to hold triangles and cannot.
func (l *loader) checkFaces(d *bufferDraft) bool {
	if !d.wantsFaces() {
		for _, key := range []string{"vertices", "join"} {
			if n := d.read[key]; n != nil {
				n.Errorf("%s is for a buffer of faces", key).Try(`Add part = "faces", or leave it out.`)
			}
		}
		return true
	}
	if n := d.read["origin"]; n != nil {
		n.Errorf("faces have no origin").Try("Give it to the buffer of the vertices.")
		return false
	}
	if d.Type.Width != 3 || d.ReadsAsReal() {
		d.read["part"].Errorf("a face is three indices, and %s is %s", d.Name, fault.A(d.Kind())).Try(`Give it type = "uint3".`)
		return false
	}
	return true
}
