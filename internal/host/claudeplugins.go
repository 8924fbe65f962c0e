package host

import (
	"path"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/agenthue/agenthue/internal/host/value"
)

// claudeManifest reads plugin.json, whose agents replace the plugin's agents folder.
func claudeManifest(manifest value.Value) Plugin {
	plugin := claudePlugin(manifest)
	plugin.ReplacesFolder = manifest.Get("agents").IsSet()
	return plugin
}

// claudePlugin reads the fields that plugin.json and an entry of a marketplace share.
func claudePlugin(fields value.Value) Plugin {
	var c checker
	name, agents := fields.Get("name"), fields.Get("agents")
	if name.Kind == value.Absent {
		c.fail(fields, "it has no name: add one")
	}
	c.kind(value.String, fields, "name", "version")
	isPlain := name.Text != "" && !strings.ContainsAny(name.Text, `@:/\`) && !strings.ContainsFunc(name.Text, unicode.IsSpace)
	c.expect(name, isPlain, `a word such as "my-plugin", with no space, slash, colon or @`)
	c.expect(agents, agents.Kind == value.List || agents.Kind == value.String, "a path or a list of paths")
	for _, item := range agents.Elements() {
		if !isClaudePath(item.Text) || !strings.HasSuffix(item.Text, ".md") {
			c.fail(item, `%q in agents must name a file in the plugin, as "./team/scout.md" does`, item.Text)
		}
	}
	for _, key := range []string{"commands", "skills", "hooks"} {
		for _, item := range fields.Get(key).Elements() {
			if item.Kind == value.String && item.Text != "." && !strings.HasPrefix(item.Text, "./") {
				c.fail(item, `%q in %s must begin with "./"`, item.Text, key)
			}
		}
	}
	return Plugin{Name: name.Text, Line: fields.Line, Fault: c.fault, Agents: agents.Elements()}
}

// isClaudePath reports whether a path is written as manifests want it, and stays inside their folder.
func isClaudePath(written string) bool {
	return written == "." || strings.HasPrefix(written, "./") && filepath.IsLocal(written)
}

// claudeMarketplace reads marketplace.json. An entry's agents are loaded as well as
// the plugin's own, not in their place.
func claudeMarketplace(marketplace value.Value) (plugins []Plugin, fault *Fault) {
	var c checker
	c.require(marketplace, "name", "owner", "plugins")
	c.kind(value.String, marketplace, "name")
	c.kind(value.Map, marketplace, "owner")
	c.kind(value.List, marketplace, "plugins")
	root := marketplace.Get("metadata").Get("pluginRoot").Text
	for _, entry := range marketplace.Get("plugins").Elements() {
		plugins = append(plugins, claudeMarketplaceEntry(entry, root))
	}
	return plugins, c.fault
}

// claudeMarketplaceEntry takes the folder under which a source that is a bare name lies, or "".
func claudeMarketplaceEntry(entry value.Value, root string) Plugin {
	plugin, source := claudePlugin(entry), entry.Get("source")
	c := checker{fault: plugin.Fault}
	switch {
	case source.Kind == value.Map: // a repository or a package
	case source.Text == "":
		c.fail(entry, "it has no source: add one")
	case isClaudePath(source.Text):
		plugin.Dir = source.Text
	case root != "" && !strings.Contains(source.Text, "/") && filepath.IsLocal(path.Join(root, source.Text)):
		plugin.Dir = path.Join(root, source.Text)
	default:
		c.fail(source, `source must name a folder in the marketplace, as "./plugins/scout" does`)
	}
	plugin.Fault = c.fault
	for _, key := range []string{"agents", "commands", "skills", "hooks"} {
		if entry.Get(key).IsSet() && entry.Get("strict").IsBool(false) {
			plugin.ForbidsManifest = true
		}
	}
	return plugin
}
