package hosttest

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/tidwall/gjson"
	"golang.org/x/sys/unix"
)

// cache is the folder that holds the hosts, and in bin/ the tools that they need.
type cache string

func (c cache) path(elements ...string) string {
	return filepath.Join(string(c), filepath.Join(elements...))
}

// module returns the path of a file in one of a host's npm packages.
func (c cache) module(host Host, file string) string {
	return c.path(host.folder(), "node_modules", file)
}

// npmArch is the processor's name in npm's packages.
func npmArch() string { return strings.Replace(runtime.GOARCH, "amd64", "x64", 1) }

// sharedCache is the folder that keeps the pinned hosts from one run of the suite to the next.
func sharedCache() string {
	return cmp.Or(os.Getenv(cacheVariable), filepath.Join(os.TempDir(), fmt.Sprint("agenthue-hosts-", os.Geteuid())))
}

// install fills a cache with what it lacks, under a lock, and returns its full path.
func install(folder string, isNewest bool) (string, error) {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return "", err
	}
	c := cache(folder)
	if err := os.MkdirAll(c.path("bin"), 0o700); err != nil {
		return "", err
	}
	lock, err := os.Open(folder)
	if err != nil {
		return "", err
	}
	defer lock.Close()
	// Programs are run from the folder, and anyone can make one of its name first.
	if info, err := lock.Stat(); err != nil || int(info.Sys().(*syscall.Stat_t).Uid) != os.Geteuid() {
		return "", fmt.Errorf("%s is not your folder: set %s to one that is", folder, cacheVariable)
	}
	if err := unix.Flock(int(lock.Fd()), unix.LOCK_EX); err != nil {
		return "", err
	}
	for name, find := range map[string]func(string) (string, error){"node": c.findNode, "tmux": c.findTool, "git": c.findTool} {
		if _, err := os.Stat(c.path("bin", name)); err == nil {
			continue
		}
		program, err := find(name)
		if err != nil {
			return "", err
		}
		_ = os.Remove(c.path("bin", name)) // a link whose target has gone
		if err := os.Symlink(program, c.path("bin", name)); err != nil {
			return "", err
		}
	}
	for _, host := range slices.Sorted(maps.Keys(hosts())) {
		if err := c.installHost(host, isNewest); err != nil {
			return "", err
		}
	}
	return folder, nil
}

// folder is named after the pinned versions, so that checkouts which pin others can share the cache.
func (h Host) folder() string {
	return fmt.Sprintf("%s-%08x", h, crc32.ChecksumIEEE([]byte(strings.Join(hosts()[h].packages, " "))))
}

func (c cache) installHost(host Host, isNewest bool) error {
	done := c.path(host.folder(), "installed")
	if _, err := os.Stat(done); err == nil {
		return nil
	}
	if err := os.RemoveAll(c.path(host.folder())); err != nil {
		return err
	}
	packages := hosts()[host].packages
	for i, pinned := range packages {
		if isNewest && pinned != compiler {
			packages[i] = packageName(pinned) + "@latest"
		}
	}
	if err := c.npmInstall(host.folder(), packages...); err != nil {
		return err
	}
	manifest, err := os.ReadFile(c.path(host.folder(), "package.json"))
	if err != nil {
		return err
	}
	fmt.Fprintln(os.Stderr, "hosttest: installed", gjson.GetBytes(manifest, "dependencies|@ugly").Raw)
	return os.WriteFile(done, nil, 0o600)
}

// findNode returns a Node.js 24, which it installs if the PATH has none.
func (c cache) findNode(name string) (string, error) {
	// A version manager's shim would not work in a world, so ask for the program behind it.
	found, _ := exec.Command(name, "-p", "process.version + ' ' + process.execPath").Output()
	if version, path, _ := strings.Cut(strings.TrimSpace(string(found)), " "); strings.HasPrefix(version, "v24.") {
		return path, nil
	}
	if _, err := exec.LookPath("micromamba"); err == nil {
		return c.condaInstall(name, "nodejs=24")
	}
	build := "node-linux-" + npmArch()
	return c.path(name, "node_modules", build, "bin", name), c.npmInstall(name, build+"@24")
}

// findTool returns a program whose package has its name, and installs it if the PATH has none.
func (c cache) findTool(name string) (string, error) {
	if path, err := exec.LookPath(name); err == nil {
		return path, nil
	}
	if _, err := exec.LookPath("micromamba"); err == nil {
		return c.condaInstall(name, name)
	}
	if err := runTool(nil, "sh", "-c", `apt-get update -qq && apt-get install -y -qq "$0"`, name); err != nil {
		return "", fmt.Errorf("install %s: %w", name, err)
	}
	return exec.LookPath(name)
}

func (c cache) condaInstall(program, spec string) (string, error) {
	fmt.Fprintln(os.Stderr, "hosttest: installing", spec, "in", c)
	env := []string{"HOME=" + c.path("downloads"), "XDG_CACHE_HOME=" + c.path("downloads"), "MAMBA_ROOT_PREFIX=" + c.path("downloads", "conda")}
	return c.path(program, "bin", program), runTool(env, "micromamba", "create", "-y", "-q", "-p", c.path(program), "-c", "conda-forge", spec)
}

// npmInstall runs no package's scripts: some start their host, which would have a network and the real home.
func (c cache) npmInstall(folder string, packages ...string) error {
	fmt.Fprintln(os.Stderr, "hosttest: installing", strings.Join(packages, " "), "in", c)
	npm := c.path("node", "bin", "npm")
	if _, err := os.Stat(npm); err != nil {
		npm = "npm"
	}
	args := []string{"install", "--ignore-scripts", "--save-exact", "--no-audit", "--no-fund", "--loglevel=error", "--cache", c.path("downloads", "npm"), "--prefix", c.path(folder)}
	// npm reads the user's settings, which may name a mirror, and writes only to the cache.
	settings := cmp.Or(os.Getenv("NPM_CONFIG_USERCONFIG"), os.Getenv("npm_config_userconfig"), filepath.Join(os.Getenv("HOME"), ".npmrc"))
	env := []string{"PATH=" + c.path("bin") + ":" + os.Getenv("PATH"), "HOME=" + c.path("downloads"), "npm_config_userconfig=" + settings}
	return runTool(env, npm, append(args, packages...)...)
}

// runTool runs a program outside any world, with env added to this process's environment.
func runTool(env []string, name string, args ...string) error {
	command := exec.Command(name, args...)
	command.Env = append(os.Environ(), env...)
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", command, err, output)
	}
	return nil
}
