package cli

import (
	"cmp"
	"errors"
	"fmt"
	"image/color"
	"os"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/terminal"
	"github.com/agenthue/agenthue/theme"
)

// display is the shared flags that decide the theme and profile.
type display struct {
	themeName, background, foreground string
	profileName, colorMode            string

	release func() // set while the terminal may owe a reply
}

func (d *display) addDisplayFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringVar(&d.themeName, "theme", "", "a built-in theme's `name`, or a theme file (default: the terminal's own colours)")
	flags.StringVar(&d.background, "background", "", "solve for this background, in `hex`")
	flags.StringVar(&d.foreground, "foreground", "", "keep clear of this text colour, in `hex`")
	flags.StringVar(&d.profileName, "profile", "", "how many `colours`: truecolor, 256 or 16 (default: the terminal's)")
	flags.StringVar(&d.colorMode, "color", "auto", "`when` to use colour: auto, always or never")
	_ = root.RegisterFlagCompletionFunc("theme", func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return theme.Names(), cobra.ShellCompDirectiveDefault
	})
	complete(root, "profile", fixed("truecolor", "256", "16"))
	complete(root, "color", fixed("auto", "always", "never"))
}

func (d *display) checkDisplayFlags() error {
	return errors.Join(
		oneOf("profile", &d.profileName, []string{"truecolor", "256", "16"}),
		oneOf("color", &d.colorMode, []string{"auto", "always", "never"}))
}

// askedProfile is --profile, or truecolor.
func (d *display) askedProfile() colorprofile.Profile {
	return cmp.Or(map[string]colorprofile.Profile{"256": colorprofile.ANSI256, "16": colorprofile.ANSI}[d.profileName], colorprofile.TrueColor)
}

// profile is what the output can show. Formats other than text describe colours
// rather than show them, and are the same everywhere.
func (a *app) profile() colorprofile.Profile {
	if a.format != "text" {
		return a.askedProfile()
	}
	if a.colorMode == "never" {
		return colorprofile.NoTTY
	}
	detected := terminal.DetectProfile(a.Stdout, a.Environ)
	if a.colorMode == "always" && detected < colorprofile.ANSI {
		detected = colorprofile.Env(a.environWith("NO_COLOR="))
		if detected < colorprofile.ANSI {
			detected = colorprofile.TrueColor
		}
	}
	if detected < colorprofile.ANSI {
		return detected
	}
	lipgloss.EnableLegacyWindowsANSI(a.Stdout)
	if a.profileName != "" {
		return a.askedProfile()
	}
	return detected
}

func (d *display) isThemeGiven() bool { return d.themeName != "" || d.background != "" }

// themeFile is --theme, if it names a file.
func (d *display) themeFile() string {
	if _, err := theme.Builtin(d.themeName); err == nil || d.themeName == "" {
		return ""
	}
	if _, err := os.Lstat(d.themeName); err != nil && filepath.Ext(d.themeName) == "" && filepath.Base(d.themeName) == d.themeName {
		return ""
	}
	return d.themeName
}

// givenTheme applies the flags to base, without asking the terminal.
func (d *display) givenTheme(base theme.Theme) (th theme.Theme, err error) {
	switch {
	case d.themeFile() != "":
		th, err = theme.Load(d.themeName)
	case d.themeName != "":
		th, err = theme.Builtin(d.themeName)
	default:
		th = base
	}
	if err != nil {
		return th, err
	}
	if base.ANSI != theme.Default().ANSI {
		th.ANSI = base.ANSI // the terminal told them, and it shows those whatever a file says
	}
	return d.override(th)
}

func (d *display) override(th theme.Theme) (theme.Theme, error) {
	background, backgroundErr := hexFlag("background", d.background)
	foreground, foregroundErr := hexFlag("foreground", d.foreground)
	if background != nil && background != th.Background {
		// The rest suited another background.
		th = theme.Theme{Name: "custom", Background: background, AgentHues: th.AgentHues, ANSI: th.ANSI}
	}
	th.Foreground = cmp.Or(foreground, th.Foreground)
	return th.Complete(), errors.Join(backgroundErr, foregroundErr)
}

// hexFlag lets the # be left out, since shells take it for a comment.
func hexFlag(name, value string) (color.Color, error) {
	value = strings.TrimSpace(value)
	if value == "" {
		return nil, nil
	}
	c, err := colormath.ParseHex("#" + strings.TrimPrefix(value, "#"))
	if err != nil {
		return nil, fmt.Errorf("--%s: %q is not a colour: write #rrggbb or #rgb", name, value)
	}
	return c, nil
}

// look is the theme and profile to draw with. It asks the terminal only for text
// in colour, and only for what the flags leave open.
func (a *app) look() (theme.Theme, colorprofile.Profile, error) {
	base, profile := theme.Default(), a.profile()
	if a.format == "text" && profile >= colorprofile.ANSI && (!a.isThemeGiven() || profile == colorprofile.ANSI) {
		base = a.askTerminal()
	}
	th, err := a.givenTheme(base)
	return th, profile, err
}

func (a *app) askTerminal() theme.Theme {
	if !term.IsTerminal(a.Stdout.Fd()) {
		return terminal.Open(a.Stdout, a.Environ).Theme()
	}
	// The terminal's echo is off while it may reply, so a signal must wait for that to be undone.
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	asked := terminal.Open(a.Stdout, a.environWith("NO_COLOR=", "FORCE_COLOR=1"))
	go func() {
		if number, caught := (<-signals).(syscall.Signal); caught {
			asked.Close()
			os.Exit(128 + int(number))
		}
	}()
	a.release = func() {
		asked.Close()
		signal.Stop(signals)
		close(signals)
	}
	return asked.Theme()
}

// releaseTerminal must come before reading the keyboard, and before exiting.
func (d *display) releaseTerminal() {
	if d.release != nil {
		d.release()
		d.release = nil
	}
}

// width is the terminal's, or COLUMNS, or else fallback.
func (a *app) width(fallback int) int {
	const narrowest = 20
	columns, _, err := term.GetSize(a.Stdout.Fd())
	if err != nil || columns == 0 {
		columns, _ = strconv.Atoi(a.env("COLUMNS"))
	}
	if columns <= 0 {
		return fallback
	}
	return max(columns, narrowest)
}
