package plan

import (
	"slices"

	"tandem/internal/scene"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// Post is a layer of type post. OpenGL puts a view's frame into images of the scene, from which the
// scene's derive passes make the picture that is shown.
type Post struct {
	Layer *Layer

	Frame, Depth *scene.Buffer // OpenGL fills these. One of them may be nil.
	Picture      *scene.Buffer
}

// Filled returns the images that OpenGL fills.
func (p *Post) Filled() []*scene.Buffer {
	return slices.DeleteFunc([]*scene.Buffer{p.Frame, p.Depth}, func(b *scene.Buffer) bool { return b == nil })
}

// PostOf returns the post layer that a view draws, or nil.
func (p *Plan) PostOf(view *View) *Post {
	for _, post := range p.Posts {
		if slices.Contains(view.Layers, post.Layer) {
			return post
		}
	}
	return nil
}

// ReadPost is the LayerType of a post layer. That has no drawing, and joins the plan's Posts instead.
func ReadPost(r *LayerReader) any {
	colors := []string{"rgba8", "rgba16", "rgba16f", "rgba32f"}
	frame, depth := r.Node.Get("frame"), r.Node.Get("depth")
	post := &Post{Layer: r.Layer, Picture: r.postImage(r.Node.Need("picture", `"NAME"`), colors)}
	if frame != nil {
		post.Frame = r.postImage(frame, colors)
	}
	if depth != nil {
		post.Depth = r.postImage(depth, []string{"r32f"})
	}
	switch {
	case r.failed:
	case frame == nil && depth == nil:
		r.Node.Errorf("a post layer needs frame, depth or both").
			Try("Name the images that OpenGL is to fill. To show an image that needs neither, use a layer of type image.")
	case post.Frame == post.Picture:
		frame.Errorf("%s is both the frame and the picture", post.Frame.Name).Try("A kernel cannot read and write one image. Declare a second one.")
	default:
		r.planner.plan.Posts = append(r.planner.plan.Posts, post)
	}
	return nil
}

// postImage returns the image that n names, if it has the window's size and one of the formats.
// Otherwise it returns nil, and the reader has Failed.
func (r *LayerReader) postImage(n *tomldoc.Node, formats []string) *scene.Buffer {
	b := r.planner.reader.Buffer(n)
	switch {
	case b == nil:
	case b.Format == nil || !slices.Contains(formats, b.Format.Name):
		n.Errorf("%s is %s, which does not suit %s in a layer of type post", b.Name, r.describe(b), n.Key).
			Try("Declare it under [images], as in: %s = { format = %q, size = \"window\" }", b.Name, formats[0])
	case !r.planner.hasWindowSize(b):
		n.Errorf("%s does not have the window's size, which %s needs in a layer of type post", b.Name, n.Key).Try(`Give it size = "window".`)
	default:
		return b
	}
	r.failed = true
	return nil
}

// hasWindowSize reports whether b has one element for each pixel of a view. Its size may be any
// expression, so it is tried in a tiny view and in a huge one, whose sides no factor divides.
func (p *planner) hasWindowSize(b *scene.Buffer) bool {
	vars := p.plan.NewVars()
	for _, window := range [][2]float64{{1, 2}, {100003, 100019}} {
		copy(vars[scene.WindowSlot:], window[:])
		p.plan.Update(vars)
		matches := func(axis *formula.Formula, pixels float64) bool { return axis.Value(vars) == pixels }
		if !slices.EqualFunc(b.Size, window[:], matches) {
			return false
		}
	}
	return true
}

// checkPosts refuses a view that draws more than one post layer.
func (p *planner) checkPosts() {
	for _, w := range p.plan.Windows {
		for _, view := range w.Views {
			first := p.plan.PostOf(view)
			for _, post := range p.plan.Posts {
				if post != first && slices.Contains(view.Layers, post.Layer) {
					post.Layer.Node.Errorf("a view draws both this post layer and the one on %s", first.Layer.Pos.From(post.Layer.Pos)).
						Try("A view has one final picture. To chain effects, have one [[derive]] pass read what another writes.")
				}
			}
		}
	}
}
