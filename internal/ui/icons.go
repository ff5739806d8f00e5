package ui

import "math"

// Icon is a small picture of lines, in a square of 16.
type Icon int

// These are the icons.
const (
	MenuIcon Icon = iota
	ScenesIcon
	UndoIcon
	RedoIcon
	PointerIcon
	RulerIcon
	ProfileIcon
	ProbeIcon
	PivotIcon
	RestartIcon
	BackIcon
	PlayIcon
	PauseIcon
	ForwardIcon
	ChevronIcon
	OpensIcon
	UpIcon
	DownIcon
	CloseIcon
	CheckIcon
	EyeIcon
	ClosedEyeIcon
	FolderIcon
	FileIcon
	HomeIcon
)

// arc gives points round a centre, between two angles in degrees.
func arc(x, y, radius, from, to float64) (points []Point) {
	const steps = 14
	for i := range steps + 1 {
		sin, cos := math.Sincos((from + (to-from)*float64(i)/steps) * math.Pi / 180)
		points = append(points, Point{x + radius*cos, y - radius*sin})
	}
	return points
}

func square(x, y float64) []Point {
	const side = 4.5
	return []Point{{x, y}, {x + side, y}, {x + side, y + side}, {x, y + side}, {x, y}}
}

// shape gives an icon's lines, and the corners of a filled triangle if it has one.
func (icon Icon) shape() (lines [][]Point, filled []Point) {
	switch icon {
	case MenuIcon:
		return [][]Point{{{2, 3}, {14, 3}}, {{2, 8}, {14, 8}}, {{2, 13}, {14, 13}}}, nil
	case ScenesIcon:
		return [][]Point{square(2, 2), square(9.5, 2), square(2, 9.5), square(9.5, 9.5)}, nil
	case UndoIcon:
		return [][]Point{{{5.5, 2.5}, {2, 6}, {5.5, 9.5}}, append(append([]Point{{2, 6}}, arc(10, 9.75, 3.75, 90, -90)...), Point{7, 13.5})}, nil
	case RedoIcon:
		return [][]Point{{{10.5, 2.5}, {14, 6}, {10.5, 9.5}}, append(append([]Point{{14, 6}}, arc(6, 9.75, 3.75, 90, 270)...), Point{9, 13.5})}, nil
	case PointerIcon:
		return [][]Point{{{3, 2}, {13.5, 7}, {8.8, 8.8}, {7, 13.5}, {3, 2}}}, nil
	case RulerIcon:
		return [][]Point{{{1, 11}, {11, 1}, {15, 5}, {5, 15}, {1, 11}}, {{4.3, 7.7}, {6, 9.4}}, {{7.7, 4.3}, {9.4, 6}}}, nil
	case ProfileIcon:
		return [][]Point{{{1, 10}, {4, 10}, {6.5, 3}, {10, 13}, {12, 8}, {15, 8}}}, nil
	case ProbeIcon:
		return [][]Point{append(append([]Point{{8, 15}}, arc(8, 6, 4.7, -35, 215)...), Point{8, 15}), arc(8, 6, 1, 0, 360)}, nil
	case PivotIcon:
		return [][]Point{arc(8, 8, 5, 0, 360), {{8, 0.5}, {8.01, 5}}, {{8, 11}, {8.01, 15.5}}, {{0.5, 8}, {5, 8.01}}, {{11, 8}, {15.5, 8.01}}}, nil
	case RestartIcon:
		return [][]Point{arc(8.3, 8, 5.5, 150, -160), {{2.5, 1.8}, {3, 5.8}, {7, 5.3}}}, nil
	case BackIcon:
		return [][]Point{{{3.5, 3}, {3.5, 13}}}, []Point{{12.5, 3.5}, {6, 8}, {12.5, 12.5}}
	case PlayIcon:
		return nil, []Point{{4.5, 3}, {13, 8}, {4.5, 13}}
	case ForwardIcon:
		return [][]Point{{{12.5, 3}, {12.5, 13}}}, []Point{{3.5, 3.5}, {10, 8}, {3.5, 12.5}}
	case PauseIcon:
		return [][]Point{{{4.5, 2.5}, {4.5, 13.5}}, {{5.5, 2.5}, {5.5, 13.5}}, {{10.5, 2.5}, {10.5, 13.5}}, {{11.5, 2.5}, {11.5, 13.5}}}, nil
	case ChevronIcon:
		return [][]Point{{{4.5, 6.5}, {8, 10}, {11.5, 6.5}}}, nil
	case OpensIcon:
		return [][]Point{{{6.5, 4.5}, {10, 8}, {6.5, 11.5}}}, nil
	case UpIcon:
		return [][]Point{{{4, 7}, {8, 3}, {12, 7}}, {{8, 3}, {8.01, 13}}}, nil
	case DownIcon:
		return [][]Point{{{4, 9}, {8, 13}, {12, 9}}, {{8, 3}, {8.01, 13}}}, nil
	case CloseIcon:
		return [][]Point{{{4, 4}, {12, 12}}, {{12, 4}, {4, 12}}}, nil
	case CheckIcon:
		return [][]Point{{{4, 8.3}, {7, 11.2}, {12, 5}}}, nil
	case EyeIcon:
		return [][]Point{append(arc(8, 11.5, 8, 154, 26), arc(8, 4.5, 8, -26, -154)...), arc(8, 8, 1.6, 0, 360)}, nil
	case ClosedEyeIcon:
		return [][]Point{arc(8, 3, 8, -30, -150), {{4, 10}, {3, 12.3}}, {{8, 11}, {8.01, 13.3}}, {{12, 10}, {13, 12.3}}}, nil
	case FolderIcon:
		return [][]Point{{{1.5, 3}, {6, 3}, {8, 5}, {14.5, 5}, {14.5, 13}, {1.5, 13}, {1.5, 3}}}, nil
	case FileIcon:
		return [][]Point{{{3.5, 2}, {9.5, 2}, {12.5, 5}, {12.5, 14}, {3.5, 14}, {3.5, 2}}}, nil
	case HomeIcon:
		return [][]Point{{{2.5, 7}, {8, 2}, {13.5, 7}, {13.5, 14}, {2.5, 14}, {2.5, 7}}}, nil
	}
	return nil, nil
}

// Icon draws one in the middle of r.
func (u *UI) Icon(r Rect, icon Icon, color Color) {
	if !u.Shows(r) {
		return
	}
	lines, filled := icon.shape()
	if filled != nil {
		lines = append(lines, append(filled, filled[0])) // This gives it smooth edges.
	}
	corner := r.Centred(16, 16)
	for _, line := range lines {
		for i := range line {
			line[i] = Point{line[i][0] + math.Round(corner.X), line[i][1] + math.Round(corner.Y)}
		}
	}
	if filled != nil {
		u.Triangle([3]Point(lines[len(lines)-1]), color)
	}
	u.Lines(lines, 1.4, color)
}
