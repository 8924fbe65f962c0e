package hook

import (
	"io"

	"github.com/agenthue/agenthue/internal/fileio"
)

// ReadTail returns the last size bytes of a transcript, which may begin within a line. It is empty if there is no such file yet.
func ReadTail(path string, size int64) []byte {
	file, err := fileio.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	_, _ = file.Seek(-size, io.SeekEnd) // A shorter file is read from its start.
	tail, _ := io.ReadAll(file)
	return tail
}
