package policy

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/fleet"
	"github.com/agenthue/agenthue/internal/fleet/definition"
	"github.com/agenthue/agenthue/internal/fleet/finding"
	"github.com/agenthue/agenthue/internal/parallel"
)

// Repair is the changes to one file, and how they went.
type Repair struct {
	Path          string
	Verdicts      []*Verdict
	Before, After []byte // kept only by a dry run, and only as far as a diff needs

	Refused error // the file was left alone on purpose
	Failed  error // it could not be written
}

// Err is why the file was not written, or nil.
func (r *Repair) Err() error { return cmp.Or(r.Refused, r.Failed) }

// NeedsFix reports whether fix would set the agent's colour. It does not if the config
// turns the finding off, except for a colour that --spread has changed.
func (v *Verdict) NeedsFix() bool {
	return v.Code == finding.SharedColor || v.Code != "" && v.severity() != finding.Off
}

// Refusal is why the agent's file must not be given its expected colour, or nil.
// It does not look at the disk.
func (r *Result) Refusal(v *Verdict) error {
	switch broken, isBroken := r.configReport().broken[v.Config]; {
	case isBroken:
		return fmt.Errorf("%s:%d must be mended first: %s", broken.Path, broken.Line, broken.Message)
	case v.SharedWith != nil:
		return fmt.Errorf("%s has other colours: give each host its own file", v.titleOf(&definition.View{Host: v.SharedWith, Version: v.SharedWith}))
	case v.Guessed:
		return fmt.Errorf("its host is only guessed: say which with --host %s, or host: in .agenthue.yaml, for its folder", v.Host.Name)
	case !r.boundary.Holds(v.Real):
		return fmt.Errorf("it lies outside the repository, at %s: name that path to fix it", v.Real)
	}
	if err := v.checkFolderHost(v.Expected); err != nil {
		return err
	}
	return v.CheckEditable()
}

// checkFolderHost refuses a colour that does not suit the host in whose folder the agent lies.
func (v *Verdict) checkFolderHost(color string) error {
	if h := v.FolderHost; h != nil && color != "" && !h.Colors.Accepts(color) {
		return fmt.Errorf("it lies in %s's folder, and a colour for %s does not suit that host (%s): use --host %s only for %[2]s's files", h.Title, v.Host.Title, h.Colors.Penalty, v.Host.Name)
	}
	return nil
}

func (r *Result) checkWritable(v *Verdict) error {
	if err := r.Refusal(v); err != nil {
		return err
	}
	return fileio.CheckReplace(v.Real)
}

// Fix gives every agent its expected colour, file by file. A dry run writes
// nothing. progress may be nil.
func (r *Result) Fix(dryRun bool, progress func(total int)) []*Repair {
	var repairs []*Repair
	for _, v := range r.Verdicts {
		if !v.NeedsFix() {
			continue
		}
		if len(repairs) == 0 || repairs[len(repairs)-1].Path != v.Path {
			repairs = append(repairs, &Repair{Path: v.Path})
		}
		last := repairs[len(repairs)-1]
		last.Verdicts = append(last.Verdicts, v)
	}
	parallel.For(len(repairs), func(i int, _ *struct{}) {
		r.run(repairs[i], dryRun)
		if progress != nil {
			progress(len(repairs))
		}
	})
	return repairs
}

func (r *Result) run(repair *Repair, dryRun bool) {
	first := repair.Verdicts[0]
	if err := r.checkWritable(first); errors.Is(err, fileio.ErrHardLinks) {
		repair.Failed = err
		return
	} else if err != nil {
		repair.Refused = err
		return
	}
	changes := make([]definition.Change, len(repair.Verdicts))
	for i, v := range repair.Verdicts {
		changes[i] = definition.Change{Definition: v.Definition, Color: v.Expected}
	}
	before, err := fileio.Read(first.Real, nil)
	if err != nil {
		repair.Failed = errors.Unwrap(err)
		return
	}
	after, err := definition.SetColors(first.File, before, changes)
	if repair.Refused = err; err != nil {
		return
	}
	if dryRun {
		repair.Before, repair.After = withoutCommonEnd(before, after)
	} else if err := fileio.Replace(first.Real, before, after); errors.Is(err, fileio.ErrChanged) || errors.Is(err, fileio.ErrOwner) {
		repair.Refused = err
	} else {
		repair.Failed = err
	}
}

// withoutCommonEnd copies two texts up to some lines past their last difference,
// so that a large fleet's prompts do not all stay in memory.
func withoutCommonEnd(a, b []byte) (shortA, shortB []byte) {
	const keptLines = 20
	common := 0
	for common < min(len(a), len(b)) && a[len(a)-1-common] == b[len(b)-1-common] {
		common++
	}
	for range keptLines {
		_, rest, _ := bytes.Cut(a[len(a)-common:], []byte("\n"))
		common = len(rest)
	}
	return bytes.Clone(a[:len(a)-common]), bytes.Clone(b[:len(b)-common])
}

// Target is the file that gets written: Path, or the file that it links to. It is relative if Path is.
func (r *Repair) Target() string {
	if first := r.Verdicts[0]; first.Real == first.Abs {
		return r.Path
	}
	target, err := fileio.RealPath(r.Path)
	switch {
	case err != nil:
		return r.Path
	case filepath.IsAbs(target) && !filepath.IsAbs(r.Path):
		return fleet.DisplayPath(target)
	}
	return filepath.ToSlash(target)
}
