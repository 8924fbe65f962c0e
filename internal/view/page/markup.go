package page

import (
	"fmt"
	"html"
	"io"
)

// markup is HTML that is safe as it stands.
//
// The page is not made with html/template, because executing a template stops the
// linker from dropping unused methods, which slows the start of every command.
type markup string

// writef is Fprintf for HTML: it escapes every argument that is not markup. That
// is enough in an element's text and in a quoted attribute, so a verb must stand
// nowhere else. Write errors are left to w to keep, as a bufio.Writer does.
func writef(w io.Writer, format markup, args ...any) {
	for i, arg := range args {
		switch arg := arg.(type) {
		case markup, int, float64:
		case string:
			args[i] = html.EscapeString(arg)
		default:
			args[i] = html.EscapeString(fmt.Sprint(arg))
		}
	}
	_, _ = fmt.Fprintf(w, string(format), args...)
}

// write is writef for all that comes from a run: it masks each string first.
func (p *page) write(w io.Writer, format markup, args ...any) {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = p.masker.Text(text)
		}
	}
	writef(w, format, args...)
}

// writeIf writes a value, unless it is empty.
func (p *page) writeIf(w io.Writer, format markup, value string) {
	if value != "" {
		p.write(w, format, value)
	}
}
