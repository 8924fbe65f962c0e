package definition

import (
	"regexp"
	"slices"
	"strings"

	"github.com/agenthue/agenthue/internal/host/value"
)

// hasPlaceholder reports whether text holds {env:NAME} or {file:PATH}. A host fills
// those in before it parses its settings, so they have no value to judge or replace.
func hasPlaceholder(text string) bool {
	return strings.Contains(text, "{env:") || strings.Contains(text, "{file:")
}

// quotePlaceholders makes a string of each placeholder that stands for a whole JSON
// value. Its braces become the quotes, so no offset moves.
func quotePlaceholders(source []byte) []byte {
	tokens := regexp.MustCompile(`"(?:[^"\\]|\\.)*"|//.*|/\*(?s:.*?)\*/|\{(?:env|file):[^}"\\\n]+\}`)
	return tokens.ReplaceAllFunc(source, func(token []byte) []byte {
		if token[0] != '{' {
			return token
		}
		return slices.Concat([]byte(`"`), token[1:len(token)-1], []byte(`"`))
	})
}

// withoutPlaceholders drops the fields, at any depth of maps, that hold one.
func withoutPlaceholders(fields value.Value) value.Value {
	if fields.Kind == value.Map {
		fields.Items = slices.DeleteFunc(slices.Clone(fields.Items), func(field value.Value) bool { return hasPlaceholder(field.Text) })
		for i, field := range fields.Items {
			fields.Items[i] = withoutPlaceholders(field)
		}
	}
	return fields
}
