// Package yamlfile reads small YAML files as nodes, within limits, and reports
// faults by file and line.
package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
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
			return nil, &Error{Line: load.Mark.Line, Cause: errors.New("invalid YAML: " + load.Message + likelyCause(load, data))}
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

// likelyCause names what the parser's message does not, and the eye may not see.
func likelyCause(fault *yaml.LoadError, data []byte) string {
	lines := bytes.SplitN(data, []byte("\n"), fault.Mark.Line+1)
	if fault.Mark.Line < 1 || fault.Mark.Line > len(lines) {
		return ""
	}
	switch line := string(lines[fault.Mark.Line-1]); {
	case strings.Contains(fault.Message, "unknown anchor"):
		return " (a value that starts with * needs quotes)"
	case strings.HasPrefix(strings.TrimLeft(line, " "), "\t"):
		return " (indent with spaces, not tabs)"
	case strings.HasPrefix(line, "```"):
		return " (remove the Markdown fence)"
	case bytes.Contains(data, []byte(":\u00a0")):
		return " (a no-break space follows a colon: use a plain one)"
	}
	return ""
}

// ParseWhole is [Parse] for a file of settings, where a second document would be lost.
func ParseWhole(data []byte) (*yaml.Node, error) {
	root, err := Parse(data)
	if err != nil || !bytes.Contains(data, []byte("---")) {
		return root, err
	}
	var first, second yaml.Node
	documents := yaml.NewDecoder(bytes.NewReader(data))
	if documents.Decode(&first) == nil {
		if err := documents.Decode(&second); !errors.Is(err, io.EOF) && (err != nil || !IsNull(second.Content[0])) {
			return nil, &Error{Line: second.Line, Cause: errors.New("--- starts a second YAML document, and only one is read: remove it")}
		}
	}
	return root, nil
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
