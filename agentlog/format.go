package agentlog

import (
	"encoding"
	"fmt"
	"log/slog"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/agenthue/agenthue"
)

// A line is a record's attributes, each as a space and key=value, apart from the one that names its agent.
type line struct {
	text            []byte
	agent, agentKey string
	replace         func(groups []string, a slog.Attr) slog.Attr // may be nil
}

// groups are those that an attribute is inside.
type groups struct {
	names  []string
	prefix string // "a.b." inside a and b
}

func (g groups) inside(name string) groups {
	return groups{append(slices.Clip(g.names), name), g.prefix + name + "."}
}

// begin writes the time, level, source and message.
func (l *line) begin(record *slog.Record, addSource bool) {
	if !record.Time.IsZero() {
		l.write(groups{}, slog.Time(slog.TimeKey, record.Time))
	}
	if l.replace == nil {
		l.text = append(append(l.text, " level="...), record.Level.String()...)
	} else {
		l.write(groups{}, slog.Any(slog.LevelKey, record.Level))
	}
	if addSource && record.PC != 0 {
		l.write(groups{}, slog.Any(slog.SourceKey, record.Source()))
	}
	l.write(groups{}, slog.String(slog.MessageKey, record.Message))
}

func (l *line) add(in groups, attr slog.Attr) {
	isAgent := in.prefix == "" && attr.Key == l.agentKey && attr.Key != ""
	if attr.Value.Kind() == slog.KindLogValuer {
		if id, ok := attr.Value.Any().(agenthue.Identity); ok && isAgent {
			l.agent = id.Name() // it would log as its label
			return
		}
		attr.Value = attr.Value.Resolve()
	}
	if isAgent && attr.Value.Kind() != slog.KindGroup {
		l.agent = attr.Value.String()
	} else {
		l.write(in, attr)
	}
}

func (l *line) write(in groups, attr slog.Attr) {
	if l.replace != nil && attr.Value.Kind() != slog.KindGroup {
		attr = l.replace(in.names, attr)
		attr.Value = attr.Value.Resolve()
	}
	switch kind := attr.Value.Kind(); {
	case kind == slog.KindGroup:
		if attr.Key != "" {
			in = in.inside(attr.Key)
		}
		for _, inner := range attr.Value.Group() {
			l.add(in, inner)
		}
	case attr.Key != "" || kind != slog.KindAny || attr.Value.Any() != nil:
		l.text = appendValue(append(appendString(append(l.text, ' '), in.prefix+attr.Key), '='), attr.Value)
	}
}

func appendValue(b []byte, value slog.Value) []byte {
	switch value.Kind() {
	case slog.KindString:
		return appendString(b, value.String())
	case slog.KindInt64:
		return strconv.AppendInt(b, value.Int64(), 10)
	case slog.KindUint64:
		return strconv.AppendUint(b, value.Uint64(), 10)
	case slog.KindFloat64:
		return strconv.AppendFloat(b, value.Float64(), 'g', -1, 64)
	case slog.KindBool:
		return strconv.AppendBool(b, value.Bool())
	case slog.KindDuration:
		return append(b, value.Duration().String()...)
	case slog.KindTime:
		return appendTime(b, value.Time())
	default:
		return appendAny(b, value.Any())
	}
}

func appendAny(b []byte, value any) []byte {
	if data, ok := value.([]byte); ok {
		return strconv.AppendQuote(b, string(data))
	}
	if source, ok := value.(*slog.Source); ok && source != nil {
		return appendString(b, source.File+":"+strconv.Itoa(source.Line))
	}
	return appendString(b, describe(value))
}

func describe(value any) (described string) {
	if marshaler, ok := value.(encoding.TextMarshaler); ok {
		defer func() {
			if recover() != nil { // as on a nil pointer, which fmt copes with
				described = fmt.Sprintf("%+v", value)
			}
		}()
		text, err := marshaler.MarshalText()
		if err != nil {
			return "!ERROR:" + err.Error()
		}
		return string(text)
	}
	return fmt.Sprintf("%+v", value)
}

// appendTime writes RFC 3339 with milliseconds. The time package is fast only for
// its own layouts, so they are put in afterwards.
func appendTime(b []byte, t time.Time) []byte {
	b = t.AppendFormat(b, time.RFC3339)
	zone := len(b) - len("+00:00")
	if b[len(b)-1] == 'Z' {
		zone = len(b) - 1
	}
	ms := t.Nanosecond() / int(time.Millisecond)
	return slices.Insert(b, zone, '.', byte('0'+ms/100), byte('0'+ms/10%10), byte('0'+ms%10))
}

// appendString writes s, in quotes if it would not otherwise read back as one word.
func appendString(b []byte, s string) []byte {
	needsQuotes := s == ""
	for i := range len(s) {
		switch c := s[i]; {
		case c == ' ' || c == '=':
			needsQuotes = true
		case c < ' ' || c > '~' || c == '"' || c == '\\':
			if strings.ContainsFunc(s, breaksWord) {
				return strconv.AppendQuote(b, s)
			}
			return append(b, s...)
		}
	}
	if needsQuotes {
		return append(append(append(b, '"'), s...), '"') // far faster than strconv
	}
	return append(b, s...)
}

func breaksWord(r rune) bool {
	return r == ' ' || r == '=' || r == '"' || r == utf8.RuneError || !unicode.IsPrint(r)
}
