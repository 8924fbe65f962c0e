package run

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
)

// Content is a text as hosts store it, in JSON: a string, or a list of blocks
// with a "text" each. Most tool results are never shown, so it is decoded late.
type Content string

// ContentOf wraps a text that is already decoded.
func ContentOf(text string) Content { return Content(gjson.AppendJSONString(nil, text)) }

// Text decodes the content, and makes it safe to print.
func (c Content) Text() string { return CleanText(c.Decode()) }

// Decode joins the text blocks. Any other JSON value is returned as it is.
func (c Content) Decode() string {
	switch {
	case c == "" || c == "null":
		return ""
	case c[0] == '"':
		return jsonscan.Unquote(string(c))
	case c[0] != '[':
		return string(c)
	}
	var parts []string
	s := jsonscan.New(string(c))
	for range s.Items {
		for key := range s.Fields {
			if key == "text" {
				parts = append(parts, s.Text())
			}
		}
	}
	return strings.Join(parts, "\n")
}

// ParseTime reads RFC 3339. It is zero for anything else, and for the year 1
// that some writers leave.
func ParseTime(value string) time.Time {
	if value == "" {
		return time.Time{}
	}
	at, _ := time.Parse(time.RFC3339, value)
	if at.Year() < 2 {
		return time.Time{}
	}
	return at
}

// UnixMilli is a time in milliseconds, where 0 means none.
func UnixMilli(ms int64) time.Time {
	if ms <= 0 {
		return time.Time{}
	}
	return time.UnixMilli(ms).UTC()
}

// ErrorText takes the message out of an error that quotes a provider's JSON.
func ErrorText(message string) string {
	if at := strings.IndexByte(message, '{'); at >= 0 && jsonscan.Valid(message[at:]) {
		for _, path := range []string{"error.message", "message"} {
			if inner := gjson.Get(message[at:], path).Str; inner != "" {
				return message[:at] + inner
			}
		}
	}
	return message
}
