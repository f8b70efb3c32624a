//go:build unix

package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// job is one command to time.
type job struct {
	name  string
	args  []string
	stdin func(round int) string
	// before and after set the command up and undo what it wrote. They are not timed.
	before, after []string
}

type figure struct {
	name      string
	wall, cpu time.Duration // medians
	peakMB    float64
}

func command(dir string, args ...string) *exec.Cmd {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "NO_UPDATE_NOTIFIER=1", "GIT_OPTIONAL_LOCKS=0",
		"GIT_AUTHOR_NAME=Bench", "GIT_AUTHOR_EMAIL=bench@example.com",
		"GIT_COMMITTER_NAME=Bench", "GIT_COMMITTER_EMAIL=bench@example.com")
	return cmd
}

func run(dir string, args ...string) error {
	if len(args) == 0 {
		return nil
	}
	if out, err := command(dir, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", strings.Join(args, " "), err, out)
	}
	return nil
}

// measure takes the jobs in turn, round after round, so that a busy moment
// weighs on all alike. The first round only warms the file cache.
func measure(dir string, jobs []job, rounds int) ([]figure, error) {
	walls, cpus := make([][]time.Duration, len(jobs)), make([][]time.Duration, len(jobs))
	figures := make([]figure, len(jobs))
	for round := range rounds + 1 {
		for i, job := range jobs {
			if err := run(dir, job.before...); err != nil {
				return nil, err
			}
			cmd := command(dir, job.args...)
			if job.stdin != nil {
				cmd.Stdin = strings.NewReader(job.stdin(round))
			}
			start := time.Now()
			err := cmd.Run()
			wall := time.Since(start)
			if err != nil && cmd.ProcessState.ExitCode() != 1 { // 1 means findings
				return nil, errors.Join(fmt.Errorf("%s: %w", job.name, err), run(dir, job.args...))
			}
			if err := run(dir, job.after...); err != nil {
				return nil, err
			}
			if round > 0 {
				cpu := cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
				walls[i], cpus[i] = append(walls[i], wall), append(cpus[i], cpu)
				figures[i].peakMB = max(figures[i].peakMB, peakMB(cmd.ProcessState))
			}
		}
	}
	for i := range figures {
		figures[i].name = jobs[i].name
		figures[i].wall, figures[i].cpu = percentile(walls[i], 50), percentile(cpus[i], 50)
	}
	return figures, nil
}

func percentile[T cmp.Ordered](times []T, p int) T {
	return slices.Sorted(slices.Values(times))[len(times)*p/100]
}

// peakMB is the largest resident size of the process or of any one of its children.
func peakMB(state *os.ProcessState) float64 {
	size := float64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS == "darwin" { // bytes there, KiB elsewhere
		size /= 1024
	}
	return size / 1024
}
