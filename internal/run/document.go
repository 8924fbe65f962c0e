package run

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
	"github.com/agenthue/agenthue/internal/run/format/lines"
)

// Start is as much of the input as has been read to tell its format.
func (in *Input) Start() string { return in.Lines.Buffered() + string(in.Lines.Partial()) }

// ReadDocument reads an input that is one JSON value, as far as it has been written.
func ReadDocument(from *lines.Reader) (string, error) {
	var document strings.Builder
	for from.Finish(); ; {
		block, err := from.Next(lines.BlockSize)
		document.WriteString(block.Text)
		switch {
		case document.Len() > lines.MaxLine:
			return "", fmt.Errorf("a JSON document larger than the limit of %d MiB", lines.MaxLine>>20)
		case err == nil:
		case !errors.Is(err, io.EOF):
			return "", err
		case !jsonscan.Valid(document.String()):
			return "", errors.New("a JSON document that is damaged or cut short")
		default:
			return document.String(), nil
		}
	}
}

// ReadDocumentFile is [ReadDocument] for a file.
func ReadDocumentFile(path string) (string, error) {
	file, err := fileio.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return ReadDocument(lines.NewReader(file))
}
