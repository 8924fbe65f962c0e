package project

import (
	"os"
	"testing"
	"time"
)

func TestStartTimeOfThisProcess(t *testing.T) {
	started, isRunning := StartTime(os.Getpid())
	if age := time.Since(started); !isRunning || age < -5*time.Second || age > 10*time.Minute {
		t.Errorf("got %v, %v", started, isRunning)
	}
	if started, isRunning := StartTime(0); isRunning || !started.IsZero() {
		t.Errorf("with no process: got %v, %v", started, isRunning)
	}
}
