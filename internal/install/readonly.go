package install

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"regexp"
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

// changedLines is a diff with no headers. Its only context is the keys that each change lies in, since values may be secrets.
func changedLines(before, after []byte) string {
	keyPart := regexp.MustCompile(`^ \s*("[^"]*"|[\w-]+)\s*:(\s*[{\[])?`)
	indent := func(line string) int { return len(line) - len(strings.TrimLeft(line[1:], " \t")) }
	wholeFile := bytes.Count(before, []byte("\n")) + 1
	diff, _ := udiff.ToUnified("", "", string(before), udiff.Lines(string(before), string(after)), wholeFile) // The edits are of this text.
	var lines, enclosing []string
	for _, line := range strings.Split(diff, "\n")[2:] {
		line = strings.TrimSuffix(line, "\r")
		isChange := strings.HasPrefix(line, "+") || strings.HasPrefix(line, "-")
		if key := keyPart.FindString(line); isChange || key != "" {
			enclosing = slices.DeleteFunc(enclosing, func(above string) bool { return indent(above) >= indent(line) })
			if isChange {
				lines, enclosing = append(append(lines, enclosing...), line), nil
			} else {
				enclosing = append(enclosing, key)
			}
		}
	}
	return strings.Join(lines, "\n")
}

// isStillNamed reports whether our part of read-only settings names a file, as it may a theme or a plugin.
func (p *Plan) isStillNamed(name string) bool {
	stem := []byte(strings.TrimSuffix(path.Base(name), path.Ext(name)))
	return slices.ContainsFunc(p.readOnly, func(undo Change) bool { return bytes.Count(undo.Before, stem) > bytes.Count(undo.After, stem) })
}
