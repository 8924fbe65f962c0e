package host

import (
	"fmt"
	"strings"

	"github.com/agenthue/agenthue/internal/host/value"
	"github.com/agenthue/agenthue/internal/text"
)

// A checker keeps the first fault in a definition's fields.
type checker struct {
	fault             *Fault
	unknown           *Fault // about the first key or tool that a newer release of the host may know
	penalty           Outcome
	turnedOff, unseen bool
}

func (c *checker) fail(at value.Value, format string, args ...any) {
	if c.fault == nil {
		c.fault = &Fault{at.Line, fmt.Sprintf(format, args...)}
	}
}

func (c *checker) failUnknown(at value.Value, text string) {
	if c.unknown == nil {
		c.unknown = &Fault{at.Line, text}
	}
}

// expect fails a field that is present and not ok. want says what it must be.
func (c *checker) expect(field value.Value, ok bool, want string) {
	if field.Kind != value.Absent && !ok {
		c.fail(field, "%s must be %s", field.Key, want)
	}
}

func (c *checker) kind(want value.Kind, fields value.Value, keys ...string) {
	for _, key := range keys {
		switch field := fields.Get(key); {
		case field.Kind == want || field.Kind == value.Absent:
		case want == value.String && field.IsSet():
			c.fail(field, "%s must be text, but is %s: put it in quotes", key, field.Kind)
		default:
			c.fail(field, "%s must be %s, but is %s", key, want, field.Kind)
		}
	}
}

func (c *checker) positiveWhole(fields value.Value, keys ...string) {
	for _, key := range keys {
		number := fields.Get(key).Float()
		c.expect(fields.Get(key), number > 0 && number == float64(int64(number)), "a whole number above 0")
	}
}

func (c *checker) oneOf(field value.Value, words ...string) {
	if !field.IsOneOf(words...) {
		c.expect(field, false, "one of "+strings.Join(words, ", "))
	}
}

func (c *checker) require(fields value.Value, keys ...string) {
	for _, key := range keys {
		switch field := fields.GetFold(key); {
		case field.Key != key:
			c.fail(field, "%q must be spelt %q", field.Key, key)
		case !field.IsSet() || field.Kind == value.String && field.Text == "":
			c.fail(field, "it has no %s: add one", key)
		}
	}
}

// onlyKeys fails every key but the known ones. It passes color, in any spelling,
// which has findings of its own.
func (c *checker) onlyKeys(fields value.Value, known string) {
	const otherHostsKeys = "mode permission permissionMode disallowedTools"
	for _, field := range fields.Entries() {
		why := fmt.Sprintf("it does not know the key %q: remove that", field.Key)
		switch {
		case text.HasWord(known, field.Key) || IsColorKey(field.Key):
		case text.HasWord(known, strings.ToLower(field.Key)) || text.HasWord(otherHostsKeys, field.Key): // a mistake in any release
			c.fail(field, "%s", why)
		default:
			c.failUnknown(field, why)
		}
	}
}

// IsColorKey reports whether a key was meant as color.
func IsColorKey(key string) bool {
	return strings.EqualFold(key, "color") || strings.EqualFold(key, "colour")
}

func isSlug(name string) bool {
	return name != "" && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-_") == ""
}

const slug = "lower-case letters, digits, hyphens and underscores"
