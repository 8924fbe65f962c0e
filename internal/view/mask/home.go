package mask

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/agenthue/agenthue/internal/run"
)

var usualHome = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:/home/[^/]+|(?:/mnt/[a-z]|/[a-z])?/Users/[^/]+|/root\b|[A-Za-z]:[\\/](?i:Users)[\\/][^\\/]+)`)
})

// HomeOf is the home folder that a path lies in by its look, or "". A run may come
// from another machine, whose home folder is not this one's.
func HomeOf(path string) string { return usualHome().FindString(path) }

// A spelling is one way in which a home folder's path is written.
type spelling struct {
	name   string         // how it ends, which is quick to search for
	length int            // of the rest of it, when nothing is escaped
	before *regexp.Regexp // matches a text that ends in the rest of it; the group that matches is that rest
}

// spellingsOf covers every system's separators and drives, escaped or not, since one
// run can have several: under WSL or Git Bash, in JSON, or in an address.
func spellingsOf(homes []string) (all []spelling) {
	const (
		slash = `(?:\\*/|\\+|%2[Ff]|%5[Cc])`
		drive = `(?:[A-Za-z](?::|%3[Aa])|(?:/mnt|/cygdrive)?/[a-z])`
	)
	homes = slices.Clone(homes)
	slices.SortFunc(homes, func(a, b string) int { return len(b) - len(a) }) // one may lie inside another
	for _, home := range slices.Compact(homes) {
		folders := strings.FieldsFunc(home, func(r rune) bool { return r == '/' || r == '\\' })
		if len(folders) > 0 && strings.HasSuffix(folders[0], ":") {
			folders = folders[1:]
		}
		if len(folders) == 0 {
			continue // every path lies below a root
		}
		name, parents := folders[len(folders)-1], slash
		for _, folder := range folders[:len(folders)-1] {
			parents += regexp.QuoteMeta(folder) + slash
		}
		parents = `(?:` + parents + `|` + slash + `(?:home|Users)` + slash + `)` // the same person's, on another system
		pattern := `(?:^|\W|\\n)(` + drive + `(?i:` + parents + `))$|(` + parents + `)$`
		if len(folders) == 1 { // any folder may have a "root"
			pattern = `(?:^|[^\w.~/\\-]|//|\\n)(/)$`
		}
		before := regexp.MustCompile(pattern)
		for _, name := range slices.Compact([]string{name, strings.ToLower(name), url.PathEscape(name), strings.ReplaceAll(name, " ", `\ `)}) {
			all = append(all, spelling{name, max(strings.LastIndex(home, folders[len(folders)-1]), 1), before})
		}
		// Hosts name a project's folder after its path: -home-dev-shop. pi adds a dash.
		slug, start := run.Slug(strings.TrimRight(home, `/\`)), `(?:^|[^\w-]|\\n)`
		if len(folders) == 1 {
			start = `[/\\]`
		}
		if at := strings.LastIndexByte(slug, '-') + 1; at < len(slug) {
			all = append(all, spelling{slug[at:], at, regexp.MustCompile(start + `-{0,2}?((?i:` + regexp.QuoteMeta(slug[:at]) + `))$`)})
		}
	}
	return all
}

// withTilde replaces each path of this spelling.
func (home spelling) withTilde(s string) string {
	var out strings.Builder
	done := 0
	for at := 0; ; {
		next := strings.Index(s[at:], home.name)
		if next < 0 {
			break
		}
		start := at + next
		at = start + len(home.name)
		// A pattern is slow, so it is given only the word, with room for escapes and a drive.
		from := max(done, start-3*home.length-len("/cygdrive/c%2FUsers%2F"))
		from += strings.LastIndexAny(s[from:max(from, start-home.length)], " \t\n\"'`") + 1
		if start == from || strings.IndexByte(`/\-FfCc`, s[start-1]) < 0 || goesOn(s[at:], s[start-1] == '-') {
			continue
		}
		if match := home.before.FindStringSubmatchIndex(s[from:start]); match != nil {
			before := s[done : from+max(match[2], match[len(match)-2])]
			out.WriteString(before)
			if before != "" && isAlphanumeric(before[len(before)-1]) && !strings.HasSuffix(before, `\n`) {
				out.WriteByte('/') // it ends a longer path, as in a diff's a/home/dev
			}
			out.WriteByte('~')
			done = at
		}
	}
	if done == 0 {
		return s
	}
	return out.String() + s[done:]
}

// goesOn reports whether a folder's name goes on in rest, as dev does in devon and dev.old.
func goesOn(rest string, isSlug bool) bool {
	rest = strings.TrimPrefix(rest, ".")
	return rest != "" && isNameByte(rest[0]) && (!isSlug || rest[0] != '-')
}
