package qwen

import (
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/text"
)

// A command replaces Qwen Code's own status line, which it calls a preset. This file
// draws that line again from the command's input, as version 0.24 draws it.

// presetItems lists what a setting shows. It is empty for a command, and for a line that is turned off.
func presetItems(setting gjson.Result) (items []string) {
	if setting.Exists() && setting.Get("type").Str != "preset" {
		return nil
	}
	if !setting.Get("items").IsArray() {
		return []string{"project-name", "git-branch", "model-with-reasoning", "context-used"}
	}
	for _, item := range setting.Get("items").Array() {
		items = append(items, item.Str)
	}
	return items
}

// hostOnlyItems lists the items of a setting for which the input has no data.
func hostOnlyItems(setting gjson.Result) (items []string) {
	for _, item := range presetItems(setting) {
		if item == "pull-request-number" || item == "run-state" {
			items = append(items, item)
		}
	}
	return items
}

// hidesContext reports whether a setting hides the footer's own figure of the context in use.
func hidesContext(setting gjson.Result) bool {
	if hide := setting.Get("hideContextIndicator"); hide.IsBool() {
		return hide.Bool()
	}
	return slices.ContainsFunc(presetItems(setting), func(item string) bool { return item == "context-used" || item == "context-remaining" })
}

// presetLine draws the items in Qwen Code's order. effort is the model's reasoning effort, or "".
func presetLine(items []string, input gjson.Result, effort string) string {
	folder, branch := input.Get("workspace.current_dir").Str, input.Get("git.branch").Str
	model := regexp.MustCompile(`^\[[^\]]*\]\s*`).ReplaceAllString(input.Get("model.display_name").Str, "") // less its provider
	context, files := input.Get("context_window"), input.Get("metrics.files")
	size, used, usedShare := context.Get("context_window_size"), context.Get("current_usage"), context.Get("used_percentage")
	added, removed := files.Get("total_lines_added").Int(), files.Get("total_lines_removed").Int()
	var parts []string
	for _, item := range []struct {
		name, text string
		hasData    bool
	}{
		{"project-name", "➜ " + filepath.Base(folder), folder != ""},
		{"git-branch", "git:(" + branch + ")", branch != ""},
		{"model-with-reasoning", strings.TrimSpace(model + " " + effort), model != ""},
		{"model", model, model != ""},
		{"context-remaining", "Context " + percent(context.Get("remaining_percentage")) + " left", size.Num > 0},
		{"total-input-tokens", tokens(context.Get("total_input_tokens")) + " total in", true},
		{"total-output-tokens", tokens(context.Get("total_output_tokens")) + " total out", true},
		{"current-dir", folder, folder != ""},
		{"branch-changes", fmt.Sprintf("+%d -%d", added, removed), added+removed > 0},
		{"context-used", tokens(size) + " Context " + percent(usedShare) + " used", used.Num > 0 && size.Num > 0},
		{"qwen-version", "v" + input.Get("version").Str, true},
		{"context-window-size", tokens(size) + " window", size.Num > 0},
		{"used-tokens", tokens(used) + " used", used.Num > 0},
		{"session-id", input.Get("session_id").Str, true},
	} {
		if item.hasData && slices.Contains(items, item.name) {
			parts = append(parts, item.text)
		}
	}
	return text.Line(strings.Join(parts, " · "))
}

func percent(share gjson.Result) string {
	return strconv.FormatFloat(math.Round(share.Num*10)/10, 'f', -1, 64) + "%"
}

func tokens(count gjson.Result) string {
	switch {
	case count.Num >= 1e6:
		return fmt.Sprintf("%.1fm", count.Num/1e6)
	case count.Num >= 1e3:
		return fmt.Sprintf("%.1fk", count.Num/1e3)
	}
	return strconv.FormatInt(count.Int(), 10)
}
