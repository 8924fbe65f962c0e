package draw

import (
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// Distinct shortens a name to width, and keeps the part that tells it from the
// others: "review-payments-backend" becomes "rev…backend" beside
// "review-payments-frontend". An instance's number stays too.
func Distinct(name string, others []string, width int) string {
	if ansi.StringWidth(name) <= width {
		return name
	}
	const digits = "0123456789"
	stem := strings.TrimRight(name, digits)
	if len(name)-len(stem) >= width-2 {
		stem = name
	}
	var stems []string
	for _, other := range others {
		if stem != name {
			other = strings.TrimRight(other, digits)
		}
		if strings.TrimSpace(other) != strings.TrimSpace(stem) {
			stems = append(stems, other)
		}
	}
	number := name[len(stem):]
	return keepDifference(stem, stems, width-len(number)) + number
}

func keepDifference(name string, others []string, width int) string {
	const fewestCells = 5
	cut := Fit(name, width)
	kept := strings.TrimSuffix(cut, "…")
	shared := len(name) // the length of the prefix common to all the names that would be cut to the same text
	var alike []string
	for _, other := range others {
		if strings.HasPrefix(other, kept) {
			alike, shared = append(alike, other), min(shared, commonPrefix(name, other))
		}
	}
	if cut == name || len(alike) == 0 || width < fewestCells {
		return cut
	}
	// Go back to the start of the word, if the difference then still shows.
	if word := strings.LastIndexAny(name[:shared], " -_/.:") + 1; word > 0 && shared-word < width/2 {
		shared = word
	} else if shared == len(name) {
		return cut
	}
	for i := range alike {
		alike[i] = alike[i][shared:]
	}
	rest := keepDifference(name[shared:], alike, width-max(2, width/4))
	return Fit(name[:shared]+"…", width-ansi.StringWidth(rest)) + rest
}

func commonPrefix(a, b string) (length int) {
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	for length > 0 && length < len(a) && !utf8.RuneStart(a[length]) {
		length--
	}
	return length
}

// Summary fits a call's argument in width. It cuts a path from the start, and any other text from the end.
func Summary(s string, width int) string {
	if len(s) > width && strings.ContainsAny(s, `/\`) && !strings.Contains(s, " ") && !strings.Contains(s, "://") {
		return Path(s, width)
	}
	return Fit(s, width)
}

// Path shortens a path to width from its start, at a folder where it can.
func Path(path string, width int) string {
	excess := ansi.StringWidth(path) - width
	if excess <= 0 {
		return path
	}
	end := ansi.TruncateLeft(path, excess+1, "")
	if slash := strings.IndexAny(end, `/\`); slash >= 0 && slash < len(end)-1 {
		end = end[slash:]
	}
	return Fit("…"+end, width)
}
