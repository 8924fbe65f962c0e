package mask

import (
	"regexp"
	"strings"
	"sync"
)

// addresses match from the end of an address's first word. The group is the credential.
var addresses = sync.OnceValue(func() (all []*regexp.Regexp) {
	const userByte, passwordByte = "[^\\s\"'`/:]", "[^\\s\"'`]"
	for _, pattern := range []string{
		`://([\w-]{20,}|[A-Za-z0-9]{16,})(?::(?:x-oauth-basic)?)?@`, // a token in place of the user
		`://` + userByte + `*:([^\s"'/` + "`" + `]*)@`,              // ://user:password@
		`://` + userByte + `*:(\d*[^\d/\s]` + passwordByte + `*?)@`, // a password with a slash, which is no port
		`%3A%2F%2F[\w.-]*%3A([\w.%-]+)%40`,                          // an address within another's query
		`:(` + passwordByte + `+)@(?:tcp|unix)\(`,                   // Go's MySQL driver
		`:thin:\w+/(` + passwordByte + `+)@`,                        // Oracle's JDBC driver
	} {
		all = append(all, regexp.MustCompile("^"+pattern))
	}
	return all
})

// passwordInAddress is where in rest the password lies of an address that begins just before it.
func passwordInAddress(rest string) span {
	if !strings.HasPrefix(rest, ":") && !strings.HasPrefix(rest, "%3A") {
		return span{}
	}
	address, _, _ := strings.Cut(rest, " ")
	isAddress := strings.HasPrefix(address, "://") || strings.HasPrefix(address, ":thin:")
	if isAddress && strings.Contains(address, "@") || containsAny(address, []string{"%40", "@tcp(", "@unix("}) {
		for _, pattern := range addresses() {
			if match := pattern.FindStringSubmatchIndex(address); match != nil {
				if value := (span{match[2], match[3]}); !isPlaceholder(value.of(address)) {
					return value
				}
				break
			}
		}
	}
	return span{}
}
