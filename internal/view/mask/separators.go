package mask

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/agenthue/agenthue/internal/text"
)

// A separator is what may stand between a name and its value. If its pattern has a
// group, the value begins there.
type separator struct {
	pattern *regexp.Regexp
	how     setting
}

// separators are tried in order. A quote may be escaped, as in JSON within JSON.
var separators = sync.OnceValue(func() (all []separator) {
	const (
		closing = "[\\\\\"'`*\\]]*"
		newLine = `(?:\r?\n|\\n)`
		sign    = closing + `[ \t]*(?::=|=>|[:=：])[* \t\x{a0}]*`
	)
	add := func(how setting, pattern string) {
		all = append(all, separator{regexp.MustCompile(`^(?:` + pattern + `)`), how})
	}
	add(loose, `(?:\[\d*\]|:? [\w&'?|\[\] ]{1,25}?)? (?:=|===?|!==?|\|\||\?\?) [bfru]?(["'])`)                                                     // password: string = "x", password || "x"
	add(loose, sign+`(?:[|>]-?|`+newLine+"+```\\w*)"+newLine+`[ \t]*`)                                                                             // a block of YAML or Markdown
	add(inProse, sign+newLine+`+[ \t]*`)                                                                                                           // on the next line
	add(assigned, `=|:-`)                                                                                                                          // PASSWORD=x, ${PASSWORD:-x}
	add(loose, sign)                                                                                                                               // password: x
	add(loose, closing+`,?(?:\s|\\n)+`+closing+`[vV]alue`+sign+`|\\?",\\?"[vV]alue`+sign)                                                          // name: PASSWORD, value: x
	add(inProse, closing+`(?:'s| for [^\n.,;:]{1,40}:|(?: (?:for|of|on) [^\n.,;]{1,40}?)? (?:is|was|to|(?:will|should) be)(?: now)?):? (?:\*\*)?`) // the password for it is x
	add(inProse, closing+` +\| +`)                                                                                                                 // a table's next cell
	add(assigned, ` (?:--body|--value|BY) `)                                                                                                       // gh secret set
	add(inProse, closing+`[ \t]+(?:\*\*)?`)
	return all
})

// argument matches up to the quote of a call's first argument, or of a list's next item.
var argument = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\(|\\?["'],\s*)\\?["']`) })

// valueStart is where a value begins in what follows a name, or 0 if none does.
func valueStart(before, name, rest string) (start int, how setting) {
	isFlag := name[0] == '-'
	if match := argument().FindStringSubmatch(rest); match != nil {
		isSetter := strings.HasPrefix(name, "set") || strings.HasPrefix(name, "with")
		next, _ := valueAt(rest, len(match[1]), "")
		isListOfNames := next.of(rest) == "value" || strings.HasPrefix(next.of(rest), "-") || isVariable(next.of(rest)) && strings.Contains(next.of(rest), "_")
		if match[1] == "(" && isSetter || match[1] != "(" && (isFlag || isVariable(name)) && !isListOfNames {
			return len(match[1]), loose
		}
	}
	if tag, content, ok := strings.Cut(rest, ">"); ok && isInTag(before) && !strings.ContainsAny(tag, "<\n/") && strings.Contains(content, "</") {
		return len(tag) + 1, loose
	}
	for _, s := range separators() {
		switch match := s.pattern.FindStringSubmatchIndex(rest); {
		case match == nil:
		case len(match) > 2:
			return match[2], s.how
		case strings.HasPrefix(rest[match[1]:], "="), strings.HasPrefix(rest[match[1]:], ":"): // a comparison, or a path in C++
			return 0, 0
		case strings.TrimSpace(rest[:match[1]]) == "" && (isFlag || isSetBySpace(before, name)):
			return match[1], assigned
		default:
			return match[1], s.how
		}
	}
	return 0, 0
}

var tagStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<(?:\w+:|(?:string|entry|item) (?:name|key)=")?$`) })

// isInTag reports whether the text before a name makes it that of an XML element.
func isInTag(before string) bool {
	return strings.Contains(before, "<") && tagStart().MatchString(before)
}

// isSetBySpace reports whether a name is in a Dockerfile, a shell's command, a .netrc or a redis.conf.
func isSetBySpace(before, name string) bool {
	words := strings.Fields(before)
	return len(words) > 0 && isVariable(name) && text.HasWord("ENV setenv setx -x -gx -Ux", words[len(words)-1]) || name == "requirepass" ||
		name == "password" && len(words) >= 2 && words[len(words)-2] == "login" && slices.Contains(words, "machine")
}
