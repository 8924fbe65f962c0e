package install

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/agenthue/agenthue/internal/fileio"
)

// changeSettings plans a change to a settings file, or leaves it to the person if the file is read-only.
// own is the file without our part.
func (p *Plan) changeSettings(name string, before, own, after []byte) {
	err := fileio.CheckReplace(p.Path(name))
	switch {
	case Change{Before: before, After: after}.isIdle():
	case errors.Is(err, fileio.ErrReadOnly) || errors.Is(err, fileio.ErrOwner):
		p.readOnly = append(p.readOnly, Change{Before: before, After: own})
		p.ByHand = append(p.ByHand, Problem{
			What: fmt.Sprintf("%s is read-only, so agenthue cannot change it.", p.Path(name)),
			Mend: "Make this change where the file comes from:\n" + changedLines(before, after),
		})
	case after == nil:
		p.remove(name, before)
	default:
		p.change(name, before, after)
	}
}

// changedLines is a diff with no headers and no context.
func changedLines(before, after []byte) string {
	var lines []string
	for _, line := range strings.Split(udiff.Unified("", "", string(before), string(after)), "\n")[2:] {
		if strings.HasPrefix(line, "+") || strings.HasPrefix(line, "-") {
			lines = append(lines, strings.TrimSuffix(line, "\r"))
		}
	}
	return strings.Join(lines, "\n")
}

// isStillNamed reports whether our part of read-only settings names a file, as it may a theme or a plugin.
func (p *Plan) isStillNamed(name string) bool {
	stem := []byte(strings.TrimSuffix(path.Base(name), path.Ext(name)))
	return slices.ContainsFunc(p.readOnly, func(undo Change) bool { return bytes.Count(undo.Before, stem) > bytes.Count(undo.After, stem) })
}
