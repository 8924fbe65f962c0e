package draw

import "strconv"

// Compact is a count in few cells: "950", "12.4k", "3.1M" or "2.0B".
func Compact(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	value, units := float64(n)/1000, "kMB"
	for value >= 999.95 && len(units) > 1 {
		value, units = value/1000, units[1:]
	}
	return strconv.FormatFloat(value, 'f', 1, 64) + units[:1]
}

// CompactOrBlank is [Compact] for a table, where 0 is left blank.
func CompactOrBlank(n int) string {
	if n == 0 {
		return ""
	}
	return Compact(n)
}
