package installers_test

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/agenthue/agenthue/internal/install/installers"
	"github.com/agenthue/agenthue/internal/install/installtest"
	"github.com/agenthue/agenthue/internal/shim"
)

func TestThePersonsStatusLineOutlastsAnAnswerThatNeverComes(t *testing.T) {
	const own, hostPatience = `{"statusLine": {"type": "command", "command": "echo mine", "respectUserColors": true}}`, 5 * time.Second
	for name, settings := range map[string]string{"copilot": own, "qwen": `{"ui": ` + own + "}"} {
		in := installers.Named(name)
		h := installtest.New(t, map[string]string{"." + name + "/settings.json": settings}, in)
		h.Install()
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			got, err := in.(shim.Adapter).Adapt([]byte("{}"), h.Env, func(shim.Question) (shim.Answer, error) {
				<-t.Context().Done()
				return shim.Answer{}, t.Context().Err()
			})
			if took := time.Since(start); strings.TrimSpace(string(got)) != "mine" || err != nil || took > hostPatience/2 {
				t.Errorf("%s: got %q, %v after %v", name, got, err, took)
			}
		})
	}
}
