package install

import (
	"os"
	"path/filepath"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/jsonedit"
	"github.com/agenthue/agenthue/internal/project"
)

// A Layer is one of the settings files that a host merges, such as a project's or the person's own.
type Layer struct {
	jsonedit.Document
	Path string
}

// Layers are in order of precedence, the highest first.
type Layers []Layer

// ReadLayers leaves out the files that are missing or do not parse.
func ReadLayers(paths ...string) (layers Layers) {
	for _, path := range paths {
		content, _ := fileio.Read(path, nil)
		if document, err := jsonedit.Parse(content); err == nil {
			layers = append(layers, Layer{document, path})
		}
	}
	return layers
}

// Find returns the JSON text of a setting, and the path of the first file that has it. Both are "" if none has.
func (layers Layers) Find(keys ...string) (value, path string) {
	for _, layer := range layers {
		if value := layer.Raw(keys...); value != "" {
			return value, layer.Path
		}
	}
	return "", ""
}

// ProjectPaths returns the path of each name in the working folder, and then in each folder above it within the project.
func (p *Plan) ProjectPaths(names ...string) (paths []string) {
	working, _ := os.Getwd() // Without one, the paths are relative.
	root := project.Root(working, p.Env)
	for folder := range fileio.Upwards(working) {
		for _, name := range names {
			paths = append(paths, filepath.Join(folder, name))
		}
		if project.SameFolder(folder, root) {
			break
		}
	}
	return paths
}

// WorkingPath returns the path of a name in the working folder, for a host that looks no higher.
func (p *Plan) WorkingPath(name string) string {
	working, _ := os.Getwd() // Without one, the path is relative.
	return filepath.Join(working, name)
}
