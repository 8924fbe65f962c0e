// Package yamlfile reads small YAML files as nodes, within limits, and reports
// faults by file and line.
package yamlfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"slices"
	"strings"
	"syscall"

	"go.yaml.in/yaml/v4"
)

// Limits on what is read, far above any real file.
const (
	MaxSize  = 8 << 20
	MaxDepth = 100
)

// Error is a fault at a place in a file.
type Error struct {
	Path  string
	Line  int // 0 for the file as a whole
	Cause error
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %v", e.Path, e.Cause)
	}
	return fmt.Sprintf("%s:%d: %v", e.Path, e.Line, e.Cause)
}

func (e *Error) Unwrap() error { return e.Cause }

// Wrap places err in the file at path, without repeating the path.
func Wrap(path string, err error) *Error {
	if placed, ok := errors.AsType[*Error](err); ok {
		return &Error{path, placed.Line, placed.Cause}
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return &Error{Path: path, Cause: err}
}

// Read returns a regular file's bytes, in buffer if they fit. It refuses a pipe
// or device, which could block for ever.
func Read(path string, buffer []byte) ([]byte, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, Wrap(path, err)
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, Wrap(path, err)
	case !info.Mode().IsRegular():
		return nil, Wrap(path, errors.New("not a regular file"))
	case info.Size() > MaxSize:
		return nil, Wrap(path, fmt.Errorf("larger than the limit of %d MiB", MaxSize>>20))
	}
	content := slices.Grow(buffer[:0], int(info.Size()))[:info.Size()]
	if _, err := io.ReadFull(file, content); err != nil {
		return nil, Wrap(path, err)
	}
	return content, nil
}

// ErrTooDeep reports nesting past [MaxDepth].
var ErrTooDeep = fmt.Errorf("nested deeper than the limit of %d levels", MaxDepth)

// Parse returns the top node, an empty map if there is none. Aliases are not
// expanded, so a document costs no more than its size.
func Parse(data []byte) (*yaml.Node, error) {
	var document yaml.Node
	if err := yaml.Unmarshal(data, &document); err != nil {
		if load, ok := errors.AsType[*yaml.LoadError](err); ok {
			if strings.Contains(load.Message, "depth") {
				return nil, &Error{Line: load.Mark.Line, Cause: ErrTooDeep}
			}
			return nil, &Error{Line: load.Mark.Line, Cause: errors.New("invalid YAML: " + load.Message)}
		}
		return nil, err
	}
	if len(document.Content) == 0 || IsNull(document.Content[0]) {
		return &yaml.Node{Kind: yaml.MappingNode, Line: 1, Column: 1}, nil
	}
	if deep := deeperThan(document.Content[0], MaxDepth); deep != nil {
		return nil, &Error{Line: deep.Line, Cause: ErrTooDeep}
	}
	return document.Content[0], nil
}

func deeperThan(node *yaml.Node, levels int) *yaml.Node {
	if levels < 0 {
		return node
	}
	for _, child := range node.Content {
		if deep := deeperThan(child, levels-1); deep != nil {
			return deep
		}
	}
	return nil
}

// Pairs yields the keys and values of a map, and nothing for other nodes.
func Pairs(node *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		if node == nil || node.Kind != yaml.MappingNode {
			return
		}
		for i := 0; i+1 < len(node.Content); i += 2 {
			if !yield(node.Content[i], Resolve(node.Content[i+1])) {
				return
			}
		}
	}
}

// Resolve follows one alias. Callers look only a fixed number of levels down,
// which is what makes an alias bomb harmless.
func Resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode && node.Alias != nil {
		return node.Alias
	}
	return node
}

// Get is the value of key in a map, in any letter case, or nil.
func Get(node *yaml.Node, key string) *yaml.Node {
	for k, value := range Pairs(node) {
		if strings.EqualFold(k.Value, key) {
			return value
		}
	}
	return nil
}

// IsNull reports whether a value is absent or empty.
func IsNull(node *yaml.Node) bool {
	return node == nil || node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null"
}

// Text is a scalar's trimmed text, and "" for other nodes.
func Text(node *yaml.Node) string {
	if IsNull(node) || node.Kind != yaml.ScalarNode {
		return ""
	}
	return strings.TrimSpace(node.Value)
}

// Items is a list's items, or a lone value as a list of one.
func Items(node *yaml.Node) []*yaml.Node {
	if IsNull(node) {
		return nil
	}
	if node.Kind != yaml.SequenceNode {
		return []*yaml.Node{node}
	}
	items := make([]*yaml.Node, len(node.Content))
	for i, item := range node.Content {
		items[i] = Resolve(item)
	}
	return items
}

// Color is [Text], but it also reads an unquoted #rrggbb, which YAML takes for a
// comment though its author meant a colour.
func Color(key, value *yaml.Node) string {
	if !IsNull(value) {
		return Text(value)
	}
	return LeadingHex(key.LineComment + value.LineComment)
}

// LeadingHex is the #rgb or #rrggbb word that opens s, or "".
func LeadingHex(s string) string {
	word, _, _ := strings.Cut(strings.ReplaceAll(s, "\t", " "), " ")
	digits, hasHash := strings.CutPrefix(word, "#")
	if !hasHash || len(digits) != 3 && len(digits) != 6 || strings.Trim(digits, "0123456789abcdefABCDEF") != "" {
		return ""
	}
	return word
}

// Faults gathers every fault in one file.
type Faults struct {
	Path string
	list []error
}

// Add records a fault at node.
func (f *Faults) Add(node *yaml.Node, format string, args ...any) {
	const mostReported = 50
	if len(f.list) < mostReported {
		f.list = append(f.list, &Error{f.Path, node.Line, fmt.Errorf(format, args...)})
	}
}

// Fields yields a map's entries by lower-case key, and records a fault for a
// repeated key or a node that is no map.
func (f *Faults) Fields(node *yaml.Node, what string, visit func(name string, key, value *yaml.Node)) {
	if !IsNull(node) && node.Kind != yaml.MappingNode {
		f.Add(node, "%s must be a map of key: value", what)
	}
	seen := map[string]int{}
	for key, value := range Pairs(node) {
		name := strings.ToLower(strings.TrimSpace(key.Value))
		if line, ok := seen[name]; ok {
			f.Add(key, "%q is already set on line %d", key.Value, line)
			continue
		}
		seen[name] = key.Line
		visit(name, key, value)
	}
}

// Err is all the faults, or nil.
func (f *Faults) Err() error { return errors.Join(f.list...) }
