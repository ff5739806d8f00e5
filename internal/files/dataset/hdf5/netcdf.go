package hdf5

import (
	"math"
	"path"
	"slices"
	"strings"

	"tandem/internal/files/dataset"
)

// conventionalAttributes are those of a dataset that dimension scales, netCDF and the CF conventions give a meaning.
const conventionalAttributes = `CLASS NAME _Netcdf4Dimid _Netcdf4Coordinates units axis bounds climatology coordinates grid_mapping
	_FillValue missing_value valid_range valid_min valid_max scale_factor add_offset _Unsigned`

func (v *variable) isScale() bool {
	return v.attributes["CLASS"].text == "DIMENSION_SCALE" && len(v.shape) > 0
}

// isDummy reports whether netCDF made the dataset only to stand for a dimension that has no coordinates.
func (v *variable) isDummy() bool {
	return v.isScale() && strings.HasPrefix(v.attributes["NAME"].text, "This is a netCDF dimension but not a netCDF variable")
}

// name drops the prefix that netCDF gives a variable that is called as a dimension is, but is not its coordinate.
func (v *variable) name() string {
	group, base := path.Split(v.path)
	return group + strings.TrimPrefix(base, "_nc4_non_coord_")
}

// conventions is what the datasets of a file say about each other.
type conventions struct {
	isNetCDF bool // A netCDF library wrote the file.
	// Without this, an attribute such as scale_factor may mean anything, as it does in cosmology.
	followsCF bool
	scales    map[identity]*variable
	minor     map[*variable]bool
}

func conventionsOf(file *contents) *conventions {
	c := &conventions{scales: map[identity]*variable{}, minor: map[*variable]bool{}}
	c.isNetCDF = file.root.has("_NCProperties") || file.root.has("_nc3_strict")
	byName := map[string]*variable{}
	for _, v := range file.variables {
		byName[v.name()] = v
		c.isNetCDF = c.isNetCDF || v.isDummy() || v.attributes.has("_Netcdf4Dimid") || v.attributes.has("_Netcdf4Coordinates")
		c.minor[v] = v.isScale()
		if v.isScale() && c.scales[v.identity] == nil {
			c.scales[v.identity] = v
		}
	}
	c.followsCF = c.isNetCDF || len(c.scales) > 0 || strings.Contains(file.root["Conventions"].text, "CF")
	for _, v := range file.variables {
		for _, attribute := range []string{"bounds", "climatology", "coordinates", "grid_mapping"} {
			for name := range strings.FieldsSeq(v.attributes[attribute].text) {
				if named := resolve(byName, path.Dir(v.path), name); named != nil && named != v {
					c.minor[named] = true
				}
			}
		}
	}
	return c
}

// resolve looks for a variable in a group and then in those around it.
func resolve(byName map[string]*variable, group, name string) *variable {
	if path.IsAbs(name) {
		return byName[name[1:]]
	}
	for byName[path.Join(group, name)] == nil && path.Dir(group) != group {
		group = path.Dir(group)
	}
	return byName[path.Join(group, name)]
}

// dimension is the scale of one of a variable's axes, or nil.
func (c *conventions) dimension(v *variable, axis int) *variable {
	switch {
	case v.isScale() && axis == 0:
		return c.scales[v.identity]
	case axis < len(v.scales):
		return c.scales[v.scales[axis]]
	}
	return nil
}

// timeDimension is the one that counts the frames, with their number, or nil. Of several it takes one that
// is said to be time before one that is only unlimited, and then the one that leads the most variables.
func (c *conventions) timeDimension(variables []*variable) (time *variable, frames int) {
	leads, lengths := map[*variable]int{}, map[*variable]int{}
	best := 0
	for _, v := range variables {
		d := c.dimension(v, 0)
		if d == nil || v.isDummy() || v.shape[0] == 0 || v.storage.isVast(v.bytes()) {
			continue
		}
		// Along an unlimited dimension, each variable is only as long as it has been written.
		lengths[d] = max(lengths[d], v.shape[0])
		if c.minor[v] || !d.isTime() && (!d.unlimited || !c.isNetCDF) {
			continue
		}
		leads[d]++
		score := leads[d]
		if d.isTime() {
			score += len(variables)
		}
		if score > best {
			time, best = d, score
		}
	}
	return time, lengths[time]
}

func (v *variable) isTime() bool {
	return slices.Contains([]string{"time", "t"}, strings.ToLower(path.Base(v.path))) ||
		strings.EqualFold(v.attributes["axis"].text, "T") || slices.Contains(strings.Fields(v.attributes["units"].text), "since")
}

// gridAxis is a dimension with its coordinates.
type gridAxis struct {
	name        string
	first, step float64
	length      int
	isCounted   bool // They are uneven, so first and step count its cells.
}

// axisOf is nil if there are no coordinates.
func axisOf(scale *variable, coordinates []float64) *gridAxis {
	n := len(coordinates)
	if even := evenAxis(scale, coordinates); even != nil || n == 0 {
		return even
	}
	counted := &gridAxis{name: path.Base(scale.path) + " (cells)", first: 0.5, step: 1, length: n, isCounted: true}
	if coordinates[n-1] < coordinates[0] {
		counted.first, counted.step = float64(n)-0.5, -1
	}
	return counted
}

// evenAxis is nil unless the coordinates are evenly spaced.
func evenAxis(scale *variable, coordinates []float64) *gridAxis {
	n := len(coordinates)
	if n == 0 {
		return nil
	}
	first, last, step := coordinates[0], coordinates[n-1], 1.0
	if n > 1 {
		step = (last - first) / float64(n-1)
	}
	// Coordinates have often been rounded, and Gaussian latitudes are nearly even. No value may move by more than this.
	tolerance := math.Abs(step) / 20
	for i, coordinate := range coordinates {
		if isInPlace := math.Abs(coordinate-first-float64(i)*step) < tolerance; !isInPlace {
			return nil
		}
	}
	name := path.Base(scale.path)
	if unit := scale.attributes["units"].text; unit != "" {
		name += " (" + unit + ")"
	}
	return &gridAxis{name: name, first: first, step: step, length: n}
}

// gridOf takes up to three axes, slowest first.
func gridOf(axes []*gridAxis) *dataset.Grid {
	grid := dataset.Aligned([3]float64{}, [3]float64{1, 1, 1})
	for i := range axes {
		axis := axes[len(axes)-1-i]
		grid.Origin[i], grid.Steps[i][i], grid.Names[i] = axis.first, axis.step, axis.name
		grid.Counted[i] = axis.isCounted
	}
	return grid
}
