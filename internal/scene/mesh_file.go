package scene

import (
	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/files/data"
	"tandem/internal/scene/tomldoc"
)

// Mesh reads the file that n names, less the layer's origin.
func (r *LayerReader) Mesh(n *tomldoc.Node) (mesh *data.Mesh, err error) {
	d := Data{file: r.File(n), say: sayer(r.l.options.Log)}
	origin, centre := r.l.readOrigin(r.Node.Get("origin"), 3)
	if centre {
		if d.array, err = data.Open(d.file.String(), d.file.Open); err == nil && d.array.Faces && len(d.array.Default) == 3 {
			d.layout = data.Layout{Type: elem.Type{Scalar: elem.Float, Width: 3}, Columns: d.array.Default, Stride: d.array.Shape[1]}
			origin, err = d.findCentre()
		}
		if err != nil {
			return nil, err
		}
	}
	return data.ReadMesh(d.file.String(), d.file.Open, append(origin, 0, 0, 0), func(e *fault.Error) {
		d.say("warning", e.Try(`To keep them apart, give the layer origin = "centre".`))
	})
}
