package host

import (
	"bytes"
	"fmt"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/host/jsyaml"
	"github.com/agenthue/agenthue/internal/host/value"
)

const fence = "---"

func syntaxFault(outcome Outcome, line int, text string) Reading {
	return Reading{Outcome: outcome, Fault: &Fault{line, text}, BadSyntax: true}
}

func withoutFrontmatter(outcome Outcome, data []byte) Reading {
	r := syntaxFault(outcome, 1, "the frontmatter must open with --- alone on line 1")
	if bytes.HasPrefix(data, []byte(fence+"\r")) && !bytes.HasPrefix(data, []byte(fence+"\r\n")) {
		r.Fault.Text = "its lines end in a lone carriage return: save it with LF or CRLF"
	}
	r.Body = data
	return r
}

func unclosed(outcome Outcome, data []byte) Reading {
	r := syntaxFault(outcome, 1, "the frontmatter must close with --- alone on a line")
	r.Body = data
	return r
}

// parsed is the reading of frontmatter that ends at the offset end. outcome applies if err is not nil.
func parsed(fields value.Value, err error, outcome Outcome, end int) Reading {
	r := Reading{Fields: fields}
	if err != nil {
		fault := fileio.Wrap("", err)
		r = syntaxFault(outcome, fault.Line, fault.Cause.Error())
	}
	r.End = end
	return r
}

// splitAtFences is the usual split: lines of --- alone, or with spaces after them,
// around YAML that must be valid.
func splitAtFences(dialect jsyaml.Dialect) func(Source) Reading {
	return func(src Source) Reading {
		start, at := 0, 0
		for line := range bytes.Lines(src.Data) {
			isFence := string(bytes.TrimRight(line, " \t\r\n")) == fence
			switch {
			case at == 0 && !isFence:
				return withoutFrontmatter(Skips, src.Data)
			case at == 0:
				start = len(line)
			case isFence:
				fields, err := src.Parser.Parse(string(src.Data[start:at]), 2, dialect)
				return parsed(fields, err, Skips, at)
			}
			at += len(line)
		}
		return unclosed(Skips, src.Data)
	}
}

// indexLine is the offset of the first line after from that passes the test, or -1.
// The test gets the rest of the file. A lone carriage return ends a line too.
func indexLine(data []byte, from int, test func(rest []byte) bool) int {
	for at := from; ; {
		length := bytes.IndexAny(data[at:], "\r\n")
		if length < 0 {
			return -1
		}
		if at += length + 1; test(data[at:]) {
			return at
		}
	}
}

// The dialects of the npm packages that several hosts use.
var (
	yamlPackage   = jsyaml.Dialect{UnknownTags: true, Controls: true, NUL: true}
	jsYAMLPackage = jsyaml.Dialect{MergeKeys: true, Unindented: true, Dates: true}
)

// commentsAreText is the fault to report when a host recovers from invalid YAML by reading
// each value as plain text, a trailing comment included.
func commentsAreText(err error) *Fault {
	line := fileio.Wrap("", err).Line
	return &Fault{line, fmt.Sprintf("line %d is not valid YAML, which makes a comment after any value part of that value", line)}
}
