// Bench times agenthue beside its baselines, in one run, and prints the ratios.
//
//	go run -C bench .
//
// The baselines are jq, mawk and, through npm, cclint. One that is missing is skipped.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"time"
)

func main() {
	inputs := flag.String("inputs", "", "keep inputs in this `folder`, and use those already there")
	only := flag.String("only", "", "run the sections that match this `pattern`")
	flag.Parse()
	scratch := must(os.MkdirTemp("", "agenthue-bench"))
	defer os.RemoveAll(scratch)
	if *inputs == "" {
		*inputs = scratch
	}
	c := newCommands(scratch, must(filepath.Abs(*inputs)))
	fmt.Printf("%s %s/%s, %d processors\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	for _, section := range []struct {
		name string
		run  func()
	}{{"palettes", palettes}, {"team", teams}, {"calls", calls}, {"start-up", c.startUp}, {"shim", c.shims}, {"install", c.installs}, {"fleets", c.fleets}, {"runs", c.runs}, {"formats", c.formats}, {"logs", c.logs}, {"stores", c.stores}, {"report", c.reports}, {"watch", c.watch}} {
		if regexp.MustCompile(*only).MatchString(section.name) {
			fmt.Printf("\n%s\n", section.name)
			section.run()
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func short(d time.Duration) string {
	unit := time.Duration(1)
	for d/unit >= 1000 {
		unit *= 10
	}
	return d.Round(unit).String()
}

func report(work string, took time.Duration) { fmt.Printf("  %-44s %9s\n", work, short(took)) }

// faster reports work that should be at least target times as fast as the baseline.
func faster(work string, took time.Duration, baseline string, theirs time.Duration, target float64) {
	ratio := float64(theirs) / float64(took)
	fmt.Printf("  %-44s %9s  %6.1f× as fast as %s (%s); target %g× %s\n", work, short(took), ratio, baseline, short(theirs), target, verdict(ratio >= target))
}

// within reports work that should take at most limit times as long as the baseline.
func within(work string, took time.Duration, baseline string, theirs time.Duration, limit float64) {
	ratio := float64(took) / float64(theirs)
	fmt.Printf("  %-44s %9s  %6.2f× the time of %s (%s); limit %g× %s\n", work, short(took), ratio, baseline, short(theirs), limit, verdict(ratio <= limit))
}

func verdict(met bool) string {
	if met {
		return "✓"
	}
	return "✗ MISSED"
}
