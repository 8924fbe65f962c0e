package live

import (
	"context"
	"time"
)

// A poller is a watcher that gets no notifications, and says every two seconds that any file may have changed.
type poller struct{}

func (poller) Watch(string) {}

func (poller) Now() time.Time { return time.Now() }

func (poller) Wait(ctx context.Context, deadline time.Time) ([]string, error) {
	wait := untilTick(2 * time.Second)
	if !deadline.IsZero() {
		wait = min(wait, time.Until(deadline))
	}
	sleep(ctx, wait)
	return nil, ctx.Err()
}

// untilTick is the time to the next whole multiple of every. Pollers that wake together cost less.
func untilTick(every time.Duration) time.Duration {
	return time.Until(time.Now().Truncate(every).Add(every))
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}
