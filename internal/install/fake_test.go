package install_test

import (
	"cmp"
	"strings"

	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/install"
	"github.com/agenthue/agenthue/internal/jsonedit"
)

// The fake's files, under a home folder.
const (
	folder       = ".codex/"
	settingsPath = folder + "settings.json"
	scriptPath   = folder + "plugins/agenthue/shim.js"
	manifestPath = folder + "plugins/agenthue/manifest.json"
	recordPath   = folder + "agenthue-install.json"
)

// fake installs one of each: a script, a file with no checksum, a key that wraps the person's, and an array item.
type fake struct {
	target   install.Target
	settings string                    // the file's name, if it is not the usual one
	add      func(*install.Plan) error // in place of the usual
	problems []install.Problem
}

func (f fake) Target() install.Target {
	f.target.Host = cmp.Or(f.target.Host, host.Codex)
	return f.target
}

func (f fake) open(p *install.Plan) (*install.Settings, error) {
	return p.Open(cmp.Or(f.settings, "settings.json"))
}

func (f fake) Recognize(p *install.Plan) error {
	p.Claim("plugins/agenthue/shim.js")
	p.ClaimIf("plugins/agenthue/manifest.json", func(content []byte) bool { return strings.HasPrefix(string(content), `{"runs"`) })
	s, err := f.open(p)
	if err != nil {
		return err
	}
	if _, own, isOurs := strings.Cut(s.String("ui", "line"), " shim; "); isOurs {
		if own != "" {
			own = jsonedit.Quote(own)
		}
		s.Restore([]string{"ui", "line"}, own)
	}
	s.DropItems([]string{"hooks", "start"}, func(item string) bool { return strings.Contains(item, "agenthue") })
	return nil
}

func (f fake) Add(p *install.Plan) error {
	if f.add != nil {
		return f.add(p)
	}
	s, err := f.open(p)
	if err != nil {
		return err
	}
	p.Note("Agents have colours.")
	s.Set([]string{"ui", "line"}, jsonedit.Quote(p.Program+" shim; "+s.String("ui", "line")))
	s.Append([]string{"hooks", "start"}, `{"run": `+jsonedit.Quote(p.Program)+`, "wait": 1}`)
	return cmp.Or(
		p.WriteFile("plugins/agenthue/shim.js", []byte("run("+jsonedit.Quote(p.Program)+")\n")),
		p.WriteFile("plugins/agenthue/manifest.json", []byte(`{"runs": `+jsonedit.Quote(p.Program)+"}\n")),
	)
}

func (f fake) Check(*install.Plan) []install.Problem { return f.problems }
