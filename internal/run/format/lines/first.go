package lines

import (
	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
)

// FirstField returns the string at a dotted path in a file's first line of JSON, if it lies
// in the first KiB, and otherwise "". It is for ruling out thousands of files quickly.
func FirstField(path, field string) string {
	file, err := fileio.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	var start [1 << 10]byte
	n, _ := file.Read(start[:])
	if value := gjson.GetBytes(start[:n], field); jsonscan.Valid(value.Raw) {
		return value.Str
	}
	return ""
}
