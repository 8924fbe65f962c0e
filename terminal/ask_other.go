//go:build !unix && !windows

package terminal

import (
	"os"
	"time"
)

func ask(*os.File, time.Duration) (replies []byte, release func()) { return nil, nil }
