package theme_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/agenthue/agenthue/theme"
)

func ExampleWatch() {
	folder, err := os.MkdirTemp("", "themes")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "theme.yaml")
	save := func(background string) {
		if err := os.WriteFile(path, fmt.Appendf(nil, "version: 1\ncolors:\n  background: %q\n", background), 0o600); err != nil {
			log.Print(err)
		}
	}
	save("#000")

	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	saved := make(chan theme.Theme, 1)
	// A program would pass team.SetTheme.
	if err := theme.Watch(ctx, path, func(th theme.Theme) { saved <- th }, func(err error) { log.Print(err) }); err != nil {
		fmt.Println(err)
		return
	}
	save("#ffffff")
	fmt.Println((<-saved).IsDark())
	// Output: false
}
