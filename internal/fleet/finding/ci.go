package finding

import (
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agenthue/agenthue/internal/text"
)

// Annotation is a finding as a GitHub workflow command, escaped as
// actions/toolkit does it in packages/core/src/command.ts.
func Annotation(f Finding, workspace string) string {
	data := []string{"%", "%25", "\r", "%0D", "\n", "%0A"}
	property := strings.NewReplacer(append(data, ":", "%3A", ",", "%2C")...)
	return fmt.Sprintf("::%s file=%s,line=%d,col=%d,title=%s::%s", f.Severity, property.Replace(text.Clean(repositoryPath(f.Path, workspace))),
		f.Line, f.Column, f.Code, strings.NewReplacer(data...).Replace(text.Clean(f.Message)))
}

// repositoryPath is the path from the top of a workflow's checkout, if there is one.
func repositoryPath(path, workspace string) string {
	abs, _ := filepath.Abs(path)
	if inside, err := filepath.Rel(workspace, abs); err == nil && filepath.IsLocal(inside) {
		path = inside
	}
	return filepath.ToSlash(path)
}

type object = map[string]any

// SARIF is the findings in SARIF 2.1.0, ready to encode as JSON.
func SARIF(all []Finding, version, workspace string) any {
	// Square brackets would open a link, and braces a placeholder.
	plain := strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")
	var codes []Code
	rules, results := []object{}, []object{}
	for _, f := range all {
		if !slices.Contains(codes, f.Code) {
			codes, rules = append(codes, f.Code), append(rules, object{"id": f.Code, "shortDescription": object{"text": f.Code.Summary()}})
		}
		uri := url.URL{Path: repositoryPath(f.Path, workspace)}
		if filepath.IsAbs(uri.Path) {
			uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
		}
		results = append(results, object{
			"ruleId": f.Code, "ruleIndex": slices.Index(codes, f.Code), "level": f.Severity,
			"message": object{"text": plain.Replace(text.Line(f.Message))},
			"locations": []object{{"physicalLocation": object{
				"artifactLocation": object{"uri": uri.String()},
				"region":           object{"startLine": f.Line, "startColumn": f.Column},
			}}},
		})
	}
	return object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0",
		"runs": []object{{
			"tool":     object{"driver": object{"name": "agenthue", "language": "en", "version": version, "informationUri": "https://github.com/agenthue/agenthue", "rules": rules}},
			"language": "en", "newlineSequences": []string{"\r\n", "\n", "\r"}, "columnKind": "unicodeCodePoints", "results": results,
		}},
	}
}
