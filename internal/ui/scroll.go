package ui

// scrollState is what a scrollbar or a scrolling area remembers.
type scrollState struct {
	offset, content float64
	grabbedAt       float64 // The drag of the thumb began at this offset.
	follows         bool    // The area stays at its end, until the user next does something.
}

func (u *UI) scrollState(name string) *scrollState {
	if u.scrolls == nil {
		u.scrolls = map[string]*scrollState{}
	}
	if u.scrolls[name] == nil {
		u.scrolls[name] = &scrollState{}
	}
	return u.scrolls[name]
}

// ScrollbarWidth is what a scrollbar takes of an area's edge.
const ScrollbarWidth = 10

// Scrollbar shows which part of a total is in sight, along the longer side of its track, and returns the new offset.
// A press beside the thumb takes the thumb there.
func (u *UI) Scrollbar(name string, track Rect, offset, shown, total float64) float64 {
	if total <= shown {
		return 0
	}
	axis, start, length := 1, track.Y, track.H
	if track.W > track.H {
		axis, start, length = 0, track.X, track.W
	}
	size := max(min(24, length/2), length*shown/total)
	perPixel := (total - shown) / (length - size)
	s, drag := u.scrollState(name), u.Dragged(name, track, "")
	if drag.Began {
		s.grabbedAt = offset
		if along := u.grabbed[axis] - start - offset/perPixel; along < 0 || along > size {
			s.grabbedAt += (along - size/2) * perPixel
		}
	}
	if drag.Moved {
		offset = s.grabbedAt + drag.By[axis]*perPixel
	}
	offset = max(0, min(offset, total-shown))
	thumb := Rect{track.X + 3, start + offset/perPixel, 4, size}
	if axis == 0 {
		thumb = Rect{start + offset/perPixel, track.Y + 3, size, 4}
	}
	if u.Over(track) || drag.Held {
		u.Fill(thumb.Inset(-1, -1), 3, DimTextColor)
	} else {
		u.Fill(thumb, 2, OutlineColor)
	}
	return offset
}

// ScrollToEnd has an area show its end, and whatever is next added there.
func (u *UI) ScrollToEnd(name string) { u.scrollState(name).follows = true }

// Scroll lays out contents that may be higher than r. They cut what they need off the top of the rectangle
// that they are given, which is as high as r at first. If sticky is set, an area that is at its end stays there.
func (u *UI) Scroll(name string, r Rect, sticky bool, contents func(page *Rect)) {
	s := u.scrollState(name)
	atEnd := s.offset >= s.content-r.H-1
	page := Rect{r.X, r.Y - s.offset, r.W, r.H}
	u.Within(r, func() { contents(&page) })
	s.content = r.H - page.H
	if field := u.fields.reveal; field != (Rect{}) && r.Has(field.X, r.Y) {
		s.offset += max(0, field.Bottom()+8-r.Bottom()) - max(0, r.Y+8-field.Y)
		u.fields.reveal = Rect{}
	}
	s.follows = s.follows && u.input.Kind != Press && u.input.Kind != Wheel
	if sticky && atEnd || s.follows {
		s.offset = s.content
	}
	s.offset = max(0, min(s.offset-48*u.Scrolled(r), s.content-r.H))
	s.offset = u.Scrollbar(name+" scrollbar", r.CutRight(ScrollbarWidth).Inset(0, 2), s.offset, r.H, s.content)
}
