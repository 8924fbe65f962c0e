package policy

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agenthue/agenthue/internal/fleet"
	"github.com/agenthue/agenthue/internal/fleet/config"
	"github.com/agenthue/agenthue/internal/fleet/definition"
	"github.com/agenthue/agenthue/internal/fleet/finding"
	"github.com/agenthue/agenthue/theme"
)

// Verdict is what the policy says of one agent.
type Verdict struct {
	*fleet.Entry
	Config *config.Config
	Rule   *config.Rule // the first that matches
	Pin    *config.Pin
	Exempt bool

	// Expected is the colour that fix would leave, as the host writes it. It is
	// empty where the host has no colours.
	Expected string

	// Code names what is wrong with the colour, if anything.
	Code finding.Code

	subject     subject
	shareGroups []*config.Condition // those of the config's Share that name it
	reason      string              // for a colour that no rule demands
}

func newVerdict(a *fleet.Entry, c *config.Config) *Verdict {
	v := &Verdict{Entry: a, Config: c, subject: subject{a.Name, c.Relative(a.Abs), a}}
	v.Pin = cmp.Or(c.Pins[v.subject.path], c.Pins[a.Name])
	v.Exempt = exempts(c, &v.subject)
	v.Rule = firstMatch(c, &v.subject)
	for i, group := range c.Share {
		if names(group.Patterns, &v.subject) {
			v.shareGroups = append(v.shareGroups, &c.Share[i])
		}
	}
	return v
}

func firstMatch(c *config.Config, s *subject) *config.Rule {
	return c.Rules[slices.IndexFunc(c.Rules, func(r *config.Rule) bool { return matches(r, s) })]
}

func exempts(c *config.Config, s *subject) bool { return names(c.Exempt.Patterns, s) }

// names reports whether any of the patterns matches an agent's name or path.
func names(patterns []string, s *subject) bool {
	byName, byPath := config.Condition{Key: "name", Patterns: patterns}, config.Condition{Key: "path", Patterns: patterns}
	return evidence(byName, s) != "" || evidence(byPath, s) != ""
}

// wanted is the colour that a pin or rule demands, or "".
func (v *Verdict) wanted() string {
	switch {
	case v.Pin != nil:
		return v.Pin.Color
	case v.Rule.Color != config.AnyColor:
		return v.Rule.Color
	}
	return ""
}

// IsValid reports whether every host that loads the file takes its colour as it is written.
func (v *Verdict) IsValid() bool { return v.HasValidColor() && v.rejectingView() == nil }

// rejectingView is the view of another host that loads the file and rejects its colour, or nil.
func (v *Verdict) rejectingView() *definition.View {
	for i := range v.Others {
		other := &v.Others[i]
		if other.Host.Colors.Rejects(other.Color.Value) || breaksHost(other) {
			return other
		}
	}
	return nil
}

// breaksHost reports whether a strict host sees a color key that it does not accept.
func breaksHost(view *definition.View) bool {
	return view.Version.Colors.Strict && view.Color.HostSeesKey && !view.HasValidColor()
}

// decideAlone sets Code and Expected from the agent's own file and rule. It leaves
// Expected empty where that depends on other agents.
func (v *Verdict) decideAlone(background *theme.Theme) {
	colors, declared, wanted := &v.Version.Colors, v.Color.Value, v.wanted()
	switch {
	case v.Exempt && colors.HasField():
		v.Expected = declared
	case v.Exempt:
	case !colors.HasField():
		if v.Color.Line > 0 {
			v.Code = finding.UnsupportedColor
		}
	case !v.NeedsColor() && (v.Color.Line == 0 || v.IsValid()):
		v.Expected = declared
	default:
		v.Expected, v.reason = nearestAccepted(colors, declared, background), "the nearest valid colour"
		if strings.EqualFold(v.Expected, declared) {
			v.reason = "the colour that was meant"
		}
		if wanted != "" {
			v.Expected = nearestAccepted(colors, wanted, background)
		}
		if wanted != "" && v.Expected == "" { // the rule asks for a grey, and the host has none
			v.Expected = colors.Choices[0]
		}
		if v.Code = v.colorCode(wanted); v.Code == "" {
			v.Expected, v.reason = declared, "any valid colour stands"
		}
	}
}

func (v *Verdict) colorCode(wanted string) finding.Code {
	other := v.rejectingView()
	switch {
	case other != nil && !other.Host.Colors.HasField() && v.HasValidColor():
		return finding.UnsupportedColor
	case other != nil, breaksHost(&v.View):
		return finding.InvalidColor
	// On a strict host, invalid-color always means that the host breaks. A colour that it does not see is only missing.
	case v.Color.Value == "", v.Version.Colors.Strict && !v.Color.HostSeesKey:
		return finding.MissingColor
	case !v.HasValidColor():
		return finding.InvalidColor
	case wanted != "" && !strings.EqualFold(v.Color.Value, v.Expected) && !isHexFor(&v.Version.Colors, v.Color.Value, wanted):
		return finding.WrongColor
	}
	return ""
}

