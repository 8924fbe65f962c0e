package jsyaml

import (
	"regexp"
	"sync"

	"go.yaml.in/yaml/v4"

	"github.com/agenthue/agenthue/internal/host/value"
)

// Compiled on first use, since most files need none.
var (
	coreNumber = lazy(`^([-+]?(\.\d+|\d+(\.\d*)?)([eE][-+]?\d+)?|0o[0-7]+|0x[\da-fA-F]+|[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$`)
	oldNumber  = lazy(`^[-+]?(0b[01_]+|\d[\d_]*(:[0-5]?\d)*(\.[\d_]*)?)$`)
	runOnEntry = lazy(`^( *[\w-]+: +("[^"\\]*"|'[^']*'|\[[^]]*\]))(#.*| +[^:#"']+: [^:]*)$`)
	date       = lazy(`^\d{4}-(\d\d-\d\d|\d\d?-\d\d?([Tt]|[ \t]+)\d\d?:\d\d:\d\d(\.\d*)?([ \t]*(Z|[-+]\d\d?(:\d\d)?))?)$`)
)

func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func (d Dialect) scalarKind(node *yaml.Node) value.Kind {
	isTyped := node.Style == yaml.TaggedStyle && (node.Tag == "!!int" || node.Tag == "!!float" || node.Tag == "!!bool" || node.Tag == "!!null")
	if node.Style != 0 && !isTyped {
		return value.String
	}
	return d.PlainKind(node.Value)
}

// PlainKind is the type of a scalar that has no quotes.
func (d Dialect) PlainKind(text string) value.Kind {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return value.Null
	case "true", "True", "TRUE", "false", "False", "FALSE":
		return value.Bool
	}
	switch {
	case text[0] < '+' || text[0] > '9':
	case coreNumber().MatchString(text), d.OldNumbers && oldNumber().MatchString(text):
		return value.Number
	case d.Dates && date().MatchString(text):
		return value.Date
	}
	return value.String
}
