// Package finding holds the things that check reports, and writes them for CI.
package finding

import (
	"errors"
	"slices"

	"github.com/agenthue/agenthue/internal/fileio"
)

// Code names a kind of finding.
type Code string

// The codes.
const (
	MissingColor     Code = "missing-color"
	InvalidColor     Code = "invalid-color"
	WrongColor       Code = "wrong-color"
	UnsupportedColor Code = "unsupported-color"
	SharedColor      Code = "shared-color"
	Unreadable       Code = "unreadable"
	UnreadableTools  Code = "unreadable-tools"
	UnknownToHost    Code = "unknown-to-host"
	OtherVersion     Code = "other-version"
	DuplicateName    Code = "duplicate-name"
	UnusedPin        Code = "unused-pin"
	DeadRule         Code = "dead-rule"
)

// Codes lists the codes.
func Codes() []string {
	return []string{
		string(MissingColor), string(InvalidColor), string(WrongColor), string(UnsupportedColor), string(SharedColor),
		string(Unreadable), string(UnreadableTools), string(UnknownToHost), string(OtherVersion),
		string(DuplicateName), string(UnusedPin), string(DeadRule),
	}
}

// Summary says in a line what the code means.
func (c Code) Summary() string {
	return map[Code]string{
		MissingColor:     "The host sees no colour for the agent.",
		InvalidColor:     "The host does not accept the colour.",
		WrongColor:       "The colour differs from the policy's.",
		UnsupportedColor: "The host has no color field.",
		SharedColor:      "Two agents who work together have the same colour.",
		Unreadable:       "The host does not load the definition, or misreads it.",
		UnreadableTools:  "The host cannot read some of the agent's tools.",
		UnknownToHost:    "The release of the host that was tried does not know a key or a tool.",
		OtherVersion:     "Another major version of the host does not load the definition, or show its colour.",
		DuplicateName:    "Two agents that a host loads together have the same name.",
		UnusedPin:        "The pin names no agent.",
		DeadRule:         "The rule or pattern matches no agent.",
	}[c]
}

// Severity says whether a finding fails the check.
type Severity string

// The severities. A finding that is off is not reported.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Off     Severity = "off"
)

// Severities lists the severities.
func Severities() []string { return []string{string(Error), string(Warning), string(Off)} }

// Finding is one thing to mend.
type Finding struct {
	Path     string   `json:"path"`
	Line     int      `json:"line"`
	Column   int      `json:"column"`
	Agent    string   `json:"agent"`
	Code     Code     `json:"code"`
	Severity Severity `json:"severity"`
	Declared *string  `json:"declared"`
	Expected *string  `json:"expected"`
	Rule     string   `json:"rule,omitempty"`
	Message  string   `json:"message"`

	// For [SharedColor]: the other agent, and the file that joins the two.
	Coworker string `json:"coworker,omitempty"`
	JoinedBy string `json:"joined_by,omitempty"`

	Source string `json:"-"` // the line, where it shows the fault

	// Gist and Detail split a message that names its agent: into what many findings
	// have in common, and the rest. Both are empty if the message names no agent.
	Gist   string `json:"-"`
	Detail string `json:"-"`
}

// HasError reports whether any of the findings fails the check.
func HasError(findings []Finding) bool {
	return slices.ContainsFunc(findings, func(f Finding) bool { return f.Severity == Error })
}

// Err is the finding as an error with its place.
func (f Finding) Err() error {
	return &fileio.Error{Path: f.Path, Line: f.Line, Cause: errors.New(f.Message)}
}

// Optional is nil for an empty string, which JSON then shows as null.
func Optional(s string) *string {
	if s == "" {
		return nil
	}
	return &s
}
