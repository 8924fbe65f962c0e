package copilot_test

import (
	"testing"

	"github.com/agenthue/agenthue/internal/testkit/runtest"
)

func TestFixtures(t *testing.T) { runtest.Fixtures(t) }