// severity is that of the finding about the colour.
func (v *Verdict) severity() finding.Severity { return v.Config.Severity(v.Code, finding.Error) }

// RuleResults is each rule in order, up to and including the one that matches.
func (v *Verdict) RuleResults() (results []RuleResult) {
	for _, rule := range v.Config.Rules[:slices.Index(v.Config.Rules, v.Rule)+1] {
		results = append(results, explain(rule, &v.subject))
	}
	return results
}

// Preference is the colour that the agent is drawn in, or "" to assign one, and
// where it is from. A pin comes before the declared colour.
func (v *Verdict) Preference() (color, source string) {
	if v.Pin != nil {
		return v.Pin.Color, "pinned"
	}
	if _, known := meaning(v.Color.Value); known {
		return v.Color.Value, "declared"
	}
	return "", ""
}

// RuleName is the pin or rule behind the verdict, such as "role/editor".
func (v *Verdict) RuleName() string {
	switch {
	case v.Pin != nil:
		return fmt.Sprintf("pin at %s:%d", v.Config.Path, v.Pin.Line)
	case v.Rule.Source == v.Rule.Name:
		return v.Rule.Name
	case v.Rule.IsPreset():
		return v.Rule.Source + "/" + v.Rule.Name
	}
	return fmt.Sprintf("%s at %s:%d", v.Rule.Name, v.Rule.Source, v.Rule.Line)
}

// Why is the expected colour with its reason.
func (v *Verdict) Why() string {
	expected, wanted := v.Expected, v.wanted()
	if strings.HasPrefix(expected, "#") {
		expected = strconv.Quote(expected) // as it must be written
	}
	if wanted != "" && !v.Host.Colors.TakesHex && wanted != v.Expected {
		expected += ", as " + v.Host.Title + " has no " + wanted
	}
	switch {
	case v.Pin != nil:
		return fmt.Sprintf("%s (%s)", expected, v.RuleName())
	case wanted != "":
		return fmt.Sprintf("%s (%s: %s)", expected, v.RuleName(), explain(v.Rule, &v.subject).Reason)
	}
	return fmt.Sprintf("%s (%s: %s)", expected, v.RuleName(), v.reason)
}

// Objection says what a host has against the declared colour, and what its other version does.
func (v *Verdict) Objection() string {
	objection := v.objectionOf(cmp.Or(v.rejectingView(), &v.View))
	// A colour that either version takes is no reason for the other's penalty.
	if other := v.OtherVersion; other != nil && !refuses(other) && other.Color.HostSeesKey && !other.HasValidColor() && !v.HasValidColor() {
		objection += " (" + other.Version.Colors.Penalty + ")"
	}
	return objection
}

func (v *Verdict) objectionOf(view *definition.View) string {
	colors, title := &view.Version.Colors, v.titleOf(view)
	switch {
	case !colors.HasField():
		return fmt.Sprintf("%s has no color field, so %s", title, colors.Penalty)
	case colors.Accepts(view.Color.Value) && breaksHost(view) && !v.Soft:
		return view.Color.SyntaxProblem + ", and " + colors.Penalty
	case colors.Accepts(view.Color.Value), !view.Color.HostSeesKey && view.Color.SyntaxProblem != "":
		return view.Color.SyntaxProblem
	case colors.Strict && v.Soft:
		return fmt.Sprintf("%s skips the file unless it is %s", title, colors.Accepted())
	case colors.Strict:
		return fmt.Sprintf("%s unless it is %s", strings.Replace(colors.Penalty, view.Version.VersionTitle(), title, 1), colors.Accepted())
	case colors.Accepts(strings.ToLower(view.Color.Value)):
		return title + " takes names in lower case"
	}
	return fmt.Sprintf("%s takes only %s", title, colors.Accepted())
}

// titleOf names a view's host and version. For a host other than the agent's own, it adds why that host reads the file.
func (v *Verdict) titleOf(view *definition.View) string {
	switch h, title := view.Host, view.Version.VersionTitle(); {
	case v.Guessed:
		return title + " (a guess)"
	case h == v.Host:
		return title
	case h != v.SharedWith:
		return title + ", in whose folder it lies,"
	case v.File.Bundled && v.Real == v.Abs:
		return title + ", which loads this folder too,"
	default:
		return title + ", which shares the file through a link,"
	}
}
