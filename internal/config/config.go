// Package config reads the settings: the user's config.toml over the embedded one.
package config

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"tandem/internal/fault"
	"tandem/internal/scene/tomldoc"
)

// Config is every setting. The repository's config.toml explains each, and holds its default.
type Config struct {
	Scene, Device, Interop   string
	Size                     [2]int
	Panel                    bool
	VSync                    bool
	Samples                  int
	Screenshots, TestResults string
	Video                    Video
	Limits                   Limits
}

// Video is how films are encoded.
type Video struct {
	FFmpeg, WindowFormat string
	FPS, WindowFPS       float64
}

// Limits are how long things may take. Zero is no limit.
type Limits struct {
	Kernel, Driver, Trial, Replay time.Duration
}

// InteropModes are the values of the interop setting.
func InteropModes() []string { return []string{"auto", "shared", "copy"} }

// Load reads defaults, then the file at path or, if that is empty, the user's own if there is one.
func Load(defaults, path string) (Config, error) {
	var c Config
	var errs fault.List
	c.read(tomldoc.Parse("builtin:config.toml", defaults, &errs))
	optional := path == ""
	if optional {
		dir, err := os.UserConfigDir()
		if err != nil {
			return c, errs.Err() // an account without a home has no file
		}
		path = filepath.Join(dir, "tandem", "config.toml")
	}
	text, err := readFile(path)
	if err == nil {
		c.read(tomldoc.Parse(path, string(text), &errs))
	} else if !optional || !errors.Is(err, fs.ErrNotExist) {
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

func (c *Config) read(root *tomldoc.Node) {
	c.Scene = root.Get("scene").Text(c.Scene)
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
	c.VSync, c.Samples = window.Get("vsync").Bool(c.VSync), window.Get("samples").Int(c.Samples, 1)

	c.Panel = window.Get("panel").Bool(c.Panel)

	folders := root.Get("folders").Table()
	c.Screenshots, c.TestResults = folders.Get("screenshots").Text(c.Screenshots), folders.Get("test_results").Text(c.TestResults)

	video := root.Get("video").Table()
	c.Video.FFmpeg = video.Get("ffmpeg").Text(c.Video.FFmpeg)
	c.Video.FPS, c.Video.WindowFPS = video.Get("fps").Number(c.Video.FPS, 0), video.Get("window_fps").Number(c.Video.WindowFPS, 0)
	if format := video.Get("window_format"); format != nil {
		c.Video.WindowFormat = format.Choice("mp4", "webm", "gif")
	}

	limits := root.Get("limits").Table()
	seconds := func(key string, d *time.Duration) {
		*d = time.Duration(min(limits.Get(key).Number(d.Seconds(), 0), 1e9) * float64(time.Second))
	}
	seconds("kernel", &c.Limits.Kernel)
	seconds("driver", &c.Limits.Driver)
	seconds("trial", &c.Limits.Trial)
	seconds("replay", &c.Limits.Replay)
	for _, table := range []*tomldoc.Node{root, window, folders, video, limits} {
		table.Done()
	}
}
