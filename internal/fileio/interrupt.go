package fileio

import (
	"os"
	"os/signal"
	"syscall"
	"time"
)

// holdInterrupts delays the signals that end a program until release is called,
// so that a write can first remove its temporary file.
func holdInterrupts() (release func()) {
	held := make(chan os.Signal, 1)
	signal.Notify(held, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	return func() {
		signal.Stop(held)
		if len(held) > 0 {
			raise(<-held)
		}
	}
}

func raise(sig os.Signal) {
	const interrupted = 130
	if self, err := os.FindProcess(os.Getpid()); err != nil || self.Signal(sig) != nil {
		os.Exit(interrupted) // Windows cannot send one
	}
	// The signal arrives a moment later. The caller's next write would hold it again.
	time.Sleep(time.Second)
}
