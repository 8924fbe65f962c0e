package run

import (
	"context"
	"errors"
	"io"
	"os"
	"time"
)

// Now is the current time by the input's watcher, which a test can replace.
func (in *Input) Now() time.Time {
	if in.Watcher != nil {
		return in.Watcher.Now()
	}
	return time.Now()
}

// FillBy is a step for Repeat that buffers more lines, or waits for some. Once
// the deadline has passed, a live input gives os.ErrDeadlineExceeded. A zero
// deadline is none.
func (in *Input) FillBy(ctx context.Context, out *Emitter, deadline time.Time) error {
	err := in.Lines.FillBy(deadline)
	if !errors.Is(err, io.EOF) || in.Watcher == nil || deadline.IsZero() {
		return err
	} else if !in.Now().Before(deadline) {
		return os.ErrDeadlineExceeded
	}
	_, err = in.Await(ctx, out, deadline)
	return err
}
