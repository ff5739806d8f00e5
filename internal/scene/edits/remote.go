package edits

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/tomldoc"
)

// SetParams gives the edits that set params by name. The values are TOML, and are taken as --set takes them:
// each must have as many components as the param, and a float stays a float.
func SetParams(p *plan.Plan, values map[string]string) (edits []tomldoc.Edit, err error) {
	var names []string
	for _, param := range p.Params {
		names = append(names, param.Name)
	}
	var errs fault.List
	for _, name := range slices.Sorted(maps.Keys(values)) {
		i := slices.Index(names, name)
		if i < 0 {
			errs.Inputf(fault.Pos{}, "unknown parameter %q", name).Suggest(name, "parameters", names)
			continue
		}
		param := p.Params[i]
		value := tomldoc.ParseValue(name, name, values[name], &errs)
		if param.SizeOf != "" && value.Inline() != param.Source {
			errs.Inputf(param.Pos, "%s is %s, as the file that is loaded into %s has it", name, param.Source, param.SizeOf).Try("Start the run again with a file of the other size, or with none.")
			continue
		}
		_, isText := value.AsText()
		if given := len(value.List()); given != param.Value.Width() && !isText {
			errs.Add(WrongWidth(param, given))
			continue
		}
		edits = append(edits, tomldoc.Edit{Path: param.Path, Value: sourceFor(param, value)})
	}
	return edits, errs.Err()
}

// WrongWidth is the error of a value with another number of components than its param.
func WrongWidth(param *scene.Param, given int) error {
	return fault.Inputf(param.Pos, "%s takes %s, and got %d", param.Name, fault.Count(param.Value.Width(), "number"), given).Try("Give as many as it has now: %s", param.Source)
}

// sourceFor keeps a param's kind: a switch stays true or false, a number stays a number, and a float keeps its point.
func sourceFor(param *scene.Param, value *tomldoc.Node) string {
	var words []string
	for _, item := range value.List() {
		word := item.Inline()
		if text, isText := item.AsText(); isText && param.Value.Real && param.Form != scene.Colour && !strings.ContainsAny(text, ".#") {
			word = tomldoc.Quote("1.0 * (" + text + ")")
		}
		if param.Form == scene.Truth {
			words = append(words, cmp.Or(map[string]string{"0": "false", "1": "true"}[word], word))
			continue
		}
		word = cmp.Or(map[string]string{"false": "0", "true": "1"}[word], word)
		if _, err := strconv.ParseInt(word, 10, 64); err == nil && param.Value.Real {
			word += ".0"
		}
		words = append(words, word)
	}
	return oneOrList(words)
}

// NamesFile reports whether the value of a layer's or a buffer's key is a path.
func NamesFile(key string) bool { return key == "file" || key == "fragment" || key == "vertex" }

// NameOtherFile reports whether edits of layers or buffers would have a scene read a file that it does not read already.
func NameOtherFile(p *plan.Plan, edits []tomldoc.Edit) bool {
	absolute := func(f scene.File) scene.File {
		if whole, err := filepath.Abs(f.Path); err == nil && !f.Builtin {
			f.Path = whole
		}
		return f
	}
	var isOther func(key string, n *tomldoc.Node) bool
	isOther = func(key string, n *tomldoc.Node) bool {
		if path, isText := n.AsText(); isText && NamesFile(key) {
			return !slices.ContainsFunc(p.Files, func(f scene.File) bool { return absolute(f) == absolute(p.File.Beside(path)) })
		}
		return slices.ContainsFunc(n.Items, func(item *tomldoc.Node) bool {
			if n.IsArray() {
				return isOther(key, item)
			}
			return isOther(item.Key, item)
		})
	}
	return slices.ContainsFunc(edits, func(e tomldoc.Edit) bool {
		if e.Value == "" || len(e.Path) > 0 && slices.Contains([]string{"params", "probes"}, e.Path[0]) {
			return false
		}
		var errs fault.List
		value := tomldoc.Parse("", "value = "+e.Value, &errs).Peek("value")
		return value == nil || errs.Len() > 0 || len(e.Path) == 0 || isOther(e.Path[len(e.Path)-1], value)
	})
}
