package definition

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/text"
)

// markdownEdits lists the ways to set the colour, the least intrusive first: in place,
// or last if it is new. The later ways move it, for a host that would not see it there.
func (d *document) markdownEdits(def *Definition, color string) ([][]splice, error) {
	c, newline := def.Color, d.newline()
	entry := "color: " + quoteFor(color, "") + newline
	start := len(d.data) - len(text.TrimBOM(d.data))
	newFrontmatter := []splice{insertAt(start, fence+newline+entry+fence+newline)}
	if d.root == nil {
		return [][]splice{newFrontmatter}, nil
	}
	inPlace, err := d.editInPlace(d.root, c, color)
	if err != nil || color == "" {
		return [][]splice{inPlace}, err
	}
	ways := [][]splice{inPlace}
	if d.opening > 1 && def.Outcome == host.Loads {
		ways = append(ways, append(slices.Clip(inPlace), splice{span: span{start, d.lines[d.opening-1].start}}))
	}
	// A removal leaves any comment behind, on a line of its own.
	if removal, err := d.editInPlace(d.root, c, ""); err == nil {
		entry = strings.Repeat(" ", d.root.Column-1) + entry
		if c.Line > 0 {
			ways = append(ways, append(slices.Clip(removal), insertAt(d.lineEnd(c.lastLine).end, entry)))
		}
		ways = append(ways, append(removal, insertAt(d.lineEnd(d.opening).end, entry)))
	}
	return ways, nil
}

func quoteFor(color, quote string) string {
	if strings.HasPrefix(color, "#") {
		quote = cmp.Or(quote, `"`)
	}
	return quote + color + quote
}

// editInPlace sets, adds or removes the colour of a map.
func (d *document) editInPlace(fields *yaml.Node, c Color, color string) ([]splice, error) {
	written := quoteFor(color, c.quote)
	switch {
	case color == "":
		return d.removeColor(c)
	case c.Line == 0 && fields.Style == yaml.FlowStyle:
		return []splice{insertAt(d.offset(fields)+len("{"), "color: "+written+", ")}, nil
	case c.Line == 0:
		return []splice{d.addLast(strings.Repeat(" ", fields.Column-1) + "color: " + written)}, nil
	}
	if err := d.checkHoldsOnlyColor(c, c.value); err != nil {
		return nil, err
	}
	if c.value.start == c.key.end {
		written = " " + written
	}
	edit := []splice{{c.value, written}}
	if c.rewriteKey {
		edit = append(edit, splice{c.key, "color:"})
	}
	return edit, nil
}

// addLast adds an entry at the end of the frontmatter. If the description runs on to
// the closing fence, the entry goes above the description, as those lines may be the prompt.
func (d *document) addLast(entry string) splice {
	last := cmp.Or(d.runOnToEnd, d.closing) - 1
	if end := d.lineEnd(last); end.start < end.end {
		return insertAt(end.end, entry+string(d.data[end.start:end.end]))
	}
	return insertAt(d.lines[last-1].end, d.newline()+entry+d.newline())
}

func (d *document) removeColor(c Color) ([]splice, error) {
	if c.Line == 0 {
		return nil, nil
	}
	if err := d.checkHoldsOnlyColor(c, span{c.key.end, c.value.end}); err != nil {
		return nil, err
	}
	lastEnd := d.lines[c.lastLine-1].end
	if remark := strings.TrimLeft(string(d.data[c.value.end:lastEnd]), " \t"); strings.HasPrefix(remark, "#") {
		return []splice{{span{c.key.start, lastEnd}, remark}}, nil
	}
	return []splice{{span: span{d.lines[c.keyLine-1].start, d.lineEnd(c.lastLine).end}}}, nil
}

// checkHoldsOnlyColor refuses to delete a value of several lines, unless it holds just
// one word besides YAML's signs for a block or a list.
func (d *document) checkHoldsOnlyColor(c Color, deleted span) error {
	if c.lastLine == c.keyLine {
		return nil
	}
	text := string(d.data[deleted.start:deleted.end])
	words := slices.DeleteFunc(strings.Fields(text), func(word string) bool { return strings.Trim(word, "|>+-") == "" })
	if len(words) == 1 && !strings.HasPrefix(words[0], "#") {
		return nil
	}
	return textWouldBeLost(c)
}

func textWouldBeLost(c Color) error {
	return fmt.Errorf("the text under color on line %d would be lost: move it first", c.keyLine)
}
