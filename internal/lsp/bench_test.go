package lsp

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agentpack/agentpack/internal/testrepo"
)

// BenchmarkKeystroke times a change to a 32 KiB AGENTS.md until its diagnostics
// arrive, and reports how far the heap grew. AGENTPACK_BENCH_REPO names a
// repository to do it in, whose AGENTS.md is repeated to size. Nothing is written.
//
//	go test ./internal/lsp -run '^$' -bench Keystroke -benchtime 10000x
func BenchmarkKeystroke(b *testing.B) {
	repo := testrepo.Pack(b, "en")
	if dir := os.Getenv("AGENTPACK_BENCH_REPO"); dir != "" {
		repo.Dir = dir
	}
	const size = 32<<10 - 100 // leaves room to type
	text := repo.Read(testrepo.Agents)
	text = strings.Repeat(text, size/len(text)+1)[:size]
	text = "\n" + text[:strings.LastIndexByte(text, '\n')+1]
	// Each new path is one that git has not yet been asked about.
	for _, typed := range []struct{ name, line string }{{"prose", "Edit number %d."}, {"new-path", "See `docs/note-%d.md`."}} {
		b.Run(typed.name, func(b *testing.B) {
			c, uri := start(b, repo.Env, nil), uriOf(repo, testrepo.Agents)
			c.open(uri, text)
			before := liveHeap()
			var times []time.Duration
			for b.Loop() {
				began := time.Now()
				c.change(uri, contentChange{&textRange{End: position{0, size}}, fmt.Sprintf(typed.line, len(times))})
				times, c.heard = append(times, time.Since(began)), nil
			}
			slices.Sort(times)
			b.ReportMetric(times[len(times)/2].Seconds()*1000, "p50-ms")
			b.ReportMetric(times[len(times)*95/100].Seconds()*1000, "p95-ms")
			b.ReportMetric((liveHeap()-before)/(1<<20), "grown-MiB")
		})
	}
}

func liveHeap() float64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}
