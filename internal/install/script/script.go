// Package script installs a shim that is written in JavaScript, with the code by which it asks agenthue.
package script

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"

	"github.com/agenthue/agenthue/internal/install"
)

//go:embed files
var shared embed.FS

// Shim is a folder of scripts.
type Shim struct {
	Folder string // below the host's folder of settings
	Files  fs.FS  // has the host's own scripts under "files"
}

func (s Shim) files() map[string][]byte {
	files := install.Files(shared, "files")
	maps.Copy(files, install.Files(s.Files, "files"))
	return files
}

// Recognize marks the scripts as ours.
func (s Shim) Recognize(p *install.Plan) {
	for name := range s.files() {
		p.Claim(path.Join(s.Folder, name))
	}
}

// Constant is a value that is known only at install. It is exported from a script of its name, which replaces a stand-in among the files.
type Constant struct {
	Name  string
	Value any
}

// Add plans to write the scripts.
func (s Shim) Add(p *install.Plan, constants ...Constant) error {
	files := s.files()
	for _, c := range append(constants, Constant{"program", p.ProgramFromHome()}) {
		value, err := json.Marshal(c.Value)
		if err != nil {
			return err
		}
		files[c.Name+".js"] = fmt.Appendf(nil, "export const %s = %s;\n", c.Name, value)
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := p.WriteFile(path.Join(s.Folder, name), files[name]); err != nil {
			return err
		}
	}
	return nil
}
