package definition

import (
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/host/value"
)

// Change gives a definition a colour. An empty one removes the field.
type Change struct {
	Definition *Definition
	Color      string
}

// A splice replaces some of a file's bytes.
type splice struct {
	span
	with string
}

func insertAt(offset int, text string) splice { return splice{span{offset, offset}, text} }

var errLayout = errors.New("it is laid out so that the colour cannot be changed alone: edit it by hand")

// CheckEditable reports a fault that must be mended before the colour can be set.
func (d *Definition) CheckEditable() error {
	if d.Outcome == host.Loads || d.flaw == nil || d.flaw.isEditable {
		return nil
	}
	return mendFirst(&d.flaw.Fault)
}

func mendFirst(fault *host.Fault) error {
	return fmt.Errorf("line %d must be mended first: %s", max(fault.Line, 1), fault.Text)
}

// SetColors makes the changes in the data from which their definitions were
// parsed. It reads the result as the host would, and fails unless the host sees
// each colour and nothing else differs.
func SetColors(f File, data []byte, changes []Change) ([]byte, error) {
	if crc32.ChecksumIEEE(data) != changes[0].Definition.digest {
		return nil, fileio.ErrChanged
	}
	before, err := Parse(f, data)
	if err != nil {
		return nil, err
	}
	ways, most := make([][][]splice, len(changes)), 0
	for i, change := range changes {
		def := before.Definitions[change.Definition.index]
		if err := def.CheckEditable(); err != nil {
			return nil, err
		}
		if ways[i], err = before.edits(def, change.Color); err != nil {
			return nil, err
		}
		most = max(most, len(ways[i]))
	}
	for attempt := range most {
		var splices []splice
		for _, way := range ways {
			splices = append(splices, way[min(attempt, len(way)-1)]...)
		}
		edited := apply(data, splices)
		if after, _ := Parse(f, edited); onlyColorsDiffer(before.Definitions, after.Definitions, changes) {
			return edited, nil
		}
	}
	if fault := changes[0].Definition.Fault; fault != nil {
		return nil, mendFirst(fault)
	}
	return nil, errLayout
}

// apply makes the splices. It skips one that overlaps the one before: two agents
// that share a YAML anchor, or a file, ask for the same edit.
func apply(data []byte, splices []splice) []byte {
	slices.SortStableFunc(splices, func(a, b splice) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	edited, at := make([]byte, 0, len(data)+32*len(splices)), 0
	for _, s := range splices {
		if s.start >= at {
			edited, at = append(append(edited, data[at:s.start]...), s.with...), s.end
		}
	}
	return append(edited, data[at:]...)
}

func onlyColorsDiffer(before, after []*Definition, changes []Change) bool {
	if len(after) != len(before) {
		return false
	}
	colors := make([]string, len(before))
	for i, def := range before {
		colors[i] = def.Color.Value
	}
	for _, change := range changes {
		i := change.Definition.index
		if colors[i] = change.Color; after[i].Color.SyntaxProblem != "" || change.Color == "" && after[i].Color.Line > 0 {
			return false
		}
	}
	for i, old := range before {
		now := after[i]
		isWorse := old.Outcome == host.Loads && now.Outcome != host.Loads || old.CheckEditable() == nil && now.CheckEditable() != nil
		if isWorse || now.Color.Value != colors[i] || !equal(withoutColor(old.written), withoutColor(now.written), pairSet{}) || losesField(old, now) {
			return false
		}
	}
	return true
}

func withoutColor(fields value.Value) []value.Value {
	return slices.DeleteFunc(slices.Clone(fields.Entries()), func(field value.Value) bool { return host.IsColorKey(field.Key) })
}

// losesField reports whether the host has stopped seeing some field.
func losesField(old, now *Definition) bool {
	return old.Outcome == host.Loads && len(withoutColor(now.reading.Fields)) < len(withoutColor(old.reading.Fields))
}

// A pairSet holds the lists that were already compared. Without it, nested YAML aliases would take exponential time.
type pairSet map[[2]*value.Value]bool

func equal(a, b []value.Value, compared pairSet) bool {
	if len(a) == 0 || len(a) != len(b) || compared[[2]*value.Value{&a[0], &b[0]}] {
		return len(a) == len(b)
	}
	compared[[2]*value.Value{&a[0], &b[0]}] = true
	return slices.EqualFunc(a, b, func(x, y value.Value) bool {
		return x.Kind == y.Kind && x.Key == y.Key && x.Text == y.Text && equal(x.Items, y.Items, compared)
	})
}
