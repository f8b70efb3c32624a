package cli

import (
	"bytes"
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/agentpack/agentpack/internal/testrepo"
)

func TestWatchPingsOnlyWhileThereIsProgress(t *testing.T) {
	var pings, status atomic.Int32
	monitor := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.String() == "/ping/TOKEN?key=TOKEN" {
			pings.Add(1)
		}
		w.Header().Set("Location", r.URL.String())
		w.WriteHeader(int(status.Load()))
	}))
	defer monitor.Close()
	r := testrepo.Pack(t, "en")
	r.Write(testrepo.Files{"new.go": "package main\n"})
	t.Chdir(r.Dir)

	expect := func(later time.Duration, answer, code, total int, says string) {
		t.Helper()
		status.Store(int32(answer))
		var out bytes.Buffer
		got := Run([]string{"agentpack", "watch", "--once", "--ping", monitor.URL + "/ping/TOKEN?key=TOKEN"},
			System{Stdout: &out, Stderr: &out, Env: r.Env, Now: func() time.Time { return time.Now().Add(later) }})
		if got != code || int(pings.Load()) != total || !strings.Contains(out.String(), says) ||
			strings.Contains(out.String(), "TOKEN") {
			t.Errorf("exit %d after %d pings, want %d after %d and %q: %s", got, pings.Load(), code, total, says, &out)
		}
	}
	expect(0, http.StatusOK, exitOK, 1, "progress: a new diff")
	expect(14*time.Minute, http.StatusOK, exitOK, 2, "pinging 127.0.0.1")
	expect(16*time.Minute, http.StatusOK, exitFindings, 2, "suspect")
	r.Remove("new.go")
	expect(17*time.Minute, http.StatusNotFound, exitFailure, 3, "404")
	r.Write(testrepo.Files{"new.go": "package main\n"})
	expect(18*time.Minute, http.StatusFound, exitFailure, 4, "302")
	expect(33*time.Minute, http.StatusOK, exitFindings, 4, "suspect") // that tree was seen before
	r.Append("new.go", "// more\n")
	monitor.Close()
	expect(34*time.Minute, http.StatusOK, exitFailure, 4, "could not ping 127.0.0.1")
}

func TestWatchGoesOnAfterAFailedPing(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var pings atomic.Int32
	monitor := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if pings.Add(1) == 2 {
			stop()
		}
		w.WriteHeader(http.StatusBadGateway)
	}))
	defer monitor.Close()
	r := testrepo.Pack(t, "en")
	now := time.Now()
	r.Write(testrepo.Files{"new.go": "package main\n"})
	t.Chdir(r.Dir)

	var out bytes.Buffer
	s := System{Stdout: &out, Stderr: &out, Env: append(r.Env, "AGENTPACK_PING_URL="+monitor.URL),
		Now: func() time.Time { return now }}
	err := s.newApp().RunContext(ctx, []string{"agentpack", "watch", "--max-silence", "1s"})
	if err != nil || pings.Load() != 2 || strings.Count(out.String(), "progress:") != 1 ||
		!strings.Contains(out.String(), "502") {
		t.Errorf("got %v after %d pings: %s", err, pings.Load(), &out)
	}
}
