package install

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/agenthue/agenthue/internal/fileio"
)

// Steps lists the writes that [Plan.Apply] makes. They are the plan's changes, except that a record
// which replaces another holds the old one too until the last step.
func (p *Plan) Steps() []Change {
	if p.IsUninstall || p.old.Version == 0 || len(p.Changes) < 2 || p.Changes[0].Path != p.Path(recordFile) {
		return p.Changes
	}
	both := p.new
	both.Earlier = &p.old
	first, last := p.Changes[0], p.Changes[0]
	first.After, last.Before = both.encode(), both.encode()
	return slices.Concat([]Change{first}, p.Changes[1:], []Change{last})
}

// Apply makes the changes. If one fails, it takes back those before it.
func (p *Plan) Apply() error {
	defer p.removeEmptyFolders()
	steps := p.Steps()
	p.removeTemporaryFiles()
	for i, c := range steps {
		if p.IsUninstall && i == len(steps)-1 {
			p.removeEmptyFolders() // while the record still lists them
		}
		if err := c.Apply(); err != nil {
			err = fileio.Wrap(c.Path, err)
			for _, done := range slices.Backward(steps[:i]) {
				err = errors.Join(err, Change{done.Path, done.After, done.Before}.Apply())
			}
			return err
		}
	}
	return nil
}

// Apply makes one change.
func (c Change) Apply() error {
	switch {
	case c.Before == nil:
		return fileio.Create(c.Path, c.After)
	case c.After == nil:
		return os.Remove(c.Path)
	}
	return fileio.Replace(c.Path, c.Before, c.After)
}

// removeEmptyFolders removes those that install made, the deepest first.
func (p *Plan) removeEmptyFolders() {
	var folders []string
	for _, name := range p.new.Folders {
		folders = append(folders, p.Path(name))
	}
	slices.Sort(folders)
	for _, folder := range slices.Backward(folders) {
		removeFolder(folder)
	}
}

// removeFolder removes a folder if it is empty and no link, and reports whether it did.
func removeFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir() && os.Remove(path) == nil
}

// removeTemporaryFiles removes what a killed write of ours left beside the files of the plan.
func (p *Plan) removeTemporaryFiles() {
	folders := []string{p.Folder}
	for _, name := range p.new.Folders {
		folders = append(folders, p.Path(name))
	}
	for _, c := range p.Changes {
		folders = append(folders, filepath.Dir(c.Path))
	}
	for _, folder := range folders {
		removeMatches(folder, ".agenthue-*.tmp")
	}
}

func removeMatches(folder, pattern string) {
	names, _ := fs.Glob(os.DirFS(folder), pattern)
	for _, name := range names {
		_ = os.Remove(filepath.Join(folder, name)) // Windows keeps a program that is running.
	}
}
