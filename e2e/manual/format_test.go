//go:build linux

package manual

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"tandem/internal/scene/schema"
)

// homes are the sections that explain each of the schema's definitions. Its own tests hold the schema to the parser.
var homes = map[string]string{
	"":              "scenes.md",
	"program":       "kernels.md#the-program",
	"param":         "scenes.md#params",
	"requirement":   "scenes.md#params",
	"note":          "scenes.md#notes",
	"buffer":        "scenes.md#buffers-and-images",
	"image":         "scenes.md#buffers-and-images",
	"read":          "data.md#the-read-table data.md#tables data.md#faces data.md#raw-binary",
	"pass":          "scenes.md#passes",
	"derivePass":    "scenes.md#passes scenes.md#stages",
	"fill":          "scenes.md#passes",
	"argumentTable": "kernels.md#arguments",
	"member":        "kernels.md#arguments",
	"sampler":       "kernels.md#arguments",
	"stencil":       "stencils.md#the-pass",
	"stencilField":  "stencils.md#the-pass",
	"radius":        "stencils.md#the-pass",
	"boundary":      "stencils.md#boundaries",
	"face":          "stencils.md#boundaries",
	"sort":          "blocks.md#sort",
	"scan":          "blocks.md#scan",
	"reduce":        "blocks.md#reduce",
	"histogram":     "blocks.md#histogram",
	"compact":       "blocks.md#compact",
	"grid":          "blocks.md#grid",
	"fft":           "fft.md#the-pass",
	"probe":         "scenes.md#probes",
	"layer":         "layers.md#layers",
	"blend":         "layers.md#points",
	"measure":       "layers.md#points layers.md#colour",
	"trails":        "layers.md#trails",
	"instances":     "layers.md#instances",
	"axisScale":     "layers.md#instances layers.md#colour",
	"color":         "layers.md#colour",
	"component":     "layers.md#colour",
	"quantity":      "layers.md#colour",
	"plotLayer":     "plots.md#the-layer layers.md#layers layers.md#text",
	"plotAxis":      "plots.md#axes",
	"plotSeries":    "plots.md#series",
	"light":         "light.md#light light.md#the-floor",
	"clip":          "light.md#clipping",
	"camera":        "layers.md#camera",
	"keyframe":      "layers.md#camera",
	"window":        "windows.md#several-windows-on-one-simulation",
	"view":          "windows.md#views",
	"test":          "testing.md#test-keys",
	"mouse":         "testing.md#test-keys",
	"migration":     "output.md#migrating-older-checkpoints",
	"oldBuffer":     "output.md#migrating-older-checkpoints",
	"oldImage":      "output.md#migrating-older-checkpoints",
}

// vocabulary is the keys and the choices in a part of the schema. Types are given by a rule, not a list.
func vocabulary(part any) (words []string) {
	switch v := part.(type) {
	case []any:
		for _, item := range v {
			words = append(words, vocabulary(item)...)
		}
	case map[string]any:
		keys, _ := v["properties"].(map[string]any)
		for key, value := range keys {
			words = append(words, key)
			if key != "type" && key != "format" {
				words = append(words, vocabulary(value)...)
			}
		}
		choices, _ := v["enum"].([]any)
		for _, choice := range choices {
			words = append(words, choice.(string))
		}
		for keyword, value := range v {
			if keyword != "properties" && keyword != "definitions" {
				words = append(words, vocabulary(value)...)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(words)))
}

// aboutLayer is a layer's section, with what is said above it of all layers and of its group.
func aboutLayer(t *testing.T, name string) string {
	var above [7]string
	for _, s := range sections(t, "docs/layers.md") {
		above[s.level] = s.text
		if s.anchor == name {
			return strings.Join(above[:s.level+1], "")
		}
	}
	return ""
}

func TestEverySceneKeyIsDocumented(t *testing.T) {
	var document map[string]any
	if err := json.Unmarshal([]byte(schema.JSON()), &document); err != nil {
		t.Fatal(err)
	}
	parts := document["definitions"].(map[string]any)
	parts[""] = document
	delete(parts, "type")
	for name, part := range parts {
		text, home := "", homes[name]
		for target := range strings.FieldsSeq(home) {
			more, _ := at(t, "docs/"+target)
			text += more
		}
		if layer, isLayer := strings.CutSuffix(name, "Layer"); isLayer && home == "" {
			text, home = aboutLayer(t, layer), "layers.md, under "+layer+","
		}
		words := vocabulary(part)
		if home == "" && len(words) > 0 {
			t.Errorf("homes does not say where %s is documented, which has %v", name, words)
			continue
		}
		for _, word := range words {
			if !names(text, word) {
				t.Errorf("%s lacks `%s`", home, word)
			}
		}
	}
}
