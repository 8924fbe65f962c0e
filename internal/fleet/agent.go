package fleet

import (
	"bytes"
	"cmp"
	"errors"
	"hash/crc32"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/agenthue/agenthue/internal/yamlfile"
)

// Agent is one definition. Its text fields are untrusted.
type Agent struct {
	Place
	Name        string
	Description string
	Model       string
	Line        int  // where the definition starts
	Guessed     bool // the host is a guess, which is enough to read but not to write
	Color       Color
	Flaw        *Flaw

	fields *yaml.Node
	digest uint32 // of the file as it was read
}

// Field is the values of a frontmatter field, which may be a dotted path. A list
// gives its items and a map its keys. An absent field gives none.
func (a *Agent) Field(path string) (values []string) {
	node := yamlfile.Get(a.fields, path)
	if node == nil {
		node = a.fields
		for key := range strings.SplitSeq(path, ".") {
			node = yamlfile.Get(node, key)
		}
	}
	for key := range yamlfile.Pairs(node) {
		values = append(values, key.Value)
	}
	for _, item := range yamlfile.Items(node) {
		if item.Kind == yaml.ScalarNode {
			values = append(values, yamlfile.Text(item))
		}
	}
	return values
}

// Parse reads the agents that data defines when it lies at place: none for a
// file of another kind, and several for a team file.
func Parse(place Place, data []byte) ([]*Agent, error) {
	_, agents, err := parse(place, data)
	if err != nil {
		return nil, yamlfile.Wrap(place.Path, err)
	}
	if len(agents) > 0 {
		digest := crc32.ChecksumIEEE(data)
		for _, a := range agents {
			a.digest = digest
		}
	}
	return agents, nil
}

func parse(place Place, data []byte) (*document, []*Agent, error) {
	if place.kind == teamFile {
		return parseTeam(place, data)
	}
	d, err := parseFrontmatter(data)
	if err != nil {
		if isOtherMarkdown(place, data, err) {
			err = nil
		}
		return nil, nil, err
	}
	a := newAgent(place, d, d.root)
	a.Name, a.Line = yamlfile.Text(yamlfile.Get(d.root, "name")), 1
	if a.Guessed {
		a.Host = guessHost(d.root)
	}
	if !a.isAgent() {
		if d.flaw != nil && !d.flaw.Loads && place.kind != looseFile {
			return nil, nil, &yamlfile.Error{Line: d.flaw.Line, Cause: errors.New(d.flaw.Message)}
		}
		return nil, nil, nil
	}
	a.Name = a.hostName()
	return d, []*Agent{a}, nil
}

// isOtherMarkdown reports whether a file that cannot be read as a definition was
// never meant as one.
func isOtherMarkdown(place Place, data []byte, fault error) bool {
	if errors.Is(fault, errNoFrontmatter) {
		return true
	}
	isNameless := bytes.HasPrefix(data, []byte("---")) && !bytes.Contains(data, []byte("name:"))
	return place.kind == looseFile && (errors.Is(fault, errMisplaced) || isNameless)
}

func newAgent(place Place, d *document, fields *yaml.Node) *Agent {
	return &Agent{
		Place: place, Guessed: place.Host == nil, Flaw: d.flaw, fields: fields, Color: d.color(fields),
		Description: yamlfile.Text(yamlfile.Get(fields, "description")),
		Model:       yamlfile.Text(yamlfile.Get(fields, "model")),
	}
}

func guessHost(fields *yaml.Node) *Host {
	tools := yamlfile.Get(fields, "tools")
	if yamlfile.Get(fields, "mode") != nil || yamlfile.Get(fields, "permission") != nil || tools != nil && tools.Kind == yaml.MappingNode {
		return host("opencode")
	}
	return host("claude")
}

// isAgent tells definitions from other Markdown with frontmatter, such as a docs
// page. The surer the place, the less the file must show.
func (a *Agent) isAgent() bool {
	named, described := a.Name != "", a.Description != ""
	equipped := a.Model != "" || a.Color.Line > 0 || yamlfile.Get(a.fields, "tools") != nil
	switch {
	case a.kind == looseFile:
		// GitHub's issue templates have both, and say what they are about.
		return named && yamlfile.Get(a.fields, "description") != nil && yamlfile.Get(a.fields, "about") == nil
	case a.Host.naming != byNameKey:
		return a.kind == hostFile || named || described || equipped
	case a.kind == hostFile:
		return named || equipped || described && yamlfile.Get(a.fields, "title") == nil
	default:
		return named || described && (equipped || yamlfile.Get(a.fields, "title") == nil)
	}
}

func (a *Agent) hostName() string {
	stem := a.Stem()
	switch a.Host.naming {
	case byFile:
		return stem
	case byNameOrPath:
		if folder, err := filepath.Rel(a.Scope, filepath.Dir(a.Abs)); err == nil {
			stem = filepath.ToSlash(filepath.Join(folder, stem))
		}
	}
	return cmp.Or(a.Name, stem)
}

// Stem is the file's name without the suffix of a definition.
func (p Place) Stem() string {
	return trimSuffixFold(trimSuffixFold(filepath.Base(p.Path), ".md"), ".agent")
}

func trimSuffixFold(s, suffix string) string {
	if cut := len(s) - len(suffix); cut >= 0 && strings.EqualFold(s[cut:], suffix) {
		return s[:cut]
	}
	return s
}

// parseTeam reads a docker-agent team. Much other YAML has an agents key, so a
// file that was only come across must show more, and its host stays a guess.
func parseTeam(place Place, data []byte) (*document, []*Agent, error) {
	if err := checkIsText(data); err != nil {
		return nil, nil, err
	}
	lower := bytes.ToLower(data)
	if !bytes.Contains(lower, []byte("agents")) || !place.named && !bytes.Contains(lower, []byte("instruction")) && !bytes.Contains(lower, []byte("model")) {
		return nil, nil, nil
	}
	d := &document{data: data}
	isTeam := false
	for line, more := d.nextLine(); more; line, more = d.nextLine() {
		key, _ := entryKey(string(line[:min(len(line), 16)]))
		isTeam = isTeam || strings.EqualFold(key, "agents") && line[0] != ' '
	}
	if !isTeam && !place.named {
		return nil, nil, nil
	}
	var err error
	if d.root, err = d.parseLines(1, len(d.lines)); err != nil {
		if !place.named && !bytes.Contains(lower, []byte("instruction")) {
			return nil, nil, nil
		}
		return nil, nil, err
	}
	var agents []*Agent
	isTeam = false
	for key, fields := range yamlfile.Pairs(yamlfile.Get(d.root, "agents")) {
		a := newAgent(place, d, fields)
		a.Name, a.Line, a.Host = key.Value, key.Line, host("docker-agent")
		if fields.Kind != yaml.MappingNode && !yamlfile.IsNull(fields) && !place.named {
			return nil, nil, nil // settings, such as a Helm chart's
		}
		isTeam = isTeam || place.named || a.Model != "" || yamlfile.Get(fields, "instruction") != nil
		agents = append(agents, a)
	}
	if !isTeam {
		return nil, nil, nil
	}
	return d, agents, nil
}
