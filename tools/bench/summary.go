//go:build unix

package main

import (
	"fmt"
	"slices"
)

// summary holds the figures of each real repository, for the same commands in the same order.
type summary [][]figure

// print gives each command's median and worst time, and the same as multiples of rumdl's time.
func (s summary) print() {
	if len(s) == 0 {
		return
	}
	rumdl := slices.IndexFunc(s[0], func(f figure) bool { return f.name == rumdlName })
	fmt.Printf("\n### %d real repositories\n\n", len(s))
	fmt.Print("| Command | Median ms | Worst ms | Median × rumdl | Worst × rumdl |\n|---|--:|--:|--:|--:|\n")
	for i, first := range s[0] {
		var times, ratios []float64
		for _, figures := range s {
			times = append(times, figures[i].wall.Seconds()*1000)
			if rumdl >= 0 {
				ratios = append(ratios, figures[i].wall.Seconds()/figures[rumdl].wall.Seconds())
			}
		}
		fmt.Printf("| %s | %.1f | %.1f |", first.name, percentile(times, 50), slices.Max(times))
		if rumdl >= 0 {
			fmt.Printf(" %.2f | %.2f |", percentile(ratios, 50), slices.Max(ratios))
		}
		fmt.Println()
	}
}
