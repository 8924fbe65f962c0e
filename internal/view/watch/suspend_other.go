//go:build !unix

package watch

import (
	"context"

	tea "charm.land/bubbletea/v2"
)

// Only Unix can suspend a process.

func forwardStops(context.Context, *tea.Program) {}

func (m *model) suspend(bool) {}
