package plain

import (
	"context"
	"fmt"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
)

// ReadFields reads any JSON lines, by the paths of two fields.
func ReadFields(ctx context.Context, in *run.Input, options Options, out *run.Emitter) error {
	const enoughToWarn = 1000
	joined, count := names{}, 0
	errUnmatched := fmt.Errorf("no line has both %q and %q", options.AgentField, options.TextField)
	err := in.EachObject(ctx, out, func(line string, _ int64) bool {
		isLive := !in.IsFile || in.Watcher != nil
		count++
		if count == enoughToWarn && len(joined) == 0 && isLive && options.Warn != nil {
			options.Warn("so far, " + errUnmatched.Error())
		}
		if !jsonscan.Valid(line) {
			return false
		}
		if said := gjson.Get(line, options.TextField); said.Exists() {
			out.Emit(run.Event{
				Kind: run.Message, Agent: joined.join(out, run.Brief(gjson.Get(line, options.AgentField).String())),
				Text: said.String(), Time: run.ParseTime(gjson.Get(line, "timestamp").Str),
			})
		}
		return true
	})
	if err == nil && count > 0 && len(joined) == 0 {
		return errUnmatched
	}
	return err
}
