package data

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

// fan is the run of a mesh's triangles that a polygon was cut into, all from its first corner.
type fan struct{ first, triangles int }

// recutConcave cuts each polygon anew whose fan reaches outside it. That must wait for the
// positions, which may come after the faces.
func (m *meshBuilder) recutConcave() {
	var corners []uint32
	for _, f := range m.fans {
		triangles := m.Triangles[f.first:][:f.triangles]
		corners = append(corners[:0], triangles[0][0], triangles[0][1])
		p := polygon{positions: m.Positions}
		for _, t := range triangles {
			corners = append(corners, t[2])
			p.normal = p.normal.Add(p.cross(t[0], t[1], t[2]))
		}
		if slices.ContainsFunc(triangles, func(t [3]uint32) bool { return p.turn(t[0], t[1], t[2]) < 0 }) {
			p.clipEars(corners, triangles)
		}
	}
}

// polygon measures turns as they are seen from the side that it faces.
type polygon struct {
	positions [][3]float32
	normal    mgl64.Vec3
}

func (p polygon) point(corner uint32) mgl64.Vec3 {
	v := p.positions[corner]
	return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])}
}

func (p polygon) cross(a, b, c uint32) mgl64.Vec3 {
	return p.point(b).Sub(p.point(a)).Cross(p.point(c).Sub(p.point(a)))
}

// turn is positive if the way from a through b to c turns as the polygon does.
func (p polygon) turn(a, b, c uint32) float64 { return p.cross(a, b, c).Dot(p.normal) }

// clipEars fills triangles, which are two fewer than the corners. It cuts off one corner after
// another whose triangle holds no other.
func (p polygon) clipEars(corners []uint32, triangles [][3]uint32) {
	for i, tried := 1, 0; len(corners) > 3 && tried < len(corners); {
		n := len(corners)
		i %= n
		ear := [3]uint32{corners[(i+n-1)%n], corners[i], corners[(i+1)%n]}
		if !p.isEar(ear, corners) {
			i++
			tried++
			continue
		}
		triangles[0] = ear
		triangles = triangles[1:]
		corners = slices.Delete(corners, i, i+1)
		tried = 0
	}
	// More than three are left only of a polygon that crosses itself, and so has no inside.
	for i := 2; i < len(corners); i++ {
		triangles[i-2] = [3]uint32{corners[0], corners[i-1], corners[i]}
	}
}

func (p polygon) isEar(ear [3]uint32, corners []uint32) bool {
	a, b, c := ear[0], ear[1], ear[2]
	if turn := p.turn(a, b, c); turn <= 0 {
		return turn == 0 // A triangle without area covers nothing.
	}
	return !slices.ContainsFunc(corners, func(other uint32) bool {
		// A face with a hole comes to some corners twice.
		isOwn := p.positions[other] == p.positions[a] || p.positions[other] == p.positions[b] || p.positions[other] == p.positions[c]
		return !isOwn && p.turn(a, b, other) >= 0 && p.turn(b, c, other) >= 0 && p.turn(c, a, other) >= 0
	})
}
