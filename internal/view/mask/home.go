package mask

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/agenthue/agenthue/internal/run"
)

var usualHome = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:/home/[^/]+|/Users/[^/]+|/root\b|[A-Za-z]:[\\/]Users[\\/][^\\/]+)`)
})

// HomeOf is the home folder that a path lies in by its look, or "". A run may come
// from another machine, whose home folder is not this one's.
func HomeOf(path string) string { return usualHome().FindString(path) }

// A spelling is one way in which a home folder's path is written.
type spelling struct {
	text   string
	isSlug bool // as hosts name a project's folder: -home-dev-shop
}

// spellingsOf puts the longest first, since one home folder may lie inside another.
func spellingsOf(homes []string) (all []spelling) {
	for _, home := range homes {
		if home = strings.TrimRight(home, `/\`); len(home) <= len("C:") {
			continue // every path lies below a root
		}
		homes := []string{home}
		if home[1] == ':' { // either case of a drive's letter is in use
			homes = []string{strings.ToUpper(home[:1]) + home[1:], strings.ToLower(home[:1]) + home[1:]}
		}
		for _, home := range homes {
			for _, separator := range []string{`\`, `\\`, "/"} {
				all = append(all, spelling{text: strings.ReplaceAll(home, `\`, separator)})
			}
			all = append(all, spelling{run.Slug(home), true})
		}
	}
	slices.SortFunc(all, func(a, b spelling) int { return cmp.Or(len(b.text)-len(a.text), strings.Compare(a.text, b.text)) })
	return slices.Compact(all)
}

func (m *Masker) withTildes(s string) string {
	for _, home := range m.homes {
		if !strings.Contains(s, home.text) {
			continue
		}
		pieces := strings.Split(s, home.text)
		var out strings.Builder
		for i, before := range pieces[:len(pieces)-1] {
			out.WriteString(before)
			if home.standsAlone(before, pieces[i+1]) {
				out.WriteString("~")
			} else {
				out.WriteString(home.text)
			}
		}
		s = out.String() + pieces[len(pieces)-1]
	}
	return s
}

// standsAlone reports whether the spelling is a whole path between two texts, unlike
// /home/dev in /mnt/home/dev or in /home/devon.
func (home spelling) standsAlone(before, after string) bool {
	if home.isSlug {
		before = strings.TrimSuffix(before, "-") // pi adds a dash
		return strings.HasSuffix(before, "/") || strings.HasSuffix(before, `\`)
	}
	after = strings.TrimPrefix(after, ".")
	isInPath := before != "" && isAlphanumeric(before[len(before)-1]) && !strings.HasSuffix(before, `\n`)
	return !isInPath && (after == "" || !isNameByte(after[0]))
}
