package policy

import (
	"fmt"
	"slices"

	"github.com/agenthue/agenthue/internal/fleet/definition"
	"github.com/agenthue/agenthue/internal/fleet/finding"
	"github.com/agenthue/agenthue/internal/host"
)

// LoadFindings say which hosts, and which versions of them, do not load the definition or misread it.
func (v *Verdict) LoadFindings() (findings []finding.Finding) {
	if v.Exempt {
		return nil
	}
	if v.Fault != nil {
		findings = append(findings, v.loadFinding(&v.View))
	}
	for i := range v.Others {
		if other := &v.Others[i]; other.Fault != nil {
			findings = append(findings, v.loadFinding(other))
		}
	}
	return slices.DeleteFunc(append(findings, v.otherVersionFindings()...), isOff)
}

// IsLoaded reports whether the agent's host loads it. A config that turns
// unknown-to-host off says that the host is new enough to know every key and tool.
func (v *Verdict) IsLoaded() bool {
	return v.Outcome == host.Loads || v.HasOnlyUnknownName() && v.Config.Severity(finding.UnknownToHost, finding.Error) == finding.Off
}

// refusal says what a host does with a definition that it does not load.
func (v *Verdict) refusal(view *definition.View) string {
	if view.Outcome == host.Stops && !v.Soft {
		return v.titleOf(view) + " will not start"
	}
	return v.titleOf(view) + " skips this agent"
}

func refuses(view *definition.View) bool {
	return view != nil && (view.Outcome == host.Skips || view.Outcome == host.Stops)
}

func (v *Verdict) loadFinding(view *definition.View) finding.Finding {
	code, severity, message := finding.Unreadable, finding.Error, view.Fault.Text
	switch {
	case !refuses(view):
		severity = finding.Warning
	case view.HasOnlyUnknownName():
		code = finding.UnknownToHost
		message = fmt.Sprintf("%s %s skips this agent: %s; for a newer release, turn %s off", view.Version.Title, view.Version.Tried, message, code)
	case view == &v.View && refuses(v.OtherVersion):
		message = v.refusal(view) + ", and " + v.refusal(v.OtherVersion) + ": " + message
	default:
		message = v.refusal(view) + ": " + message
	}
	// What one host demands of a field is no error while the host is a guess. Broken
	// syntax, and a team that names an agent which it lacks, are wrong on any host.
	if v.Guessed && !view.HasBadSyntax() && !v.Host.UsesTeamFiles() {
		severity = finding.Warning
	}
	return v.findingAt(view.Fault.Line, code, severity, message)
}

// otherVersionFindings are for a definition that suits the version of the host which it was written for, and not the other.
func (v *Verdict) otherVersionFindings() []finding.Finding {
	other := v.OtherVersion
	switch {
	case other == nil || refuses(&v.View):
	case refuses(other):
		return []finding.Finding{v.findingAt(other.Fault.Line, finding.OtherVersion, finding.Warning, v.refusal(other)+": "+other.Fault.Text)}
	case v.NeedsColor() && other.NeedsColor() && v.Code == "" && v.HasValidColor() && !other.HasValidColor():
		f := v.findingAtColor(finding.OtherVersion, finding.Warning)
		f.Gist, f.Detail = fmt.Sprintf("%s draws only %s", v.titleOf(other), other.Version.Colors.Accepted()), v.Name+": "+v.Color.Value
		f.Message = fmt.Sprintf("%q is %s on %s, but %s", v.Name, v.Color.Value, v.titleOf(&v.View), f.Gist)
		return []finding.Finding{f}
	}
	return nil
}
