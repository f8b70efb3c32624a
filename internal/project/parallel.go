package project

import (
	"runtime"
	"sync"
)

// InParallel calls work for each index below n, on every core. A panic is
// raised again in the caller, who can then report it.
func InParallel(n int, work func(int)) {
	workers := min(n, runtime.GOMAXPROCS(0))
	panics := make([]any, workers)
	var group sync.WaitGroup
	for worker := range workers {
		group.Go(func() {
			defer func() { panics[worker] = recover() }()
			for i := worker; i < n; i += workers {
				work(i)
			}
		})
	}
	group.Wait()
	for _, value := range panics {
		if value != nil {
			panic(value)
		}
	}
}
