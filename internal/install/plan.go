package install

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/palette"
)

// Plan is the changes to one host's files, worked out before any is made.
type Plan struct {
	Options
	Host        *host.Host
	Folder      string
	IsUninstall bool

	Changes []Change  // in the order in which they are made
	Notes   []string  // what the install gives the person
	Remarks []string  // what became of the person's own files
	ByHand  []Problem // changes to read-only settings, which are left to the person

	old, new record
	claims   map[string]func([]byte) bool // see [Plan.ClaimIf]
	opened   []*Settings
	edited   []*Settings // those with keys to set, in the order in which each got its first key
	yaml     *YAMLSetting
	readOnly []Change // what would take our part out of each settings file that we cannot change
}

// Change turns one file into another. A file that is not there is nil.
type Change struct {
	Path          string
	Before, After []byte
}

// Action is "create", "change" or "remove".
func (c Change) Action() string {
	switch {
	case c.Before == nil:
		return "create"
	case c.After == nil:
		return "remove"
	}
	return "change"
}

func (c Change) isIdle() bool {
	return bytes.Equal(c.Before, c.After) && (c.Before == nil) == (c.After == nil)
}

var errNoHome = errors.New("there is no home folder: set HOME")

func newPlan(in Installer, folder string, o Options) (p *Plan, err error) {
	if folder == "" {
		return nil, errNoHome
	}
	p = &Plan{Options: o, Host: in.Target().Host, Folder: folder, claims: map[string]func([]byte) bool{}}
	p.old, err = readRecord(folder)
	p.new = record{Version: recordVersion, Edits: map[string]edit{}, Files: map[string]string{}, Folders: slices.Clone(p.old.Folders)}
	return p, err
}

// Note adds a sentence for the person. It is not shown if the host has a [Problem].
func (p *Plan) Note(format string, args ...any) {
	p.Notes = append(p.Notes, fmt.Sprintf(format, args...))
}

// Gain says, for a note, how much further apart a theme's colours lie.
func Gain(was, is palette.Spread) string {
	return fmt.Sprintf("The closest two differ by %.1f, up from %.1f, and for colour-blind eyes by %.1f, up from %.1f.",
		is.Separation, was.Separation, is.WorstView, was.WorstView)
}

func (p *Plan) remark(format string, args ...any) {
	p.Remarks = append(p.Remarks, fmt.Sprintf(format, args...))
}

const homePrefix = "~/"

// Path returns the path of a named file. A name has slashes, and is relative to the
// host's folder, or to the home folder if it begins with "~/".
func (p *Plan) Path(name string) string {
	if rest, isInHome := strings.CutPrefix(name+"/", homePrefix); isInHome {
		return filepath.Join(p.Env.Home(), rest)
	}
	return filepath.Join(p.Folder, name)
}

// Read returns a file as it is on disk, or nil if it is not there.
func (p *Plan) Read(name string) ([]byte, error) {
	data, err := fileio.Read(p.Path(name), []byte{})
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// Exists reports whether anything on disk has the name.
func (p *Plan) Exists(name string) bool {
	_, err := os.Lstat(p.Path(name))
	return !errors.Is(err, fs.ErrNotExist)
}

// isLink reports whether a file is a link. A file that we made may since have been moved, and linked to.
func (p *Plan) isLink(name string) bool {
	info, err := os.Lstat(p.Path(name))
	return err == nil && !info.Mode().IsRegular()
}

// change adds a change to the plan.
func (p *Plan) change(name string, before, after []byte) {
	c := Change{p.Path(name), before, after}
	if c.isIdle() {
		return
	}
	p.Changes = append(p.Changes, c)
	p.recordFolders(name)
}

// recordFolders notes the folders that creating a file will make.
func (p *Plan) recordFolders(name string) {
	for dir := path.Join(name, ".."); !p.Exists(dir) && !fileio.IsRoot(p.Path(dir)); dir = path.Join(dir, "..") {
		p.removeIfEmpty(dir)
	}
}

// removeIfEmpty has a folder removed whenever a plan leaves it empty.
func (p *Plan) removeIfEmpty(folder string) {
	if !slices.Contains(p.new.Folders, folder) {
		p.new.Folders = append(p.new.Folders, folder)
	}
}

// finish completes the plan. In this order, a setting never names a file that is not there.
func (p *Plan) finish() error {
	if err := p.planSettings(); err != nil {
		return err
	}
	if err := p.removeLeftoverFiles(); err != nil {
		return err
	}
	if err := p.planRecord(); err != nil {
		return err
	}
	return p.check()
}

// planRecord writes the record before all else, or removes it after all else, so that
// whatever is on disk can be undone.
func (p *Plan) planRecord() error {
	before, err := p.Read(recordFile)
	if err != nil {
		return err
	}
	if p.IsUninstall {
		if p.ByHand == nil { // After a change by hand, a second uninstall needs the record to finish the job.
			p.change(recordFile, before, nil)
		}
		return nil
	}
	p.recordFolders(recordFile)
	if c := (Change{p.Path(recordFile), before, p.new.encode()}); !c.isIdle() {
		p.Changes = slices.Insert(p.Changes, 0, c)
	}
	return nil
}

// check reports what would stop the plan half way.
func (p *Plan) check() error {
	for _, c := range p.Changes {
		switch c.Action() {
		case "create":
			if err := checkCreate(c.Path); err != nil {
				return err
			}
		case "change":
			if err := fileio.CheckReplace(c.Path); err != nil {
				return fileio.Wrap(c.Path, err)
			}
		}
	}
	return nil
}

// checkCreate finds what is in the way of a new file: a broken link, for it or for a folder above it, or a file made meanwhile.
func checkCreate(path string) error {
	for at := range fileio.Upwards(path) {
		if _, err := os.Lstat(at); err != nil {
			continue
		}
		if _, err := os.Stat(at); errors.Is(err, fs.ErrNotExist) {
			return fileio.Wrap(at, errors.New("it is a link to a file that is not there"))
		} else if at == path {
			return fileio.Wrap(path, fileio.ErrChanged)
		}
		break
	}
	return nil
}
