// Package config reads the settings: the user's config.toml over the embedded one.
package config

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"tandem/internal/fault"
	"tandem/internal/scene/tomldoc"
)

// Config holds every setting. The repository's config.toml explains each one, and gives its default.
// In the settings that are paths, a leading ~ has been replaced by the home folder.
type Config struct {
	Scene, Device, Interop   string
	Size                     [2]int
	Sizes                    string
	Panel                    bool
	VSync                    bool
	Samples                  int
	Screenshots, TestResults string
	Video                    Video
	Limits                   Limits
}

// Video says how videos are encoded.
type Video struct {
	FFmpeg, WindowFormat string
	FPS, WindowFPS       float64
}

// Limits say how much time and memory a run may take.
type Limits struct {
	Kernel, Driver, Trial, Replay time.Duration // Zero means no limit.

	History int64 // Snapshots may take this many bytes of the device.
}

// InteropModes are the values of the interop setting.
func InteropModes() []string { return []string{"auto", "shared", "copy"} }

// Load reads the default settings, and then the file at path over them. If path is empty, it reads
// the user's own config.toml, which need not exist.
func Load(defaults, path string) (Config, error) {
	var c Config
	var errs fault.List
	c.read(tomldoc.Parse("builtin:config.toml", defaults, &errs))
	optional := path == ""
	if optional {
		dir, err := os.UserConfigDir()
		if err != nil {
			return c, errs.Err() // An account without a home folder has no file.
		}
		path = filepath.Join(dir, "tandem", "config.toml")
	}
	text, err := readFile(path)
	switch {
	case err == nil:
		c.read(tomldoc.Parse(path, string(text), &errs))
	case !optional || !errors.Is(err, fs.ErrNotExist):
		errs.Inputf(fault.Pos{File: path}, "cannot read the settings: %v", errors.Unwrap(err)).Try("Check the path and its permissions.")
	}
	return c, errs.Err()
}

func readFile(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return tomldoc.ReadAll(f)
}

// read overrides the settings that a file gives, and keeps the others.
func (c *Config) read(root *tomldoc.Node) {
	c.Scene = readPath(root.Get("scene"), c.Scene)
	if device := root.Get("device"); device != nil {
		if index, isIndex := device.Value.(int64); isIndex {
			c.Device = strconv.FormatInt(index, 10)
		} else {
			c.Device = device.Text(c.Device)
		}
	}
	if interop := root.Get("interop"); interop != nil {
		c.Interop = interop.Choice(InteropModes()...)
	}

	window := root.Get("window").Table()
	if size := window.Get("size"); len(size.List()) == 2 {
		c.Size = [2]int{size.Items[0].Int(c.Size[0], 1), size.Items[1].Int(c.Size[1], 1)}
	} else if size != nil {
		size.Errorf("size takes a width and a height").Try("As in: size = [1280, 720]")
	}
	if sizes := window.Get("sizes"); sizes != nil {
		c.Sizes = sizes.Choice("auto", "full", "integrated", "cpu")
	}
	c.VSync = window.Get("vsync").Bool(c.VSync)
	c.Samples = window.Get("samples").Int(c.Samples, 1)
	c.Panel = window.Get("panel").Bool(c.Panel)

	folders := root.Get("folders").Table()
	c.Screenshots = readPath(folders.Get("screenshots"), c.Screenshots)
	c.TestResults = readPath(folders.Get("test_results"), c.TestResults)

	video := root.Get("video").Table()
	c.Video.FFmpeg = readPath(video.Get("ffmpeg"), c.Video.FFmpeg)
	c.Video.FPS = video.Get("fps").Number(c.Video.FPS, 0)
	c.Video.WindowFPS = video.Get("window_fps").Number(c.Video.WindowFPS, 0)
	if format := video.Get("window_format"); format != nil {
		c.Video.WindowFormat = format.Choice("mp4", "webm", "gif")
	}

	limits := root.Get("limits").Table()
	c.Limits.Kernel = readSeconds(limits.Get("kernel"), c.Limits.Kernel)
	c.Limits.Driver = readSeconds(limits.Get("driver"), c.Limits.Driver)
	c.Limits.Trial = readSeconds(limits.Get("trial"), c.Limits.Trial)
	c.Limits.Replay = readSeconds(limits.Get("replay"), c.Limits.Replay)
	const mib, mostMiB = 1 << 20, 1 << 30
	c.Limits.History = int64(min(limits.Get("history").Number(float64(c.Limits.History)/mib, 0), mostMiB) * mib)

	for _, table := range []*tomldoc.Node{root, window, folders, video, limits} {
		table.Done()
	}
}

// readPath reads a setting that is a path. No shell expands the text of a file, so readPath
// itself replaces a first folder called ~ with the home folder.
func readPath(setting *tomldoc.Node, fallback string) string {
	if !setting.NeedText() {
		return fallback
	}
	path := setting.Text(fallback)
	first, rest, _ := strings.Cut(filepath.ToSlash(path), "/")
	if first != "~" {
		return path
	}
	home, err := os.UserHomeDir()
	if err != nil {
		setting.Errorf("%s starts with ~, and there is no home folder: %v", setting.Key, err).Try("Write the whole path.")
		return fallback
	}
	return filepath.Join(home, rest)
}

// readSeconds reads a time limit.
func readSeconds(setting *tomldoc.Node, fallback time.Duration) time.Duration {
	const maxSeconds = 1e9 // Much more would overflow a Duration.
	seconds := min(setting.Number(fallback.Seconds(), 0), maxSeconds)
	return time.Duration(seconds * float64(time.Second))
}

// StateDir is the folder for what Tandem remembers between runs: unsaved work, and recent files. It is
// empty for an account without a home folder.
func StateDir() string {
	dir, err := os.UserConfigDir()
	if runtime.GOOS == "linux" {
		dir, err = os.UserHomeDir()
		dir = filepath.Join(dir, ".local", "state")
	}
	switch own := os.Getenv("XDG_STATE_HOME"); {
	case own != "":
		dir = own
	case err != nil:
		return ""
	}
	return filepath.Join(dir, "tandem")
}
