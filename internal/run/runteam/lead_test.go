package runteam

import (
	"testing"
	"time"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/ledger"
)

func TestAgentsWhoseNamesBeginWithLeadAreNotTheLead(t *testing.T) {
	l, recorder := new(ledger.Ledger), Recorder{NewTeamLike(agenthue.NewTeam()), func() Fleet { return nil }}
	taken := map[agenthue.Placement]bool{}
	for _, name := range []string{"lead developer", "lead tester"} {
		entry := recorder.Record(l, &Sighting{AgentInfo: run.AgentInfo{ID: name, Name: name}})
		if IsLead(entry) || taken[entry.Placement] {
			t.Errorf("got %+v", entry)
		}
		taken[l.Start(entry, time.Time{}).Placement] = true
	}
}
