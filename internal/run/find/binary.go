package find

import (
	"errors"
	"io"
	"strings"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/lines"
)

// binarySample is how many of an input's first bytes tell whether it is binary.
const binarySample = 8 << 10

var errBinary = errors.New("binary data, not a run or a log")

// refuseBinary returns an error that names the kind of data, unless it is text.
func refuseBinary(opening string) error {
	for _, kind := range [...]struct{ signature, refusal string }{
		{run.StoreOpening, "an SQLite store cannot be read from a pipe: name its file"},
		{"\xff\xfe", "saved as UTF-16: save it as UTF-8"},
		{"\xfe\xff", "saved as UTF-16: save it as UTF-8"},
		{"\x28\xb5\x2f\xfd", "compressed with zstd: pipe it through zstd -dc"},
		{"\x1f\x8b", "compressed with gzip: pipe it through gzip -dc"},
		{"\xfd7zXZ\x00", "compressed with xz: pipe it through xz -dc"},
		{"BZh91AY&SY", "compressed with bzip2: pipe it through bzip2 -dc"},
		{"PK\x03\x04", "a zip archive: unpack it first"},
		{"\x89PNG", "a PNG image, not a run or a log"},
		{"\xff\xd8\xff", "a JPEG image, not a run or a log"},
		{"%PDF-", "a PDF document, not a run or a log"},
	} {
		if strings.HasPrefix(opening, kind.signature) {
			return errors.New(kind.refusal)
		}
	}
	const tarSignatureAt = 257
	if tail := opening[min(len(opening), tarSignatureAt):]; strings.HasPrefix(tail, "ustar\x00") || strings.HasPrefix(tail, "ustar  \x00") {
		return errors.New("a tar archive: unpack it first")
	} else if isBinary(opening) {
		return errBinary
	}
	return nil
}

// refuseBinaryPipe is refuseBinary for what a pipe gives first. It consumes nothing.
func refuseBinaryPipe(pipe *lines.Reader) error {
	if err := pipe.Fill(lines.BlockSize); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	return refuseBinaryLines(pipe)
}

// refuseBinaryLines is refuseBinary for what has been buffered.
func refuseBinaryLines(from *lines.Reader) error {
	if whole := from.Buffered(); whole != "" && strings.TrimLeft(whole, "\x00") == "" {
		return errBinary // Zeros alone, with no line after them.
	}
	return refuseBinary(from.Start(binarySample))
}

// isBinary counts the control characters that no terminal program prints: 9% of random
// bytes are such. Many zeros in a row count as one, since a crash or a rotation can
// leave a hole in a log. Invalid UTF-8 does not count, since a log may have another encoding.
func isBinary(opening string) bool {
	const fewest, percent = 3, 4
	controls, length := 0, 0
	for i := range len(opening) {
		c := opening[i]
		if c == 0 && i > 0 && opening[i-1] == 0 {
			continue
		}
		length++
		if c < '\a' || c >= 0x10 && c < ' ' && c != 0x1b || c == 0x7f {
			controls++
		}
	}
	return controls >= fewest && controls*100 > length*percent
}

// A compressing format is one whose host compresses its own files, so that the format
// finds a run's other files compressed too.
type compressing interface{ Compresses() }

// checkCompressed refuses a compressed file unless its host wrote it so. It consumes nothing.
func checkCompressed(content *lines.Reader) error {
	if err := content.Fill(lines.BlockSize); errors.Is(err, io.EOF) {
		return errors.New("compressed with zstd, and empty")
	} else if err != nil {
		return err
	}
	first, _, _ := strings.Cut(content.Buffered(), "\n")
	if _, ok := formatOfLine("", strings.TrimSpace(first)).(compressing); !ok {
		return errors.New("compressed with zstd, and not by a host: pipe it through zstd -dc")
	}
	return nil
}
