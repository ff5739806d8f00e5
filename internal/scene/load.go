package scene

import (
	"errors"

	"tandem/internal/fault"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// newestFormat is the latest version of the scene format that this build reads.
const newestFormat = 1

type loader struct {
	scene   *Scene
	options Options
	errs    fault.List

	symbols   []*symbol
	resolving []*symbol // the chain being resolved, to name a cycle
}

// Load reads and checks a scene. With errors it still gives the parts that are sound, unless
// the file is not TOML at all, so that the kernels can be checked in the same go.
func Load(file File, options Options) (*Scene, error) {
	s, err := load(file, options)
	if remedy := file.OtherUse(); s == nil && remedy != "" && file.Exists() {
		err = fault.Inputf(fault.Pos{File: file.String()}, "this is not a scene").Try("%s", remedy)
	}
	return s, err
}

func load(file File, options Options) (*Scene, error) {
	text, err := file.read(tomldoc.ReadAll)
	if err != nil {
		return nil, err
	}
	edited := string(text)
	if options.Edits != nil {
		if edited, err = tomldoc.Apply(tomldoc.Decode(edited), options.Edits...); err != nil {
			if _, own := parse(file, string(text), options); own != nil { // which says where the file itself is wrong
				err = own
			}
			return nil, err
		}
	}
	s, err := parse(file, edited, options)
	if s != nil {
		s.Text = string(text)
	}
	return s, err
}

func parse(file File, text string, options Options) (*Scene, error) {
	s := &Scene{File: file, Files: []File{file}, start: make(formula.Vars, builtinSlots)}
	s.start[ScaleSlot] = 1
	l := &loader{scene: s, options: options}
	s.loader = l
	root := tomldoc.Parse(file.String(), text, &l.errs)
	if root == nil {
		return nil, l.errs.Err()
	}
	if format := root.Get("format"); format.Int(1, 1) > newestFormat {
		format.Errorf("this scene has format %v, and this Tandem reads up to %d", format.Value, newestFormat).Try("Update Tandem.")
		return nil, l.errs.Err()
	}
	s.Title, s.Description = root.Get("title").Text(file.Name()), root.Get("description").Text("")

	l.declareParams(root)
	l.declareBuffers(root.Get("buffers"), false)
	l.declareBuffers(root.Get("images"), true)
	l.declareProbes(root.Get("probes"))
	l.declareTestProbes(root.Get("tests"))
	l.applySettings()
	l.applyLoads()
	l.resolveAll(paramKind, bufferKind)
	l.readTiming()
	l.checkRequirements(root.Get("require"))
	l.readPresets(root.Get("presets"))

	l.readProgram(root.Get("program"))
	l.readStages(root)
	l.resolveAll(probeKind)
	l.readLight(root)
	l.readLayers(root.Get("layers"))
	l.readWindows(root.Get("windows"), root.Get("camera"))
	l.readTests(root.Get("tests"))
	root.Done()
	return s, l.errs.Err()
}

// report records err at pos, unless the user has it already.
func (l *loader) report(err error, pos fault.Pos) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, e := range joined.Unwrap() {
			l.report(e, pos)
		}
	} else if err != nil && !errors.Is(err, formula.ErrReported) {
		l.errs.Add(fault.Locate(err, pos))
	}
}

// newSlots makes room for width more variables.
func (l *loader) newSlots(width int) int {
	l.scene.start = append(l.scene.start, make(formula.Vars, width)...)
	return len(l.scene.start) - width
}
