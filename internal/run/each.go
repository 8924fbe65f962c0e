package run

import (
	"cmp"
	"context"
	"errors"
	"io"
	"time"

	"github.com/agenthue/agenthue/internal/run/format/lines"
)

// Repeat calls step, which reads from in.Lines, until it fails or the input
// ends. At the end of a followed file, it waits for more.
func (in *Input) Repeat(ctx context.Context, out *Emitter, step func() error) error {
	for out.Err == nil && ctx.Err() == nil {
		if !in.IsFile && in.Lines.Buffered() == "" {
			out.Err = out.Sink.CaughtUp()
			if out.Err != nil {
				break // the next line may never come
			}
		}
		err := step()
		if errors.Is(err, io.EOF) {
			if in.Watcher == nil {
				return out.Err
			}
			_, err = in.Await(ctx, out, time.Time{})
		}
		if err != nil {
			return err
		}
	}
	return cmp.Or(out.Err, ctx.Err())
}

// EachObject gives decode each line of a run that is one file of JSON lines. It
// must report whether the line was valid JSON.
func (in *Input) EachObject(ctx context.Context, out *Emitter, decode func(line string, offset int64) bool) error {
	return in.Repeat(ctx, out, func() error {
		block, err := in.Lines.Next(lines.BlockSize)
		block.EachObject(decode, func(number int, cause string) { out.Sink.Damaged(in.Path, number, cause) })
		return err
	})
}
