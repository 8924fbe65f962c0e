package install

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agenthue/agenthue/internal/fileio"
)

const (
	recordFile = "agenthue-install.json"

	// Version 2 adds array items, YAML files, names under the home folder, and "earlier".
	recordVersion = 2
)

// A record lies in a host's folder, and says what install did there. It holds no
// copy of a person's settings, which may have secrets. Files are named as in [Plan.Path].
type record struct {
	Version  int               `json:"version"`
	Terminal *savedTerminal    `json:"terminal,omitempty"`
	Edits    map[string]edit   `json:"edits,omitempty"`   // by the name of a settings file
	Files    map[string]string `json:"files,omitempty"`   // the SHA-256 of each file that is ours alone
	Folders  []string          `json:"folders,omitempty"` // that install made

	// Earlier is the record that this one replaces. It is kept until all of the new install
	// is written, so that both can be undone if that is cut short.
	Earlier *record `json:"earlier,omitempty"`
}

// An edit is our part of a settings file.
type edit struct {
	Keys    []key      `json:"keys"`
	Objects [][]string `json:"objects,omitempty"` // and arrays, added to hold the keys, outermost first

	// Where the file was missing or blank, Start is what the keys were added to, and
	// Blank is the white space that the file held, if it was there at all.
	Start string  `json:"start,omitempty"`
	Blank *string `json:"blank,omitempty"`
}

// A key is a value that install set, or added to an array. Both values are text in the file's own syntax.
type key struct {
	Path     []string `json:"path"`
	Value    string   `json:"value"`
	Previous string   `json:"previous,omitempty"`
	IsItem   bool     `json:"item,omitempty"`
}

// readRecord returns an empty record where there is none. A damaged record counts as none,
// so that it cannot stop the commands which would mend it.
func readRecord(folder string) (r record, err error) {
	path := filepath.Join(folder, recordFile)
	data, err := fileio.Read(path, nil)
	if errors.Is(err, fs.ErrNotExist) {
		return r, nil
	} else if err != nil {
		return r, err
	}
	err = json.Unmarshal(data, &r)
	if r.Version > recordVersion {
		return record{}, fileio.Wrap(path, fmt.Errorf("it has version %d, from a later agenthue than this", r.Version))
	}
	if err != nil || !r.isValid() {
		return record{}, nil //nolint:nilerr // as documented
	}
	return r, nil
}

func (r record) isValid() bool {
	valid := r.Version > 0 && (r.Earlier == nil || r.Earlier.isValid())
	for _, name := range slices.Concat(slices.Collect(maps.Keys(r.Files)), slices.Collect(maps.Keys(r.Edits))) {
		valid = valid && filepath.IsLocal(strings.TrimPrefix(name, homePrefix))
	}
	for _, e := range r.Edits {
		for _, k := range e.Keys {
			valid = valid && len(k.Path) > 0
		}
		for _, path := range e.Objects {
			valid = valid && len(path) > 0
		}
	}
	return valid
}

// history lists this record and those that it replaces, the latest first.
func (r record) history() []record {
	if r.Earlier == nil {
		return []record{r}
	}
	return append([]record{r}, r.Earlier.history()...)
}

func (r record) encode() []byte {
	data, _ := json.MarshalIndent(r, "", "  ") // It holds only strings and finite numbers.
	return append(data, '\n')
}
