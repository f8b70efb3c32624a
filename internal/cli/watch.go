package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/agentpack/agentpack/internal/config"
	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/hooks/guard"
)

// The tree is read four times within the allowed silence, but no more often than
// git can answer, and as often as a monitor's shortest usual period.
const (
	looksPerSilence = 4
	shortestPause   = 250 * time.Millisecond
	longestPause    = time.Minute
)

func (s System) watchCommand() *cli.Command {
	return &cli.Command{
		Name:  "watch",
		Usage: "report an agent's progress, and ping a monitor while there is some",
		Description: "Progress is a new diff or a newly passing test.\n" +
			"Silence is reported as \"suspect\"; nothing is ever killed.\n\n" +
			"Examples:\n" +
			"   agentpack watch --ping https://monitor.example/ping/TOKEN\n" +
			"   agentpack watch --once --max-silence 30m",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "max-silence", Value: "15m",
				Usage: "the `DURATION` without progress after which the agent is suspect"},
			&cli.BoolFlag{Name: "once", Usage: "look once, and exit 1 if the agent is suspect"},
			&cli.StringFlag{Name: "ping", Usage: "fetch `URL` while progress is recent (default: $AGENTPACK_PING_URL)"},
		},
		Action: s.watch,
	}
}

type watcher struct {
	System
	maxSilence time.Duration
	monitor    *monitor // nil without a URL

	// A line is printed only when it would say something new.
	shown   guard.Progress
	wasLive bool
	started bool
}

func (s System) watch(c *cli.Context) (err error) {
	if c.Args().Present() { // not quoted, since it may be the URL
		return errors.New("watch takes no argument; give a URL with --ping")
	}
	w := &watcher{System: s}
	if w.maxSilence, err = config.ParseDuration(c.String("max-silence")); err != nil {
		return fmt.Errorf("--max-silence: %w", err)
	}
	if url := cmp.Or(c.String("ping"), s.getenv("AGENTPACK_PING_URL")); url != "" || c.IsSet("ping") {
		if w.monitor, err = parseMonitor(url); err != nil {
			return err
		}
	}
	ctx, stop := signal.NotifyContext(c.Context, os.Interrupt, syscall.SIGTERM)
	defer stop()
	for {
		err := w.look(ctx)
		switch {
		case c.Bool("once") || !w.started:
			return err
		case err != nil && !errors.Is(err, errFindings) && ctx.Err() == nil:
			s.notef("agentpack: %s", display.Text(err.Error())) // the next look may fare better
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(min(max(w.maxSilence/looksPerSilence, shortestPause), longestPause)):
		}
	}
}

// look reports the progress and pings if it is recent. Silence gives errFindings.
func (w *watcher) look(ctx context.Context) error {
	p, err := w.openProject()
	if err != nil {
		return err
	}
	now := w.Now()
	latest, err := guard.LastProgress(p, now)
	if err != nil {
		return err
	}
	live := now.Sub(latest.At) <= w.maxSilence
	if !w.started || live != w.wasLive || latest != w.shown {
		if err := w.print(w.describe(latest, live, now)); err != nil {
			return err
		}
	}
	w.started, w.wasLive, w.shown = true, live, latest
	switch {
	case !live:
		return errFindings
	case w.monitor != nil:
		return w.monitor.Ping(ctx)
	}
	return nil
}

func (w *watcher) describe(latest guard.Progress, live bool, now time.Time) string {
	palette := w.palette(w.Stdout)
	when := fmt.Sprintf("%s, %s ago", latest.What, now.Sub(latest.At).Round(time.Second))
	line, pinging := palette.Good("progress: ")+when, "pinging"
	if !live {
		line, pinging = palette.Bad("suspect: ")+"no progress in "+w.maxSilence.String(), "not pinging"
		if !latest.At.IsZero() {
			line += "; the last was " + when
		}
	}
	if w.monitor != nil {
		line += fmt.Sprintf("; %s %s", pinging, w.monitor)
	}
	return palette.Dim(now.Format(time.TimeOnly)) + " " + line + "\n"
}
