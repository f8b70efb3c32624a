package cli

import (
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"time"

	"github.com/mattn/go-isatty"

	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/report"
	"github.com/agentpack/agentpack/scaffold"
)

// System is all that the commands take from the process, but for its working directory.
type System struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Env            []string
	Now            func() time.Time
}

func (s System) openProject() (*project.Project, error) { return project.Open(".", s.Env) }

// packLanguage is the language to write in: the pack's own, or else the locale's.
func (s System) packLanguage(p *project.Project) pack.Language {
	if language, ok := scaffold.PackLanguage(p); ok {
		return language
	}
	return pack.LocaleLanguage(s.getenv)
}

func (s System) getenv(name string) string { return project.Getenv(s.Env, name) }

// print writes a command's result.
func (s System) print(text string) error {
	_, err := io.WriteString(s.Stdout, text)
	return err
}

// notef writes a line of progress or a failure. There is nowhere to report that this failed.
func (s System) notef(format string, args ...any) {
	_, _ = fmt.Fprintf(s.Stderr, format+"\n", args...)
}

// palette colours a terminal, unless NO_COLOR or FORCE_COLOR says otherwise.
func (s System) palette(stream io.Writer) report.Palette {
	forced := s.getenv("FORCE_COLOR") != "" && s.getenv("FORCE_COLOR") != "0"
	showsColour := isTerminal(stream) && s.getenv("TERM") != "dumb"
	return report.Palette{Enabled: s.getenv("NO_COLOR") == "" && (forced || showsColour)}
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && (isatty.IsTerminal(file.Fd()) || isatty.IsCygwinTerminal(file.Fd()))
}

// version is the tag or pseudo-version that the Go toolchain recorded.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
