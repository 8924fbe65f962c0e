package lines

import (
	"bytes"
	"strings"

	"github.com/agenthue/agenthue/internal/fileio"
)

// Last returns the last line of a file that holds marker, or "". It searches only the
// last 16 MiB, and of a longer line than BlockSize it may return a part.
func Last(path, marker string) string {
	const limit = 16 << 20
	file, info, err := fileio.OpenRegular(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	// Each window overlaps the one after it, so that any short line is whole in one of them.
	window := make([]byte, min(info.Size(), 4*BlockSize))
	for end := info.Size(); end > max(info.Size()-limit, 0); end -= 3 * BlockSize {
		start := max(end-int64(len(window)), 0)
		n, _ := file.ReadAt(window[:end-start], start)
		whole := window[:n]
		if start > 0 {
			_, whole, _ = bytes.Cut(whole, []byte("\n"))
		}
		if line := lastWith(whole, []byte(marker)); line != nil || start == 0 {
			return strings.TrimSpace(string(line))
		}
	}
	return ""
}

// lastWith searches forwards, because bytes.Index is many times faster than bytes.LastIndex.
func lastWith(text, marker []byte) (line []byte) {
	for at := bytes.Index(text, marker); at >= 0; at = bytes.Index(text, marker) {
		line, text, _ = bytes.Cut(text[bytes.LastIndexByte(text[:at], '\n')+1:], []byte("\n"))
	}
	return line
}
