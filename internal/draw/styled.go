package draw

import (
	"regexp"
	"strings"
	"sync"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue/internal/text"
)

// styleSequence matches SGR, which sets colours and attributes, and OSC 8, which sets a link.
var styleSequence = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\x1b\[[0-9;:]*m|\x1b\]8;([ -:<-~]*);([^\x00-\x1f\x7f-\x9f\x{fffd}]*)(?:\a|\x1b\\)`)
})

// maxParameters keeps a sequence within what ansi's parser holds without a panic.
const maxParameters = 30

// A pen is the style and link in force.
type pen struct {
	style uv.Style
	link  uv.Link
}

// A penChange is the pen that takes effect at an offset in the plain text.
type penChange struct {
	at int
	pen
}

// WrapStyled is [Wrap] for text whose colours, attributes and links are to stay.
// Each line sets and resets its own, so that none runs into what is drawn beside it.
func WrapStyled(s string, width int) []string {
	plain, changes := splitStyles(s)
	var lines []string
	var current pen
	for start, end := range lineSpans(plain, width) {
		var line strings.Builder
		var drawn pen
		for start < end {
			for len(changes) > 0 && changes[0].at <= start {
				current, changes = changes[0].pen, changes[1:]
			}
			stop := end
			if len(changes) > 0 {
				stop = min(end, changes[0].at)
			}
			line.WriteString(drawn.switchTo(current) + plain[start:stop])
			start, drawn = stop, current
		}
		lines = append(lines, line.String()+drawn.switchTo(pen{}))
	}
	return lines
}

func (p pen) switchTo(next pen) (sequences string) {
	if !p.style.Equal(&next.style) {
		sequences = next.style.Diff(&p.style)
	}
	if p.link != next.link {
		sequences += ansi.SetHyperlink(next.link.URL, next.link.Params)
	}
	return sequences
}

// splitStyles splits s into clean text and the places where its pen changes.
func splitStyles(s string) (string, []penChange) {
	var plain strings.Builder
	var changes []penChange
	var current pen
	parser := ansi.GetParser()
	defer ansi.PutParser(parser)
	from := 0
	for _, match := range styleSequence().FindAllStringSubmatchIndex(s, -1) {
		plain.WriteString(expandTabs(text.Clean(s[from:match[0]])))
		from = match[1]
		if isLink := match[2] >= 0; isLink {
			current.link = uv.Link{Params: s[match[2]:match[3]], URL: s[match[4]:match[5]]}
		} else if sgr := s[match[0]:match[1]]; strings.Count(sgr, ";")+strings.Count(sgr, ":") < maxParameters {
			ansi.DecodeSequence(sgr, ansi.NormalState, parser)
			uv.ReadStyle(parser.Params(), &current.style)
		}
		if current.link.URL == "" {
			current.link = uv.Link{}
		}
		changes = append(changes, penChange{plain.Len(), current})
	}
	plain.WriteString(expandTabs(text.Clean(s[from:])))
	return plain.String(), changes
}
