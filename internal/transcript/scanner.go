package transcript

import (
	"errors"
	"io"
	"strconv"
	"strings"
	"unsafe"

	"github.com/go-faster/jx"
	"github.com/tidwall/gjson"
)

// A scanner checks and reads a line of JSON in one pass, where gjson would take
// one for each level. It is forgiving of types: a value of the wrong one is
// skipped and reads as zero. Each method consumes exactly one value.
type scanner struct {
	decoder jx.Decoder
	err     error
}

func newScanner(line string) *scanner {
	s := &scanner{}
	// The decoder only reads its input, so it can share the string's bytes.
	s.decoder.ResetBytes(unsafe.Slice(unsafe.StringData(line), len(line)))
	return s
}

func (s *scanner) fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

// isSound reports whether all was JSON, with nothing after it.
func (s *scanner) isSound() bool {
	return s.err == nil && errors.Is(s.decoder.Skip(), io.EOF)
}

func (s *scanner) skip() { s.fail(s.decoder.Skip()) }

func (s *scanner) raw() string {
	raw, err := s.decoder.Raw()
	s.fail(err)
	return strings.TrimLeft(unsafe.String(unsafe.SliceData(raw), len(raw)), " \t\r")
}

func (s *scanner) text() string {
	if raw := s.raw(); strings.HasPrefix(raw, `"`) {
		if strings.IndexByte(raw, '\\') < 0 {
			return raw[1 : len(raw)-1]
		}
		return gjson.Parse(raw).Str
	}
	return ""
}

func (s *scanner) flag() bool { return s.raw() == "true" }

func (s *scanner) number() int {
	if raw := s.raw(); raw != "" && raw[0] >= '0' && raw[0] <= '9' {
		n, _ := strconv.Atoi(raw)
		return n
	}
	return 0
}

func (s *scanner) isAtObject() bool { return s.decoder.Next() == jx.Object }

// fields calls read, which must consume the value, for each key of an object.
func (s *scanner) fields(read func(key string)) {
	if !s.isAtObject() {
		s.skip()
		return
	}
	s.fail(s.decoder.ObjBytes(func(_ *jx.Decoder, key []byte) error {
		read(unsafe.String(unsafe.SliceData(key), len(key)))
		return s.err
	}))
}

// items calls read for each item of a list, or once for any other value.
func (s *scanner) items(read func()) {
	if s.decoder.Next() != jx.Array {
		read()
		return
	}
	s.fail(s.decoder.Arr(func(*jx.Decoder) error {
		read()
		return s.err
	}))
}

// isJSON refuses nesting past 10,000 levels, which makes the text safe for gjson.
func isJSON(text string) bool {
	s := newScanner(text)
	s.skip()
	return s.isSound()
}
