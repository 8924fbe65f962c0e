// Mutate breaks the code in random small ways, and counts how many of them the tests notice.
//
//	go run ./internal/testkit/tools/mutate -seed 1 -n 100 ./internal/here/...
//
// Each mutation negates a condition, drops a statement or moves a bound. It is laid over
// the source with go's -overlay, so no file changes. One that does not compile is not counted.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

type mutation struct {
	from, to    token.Position
	replacement string
}

func main() {
	seed := flag.Uint64("seed", 1, "picks the sample")
	n := flag.Int("n", 100, "how many mutations")
	also := flag.String("also", "./cmd/agenthue", "`packages` to test if the mutated package's own tests pass")
	flag.Parse()
	var all []mutation
	listing := must(exec.Command("go", append([]string{"list", "-f", "{{range .GoFiles}}{{$.Dir}}/{{.}}\n{{end}}"}, flag.Args()...)...).Output())
	for path := range strings.Lines(string(listing)) {
		if path = strings.TrimSpace(path); path != "" {
			all = append(all, mutationsOf(path)...)
		}
	}
	test := []string{"test", "-short", "-failfast", "-vet=off", "-timeout=90s"}
	if out, err := limitedGo(slices.Concat(test, flag.Args(), strings.Fields(*also))).CombinedOutput(); err != nil {
		log.Fatalf("the tests fail with no mutation, so each would count as caught:\n%s", out)
	}
	rand.New(rand.NewPCG(*seed, 0)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	scratch := must(os.MkdirTemp("", "mutate"))
	defer os.RemoveAll(scratch)
	cause := regexp.MustCompile(`(?m)^(--- FAIL: \S+|panic: .{0,40}|fatal error: .*|FAIL\s.*)`)
	tried, caught := 0, 0
	for i := 0; i < len(all) && tried < *n; i++ {
		m := all[i]
		overlay, original := m.overlay(scratch)
		folder := filepath.Dir(m.from.Filename)
		if limitedGo([]string{"build", overlay, folder}).Run() != nil {
			continue
		}
		tried++
		verdict := "missed"
		for _, packages := range [][]string{{folder}, strings.Fields(*also)} {
			if out, err := limitedGo(slices.Concat(test, []string{overlay}, packages)).CombinedOutput(); err != nil {
				verdict = fmt.Sprintf("caught (%s)", cause.Find(out))
				caught++
				break
			}
		}
		fmt.Printf("%s: %.60q to %.60q: %s\n", m.from, original, m.replacement, verdict)
	}
	fmt.Printf("caught %d of %d, drawn from %d\n", caught, tried, len(all))
}

// limitedGo gives each process 4 GiB, since a mutated loop can take all of a machine's memory within the timeout.
func limitedGo(args []string) *exec.Cmd {
	return exec.Command("sh", append([]string{"-c", `ulimit -v 4194304; exec go "$@"`, "sh"}, args...)...)
}

func mutationsOf(path string) (all []mutation) {
	files, source := token.NewFileSet(), must(os.ReadFile(path))
	add := func(from, to token.Pos, replacement string) {
		all = append(all, mutation{files.Position(from), files.Position(to), replacement})
	}
	dropEach := func(statements []ast.Stmt) {
		for _, s := range statements {
			switch s := s.(type) {
			case *ast.ExprStmt, *ast.IncDecStmt, *ast.DeferStmt, *ast.BranchStmt:
				add(s.Pos(), s.End(), "")
			case *ast.AssignStmt:
				if s.Tok != token.DEFINE {
					add(s.Pos(), s.End(), "")
				}
			}
		}
	}
	moved := map[string]string{"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
	for node := range ast.Preorder(must(parser.ParseFile(files, path, source, 0))) {
		switch node := node.(type) {
		case *ast.IfStmt:
			from, to := node.Cond.Pos(), node.Cond.End()
			add(from, to, "!("+string(source[files.Position(from).Offset:files.Position(to).Offset])+")")
		case *ast.BinaryExpr:
			if op := node.Op.String(); moved[op] != "" {
				add(node.OpPos, node.OpPos+token.Pos(len(op)), moved[op])
			}
		case *ast.BlockStmt:
			dropEach(node.List)
		case *ast.CaseClause:
			dropEach(node.Body)
		}
	}
	return all
}

// overlay writes the mutated file, and returns the flag that has go use it.
func (m mutation) overlay(scratch string) (goFlag, original string) {
	source := must(os.ReadFile(m.from.Filename))
	mutated, index := filepath.Join(scratch, "mutated.go"), filepath.Join(scratch, "overlay.json")
	must(0, os.WriteFile(mutated, slices.Concat(source[:m.from.Offset], []byte(m.replacement), source[m.to.Offset:]), 0o600))
	must(0, os.WriteFile(index, must(json.Marshal(map[string]any{"Replace": map[string]string{m.from.Filename: mutated}})), 0o600))
	return "-overlay=" + index, string(source[m.from.Offset:m.to.Offset])
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
