package yamlfile

import (
	"iter"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// Pairs yields the keys and values of a map, with those that << merges into it,
// and nothing for other nodes.
func Pairs(node *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		if node == nil || node.Kind != yaml.MappingNode {
			return
		}
		for pair := range slices.Chunk(merged(node), 2) {
			if !yield(pair[0], Resolve(pair[1])) {
				return
			}
		}
	}
}

func isMergeKey(key *yaml.Node) bool { return key.Value == "<<" && key.Style == 0 }

// merged is a map's keys and values, then those of the maps that it merges.
// The number of maps and keys is bounded, so that nested merges cannot take exponential time.
func merged(node *yaml.Node) []*yaml.Node {
	if !slices.ContainsFunc(node.Content, isMergeKey) {
		return node.Content
	}
	const mostMaps = 16
	room := 2 * 100 // for merged keys and values
	var content []*yaml.Node
	seen := map[string]bool{}
	for maps, i := []*yaml.Node{node}, 0; i < len(maps); i++ {
		pairs := maps[i].Content
		if i > 0 {
			pairs = pairs[:min(len(pairs), room)]
			room -= len(pairs)
		}
		for pair := range slices.Chunk(pairs, 2) {
			if key := pair[0]; isMergeKey(key) {
				for _, source := range Items(Resolve(pair[1])) {
					if source.Kind == yaml.MappingNode && len(maps) < mostMaps {
						maps = append(maps, source)
					}
				}
			} else if i == 0 || !seen[key.Value] {
				content, seen[key.Value] = append(content, pair...), true
			}
		}
	}
	return content
}

// Resolve follows one alias. Callers look only a fixed number of levels down,
// which is what makes an alias bomb harmless.
func Resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode && node.Alias != nil {
		return node.Alias
	}
	return node
}

// Get is the value of key in a map, in any letter case, or nil.
func Get(node *yaml.Node, key string) *yaml.Node {
	for k, value := range Pairs(node) {
		if strings.EqualFold(k.Value, key) {
			return value
		}
	}
	return nil
}

// IsNull reports whether a value is absent or empty.
func IsNull(node *yaml.Node) bool {
	return node == nil || node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null"
}

// Text is a scalar's trimmed text, and "" for other nodes.
func Text(node *yaml.Node) string {
	if IsNull(node) || node.Kind != yaml.ScalarNode {
		return ""
	}
	return strings.TrimSpace(node.Value)
}

// Items is a list's items, or a lone value as a list of one.
func Items(node *yaml.Node) []*yaml.Node {
	if IsNull(node) {
		return nil
	}
	if node.Kind != yaml.SequenceNode {
		return []*yaml.Node{node}
	}
	items := make([]*yaml.Node, len(node.Content))
	for i, item := range node.Content {
		items[i] = Resolve(item)
	}
	return items
}

// Color is [Text], but it also reads an unquoted #rrggbb, which YAML takes for a
// comment though its author meant a colour.
func Color(key, value *yaml.Node) string {
	if !IsNull(value) {
		return Text(value)
	}
	return LeadingHex(key.LineComment + value.LineComment)
}

// LeadingHex is the #rgb or #rrggbb word that opens s, or "".
func LeadingHex(s string) string {
	word, rest, _ := strings.Cut(strings.ReplaceAll(s, "\t", " "), " ")
	digits, hasHash := strings.CutPrefix(word, "#")
	rest = strings.TrimSpace(rest)
	isShort := len(digits) == 3 && (rest == "" || rest[0] == '#') // not "#add one later"
	if !hasHash || !isShort && len(digits) != 6 || strings.Trim(digits, "0123456789abcdefABCDEF") != "" {
		return ""
	}
	return word
}
