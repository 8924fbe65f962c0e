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

// Add plans to write the scripts.
func (s Shim) Add(p *install.Plan) error {
	files := s.files()
	files["program.js"] = Constant("program", p.ProgramFromHome())
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := p.WriteFile(path.Join(s.Folder, name), files[name]); err != nil {
			return err
		}
	}
	return nil
}

// Constant is the source of a module that exports one value.
func Constant[T string | map[string]string](name string, value T) []byte {
	encoded, _ := json.Marshal(value) // Strings always encode.
	return fmt.Appendf(nil, "export const %s = %s;\n", name, encoded)
}
