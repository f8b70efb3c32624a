//go:build unix

package testrun

import (
	"bufio"
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/agentpack/agentpack/internal/shell"
)

// Make and npm start shells of their own. These two files have them hand each
// recipe line and each script to the watcher first.
var (
	//go:embed recipes.sh
	relayScript string
	//go:embed recipes.mk
	relayMakefile string
)

const watchesRecipes = true

// scratchFolder finds a place whose programs may run, and whose name Make can take.
func scratchFolder() (string, error) {
	const mayExecute = 1
	cache, _ := os.UserCacheDir()
	for _, parent := range []string{os.TempDir(), "/tmp", cache} {
		if word, _ := shell.Quote(parent); word != parent || !filepath.IsAbs(parent) {
			continue
		}
		dir, err := os.MkdirTemp(parent, scratchPrefix)
		if err != nil {
			continue
		}
		probe := filepath.Join(dir, "relay")
		if os.WriteFile(probe, nil, 0o700) == nil && syscall.Access(probe, mayExecute) == nil {
			return dir, nil
		}
		_ = os.RemoveAll(dir)
	}
	return "", errors.New("a test run needs a temporary folder whose programs may run; set TMPDIR to one")
}

// watchRecipes answers the relay until stop is called.
func (w watcher) watchRecipes(env environment, dir string) (_ environment, stop func(), err error) {
	fill := strings.NewReplacer("@DIR@", w.dir, "@SHELL@", quoted(scriptShell(env, dir)),
		"@TOLERATED@", fmt.Sprint(shell.Tolerated), "@NOTED@", fmt.Sprint(maxNoted))
	err = errors.Join(
		os.WriteFile(w.file("relay"), []byte(fill.Replace(relayScript)), 0o700),
		os.WriteFile(w.file("relay.mk"), []byte(fill.Replace(relayMakefile)), 0o600),
		syscall.Mkfifo(w.file("requests"), 0o600))
	if err != nil {
		return nil, nil, err
	}
	requests, err := os.OpenFile(w.file("requests"), os.O_RDWR, 0) // as a writer too, so that it never ends
	if err != nil {
		return nil, nil, err
	}
	go func() {
		for lines := bufio.NewScanner(requests); lines.Scan() && lines.Text() != ""; {
			go w.answer(lines.Text())
		}
		_ = requests.Close()
	}()
	makefiles := append(slices.DeleteFunc(strings.Fields(env.get("MAKEFILES")), isScratch), w.file("relay.mk"))
	env = append(env, "MAKEFILES="+strings.Join(makefiles, " "),
		"npm_config_script_shell="+w.file("relay"), "pnpm_config_script_shell="+w.file("relay"))
	return env, func() { _, _ = requests.WriteString("\n") }, nil
}

// answer ignores errors: a relay that gets no script fails its recipe.
func (w watcher) answer(id string) {
	script, _ := os.ReadFile(w.file(id))
	if reply, err := os.OpenFile(w.file(id+".reply"), os.O_WRONLY, 0); err == nil {
		_ = os.Remove(reply.Name()) // a later process may get the same ID
		_, _ = reply.WriteString(w.watched(string(script)))
		_ = reply.Close()
	}
}

// isScratch spots what an outer run left in the environment, when tests start agentpack.
func isScratch(name string) bool {
	return strings.HasPrefix(filepath.Base(filepath.Dir(name)), scratchPrefix)
}

// scriptShell is the shell that npm would have used.
func scriptShell(env environment, dir string) string {
	name := cmp.Or(env.get("npm_config_script_shell"), env.get("NPM_CONFIG_SCRIPT_SHELL"))
	if isScratch(name) {
		name = ""
	}
	inFolder := func(dir string) string {
		text, _ := os.ReadFile(filepath.Join(dir, ".npmrc"))
		return strings.Trim(setting(string(text), "script-shell"), `"'`)
	}
	for ; name == "" && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		name = inFolder(dir)
	}
	return cmp.Or(name, inFolder(env.get("HOME")), "sh")
}
