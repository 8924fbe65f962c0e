package agentlog_test

import (
	"context"
	"fmt"
	"log/slog"
	"os"

	"github.com/agenthue/agenthue/agentlog"
)

func ExampleNewWriter() {
	team := plainTeam()
	team.SetOrder("planner", "coder")
	w := agentlog.NewWriter(os.Stdout, team, "coder")
	defer w.Close()
	fmt.Fprint(w, "The patch is ready.\nIt touches two files.")
	// Output:
	// coder   | The patch is ready.
	// coder   | It touches two files.
}

func ExampleNewHandler() {
	team := plainTeam()
	log := slog.New(agentlog.NewHandler(os.Stdout, team, "agent", agentlog.WithReplaceAttr(withoutTime)))
	log.Info("patch ready", "agent", "coder", "files", 2)
	log.InfoContext(agentlog.NewContext(context.Background(), "coder"), "tests pass")
	// Output:
	// coder | level=INFO msg="patch ready" files=2
	// coder | level=INFO msg="tests pass"
}
