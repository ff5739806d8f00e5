// Speed draws the table of peers in a page as a chart, in an SVG file of the same name.
package main

import (
	"fmt"
	"log"
	"os"
	"strconv"
	"strings"

	"gonum.org/v1/plot/vg"

	"tandem/e2e/internal/chart"
	"tandem/internal/curve"
	"tandem/internal/ui/plot"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: speed PAGE.md")
	}
	page := os.Args[1]
	text, err := os.ReadFile(page)
	if err != nil {
		log.Fatal(err)
	}
	rows, err := readRows(string(text))
	if err != nil {
		log.Fatalf("%s: %v", page, err)
	}
	if err := chart.Write(strings.TrimSuffix(page, ".md")+".svg", plotOf(rows), 640, vg.Length(80+28*len(rows))); err != nil {
		log.Fatal(err)
	}
}

// row is one benchmark. Its speed is a multiple of its peer's.
type row struct {
	name, peer string
	speed      float64
}

// readRows reads the tables whose last heading is "The peer is".
func readRows(page string) (rows []row, err error) {
	inside := false
	for line := range strings.Lines(page) {
		inside = strings.Contains(line, "| The peer is |") || inside && strings.HasPrefix(line, "|")
		if !inside || !strings.HasPrefix(line, "| `") {
			continue
		}
		cells := strings.Split(strings.NewReplacer("`", "", ",", "").Replace(strings.Trim(line, "| \r\n")), " | ")
		if len(cells) != 5 {
			return nil, fmt.Errorf("the row of %s has %d cells, and not 5", cells[0], len(cells))
		}
		own, ownErr := strconv.ParseFloat(cells[2], 64)
		peer, peerErr := strconv.ParseFloat(cells[3], 64)
		if ownErr != nil || peerErr != nil {
			return nil, fmt.Errorf("the row of %s lacks a number", cells[0])
		}
		speed := own / peer
		if cells[1] == "ms" {
			speed = peer / own
		}
		rows = append(rows, row{name: cells[0], peer: cells[4], speed: speed})
	}
	if rows == nil {
		return nil, fmt.Errorf("there is no table with the heading %q", "The peer is")
	}
	return rows, nil
}

func plotOf(rows []row) plot.Plot {
	top, bottom := -0.7, float64(len(rows))-0.3
	p := plot.Plot{
		Title: "Speed on an H100, as a multiple of the peer’s",
		Y:     plot.Axis{Range: &[2]float64{bottom, top}},
	}
	bars := plot.Series{Style: plot.Rows, Color: chart.Color(0)}
	notes := plot.Series{Style: plot.Markers}
	longest := 1.0
	for i, r := range rows {
		p.Y.Names = append(p.Y.Names, r.name)
		bars.Points = append(bars.Points, curve.Point{X: r.speed, Y: float64(i)})
		notes.Points = append(notes.Points, curve.Point{X: max(r.speed, 1), Y: float64(i)})
		notes.Notes = append(notes.Notes, fmt.Sprintf("%.2f × %s", r.speed, r.peer))
		longest = max(longest, r.speed)
	}
	peer := plot.Series{Label: "the peer", Style: plot.Line, Color: chart.Color(1), Width: 2, Points: []curve.Point{{X: 1, Y: top}, {X: 1, Y: bottom}}}
	p.Series = []plot.Series{bars, peer, notes}
	p.Legend.At = &[2]float64{1, 0}
	p.X.Range = &[2]float64{0, 1.4 * longest} // The notes need the room.
	return p
}
