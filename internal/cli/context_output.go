package cli

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agentpack/agentpack/internal/agent"
	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/report"
	"github.com/agentpack/agentpack/internal/secret"
)

// These fit a drawing into 80 columns and about a screen.
const (
	barCells        = 40
	maxDrawnFiles   = 200
	maxLostSections = 20
	maxQuoted       = 70
)

// describeContext draws what an agent loads: the files in order, the budget, and the cut.
func describeContext(proj *project.Project, c *agent.Context, p report.Palette) string {
	var out strings.Builder
	where := "the root"
	if c.Dir != "." {
		where = display.Line(c.Dir) + "/"
	}
	fmt.Fprintf(&out, "%s %s\n", p.Bold(c.Agent.Title()), p.Dim("started in "+where))
	writeLoadOrder(&out, c, p)
	switch {
	case len(c.Files) == 0:
		out.WriteString("  Loads nothing from this repository.\n")
	case c.Budget > 0:
		writeBudget(&out, c, p)
	default:
		total := grouped(c.Kept()) + " bytes in " + display.Count(len(c.Files), "file")
		fmt.Fprintf(&out, "  %s\n", p.Dim(total+"; no budget applies"))
	}
	writeCut(&out, proj, c, p)
	for _, remark := range c.LeftOut {
		fmt.Fprintf(&out, "  %s %s %s\n", p.Warn("not loaded:"), display.Line(remark.Name), display.Line(remark.Text))
	}
	for _, remark := range slices.Concat(c.Unknown, c.Settings) {
		fmt.Fprintf(&out, "  %s %s %s\n", p.Hint("note:"), display.Line(remark.Name), display.Line(remark.Text))
	}
	return out.String()
}

func writeLoadOrder(out *strings.Builder, c *agent.Context, p report.Palette) {
	files := c.Files[:min(len(c.Files), maxDrawnFiles)]
	names, width := make([]string, len(files)), 0
	for i, file := range files {
		if names[i] = file.Name; file.Source.Path != file.Name {
			names[i] += " -> " + file.Source.Path
		}
		if names[i] = display.Line(names[i]); file.Hops > 0 {
			names[i] = strings.Repeat("  ", file.Hops-1) + "└ " + names[i]
		}
		width = max(width, display.Width(names[i]))
	}
	for i, file := range files {
		size, remark := file.Kept, p.Hint(file.Note)
		if file.Cut {
			size, remark = len(file.Source.Text), p.Bad("lost")
		}
		if file.Cut && file.Kept > 0 {
			number := file.Source.LineNumber(file.Kept)
			remark = p.Bad(fmt.Sprintf("cut at line %d, after %s", number, grouped(file.Kept)))
		}
		place := p.Dim(fmt.Sprintf("%3d", i+1))
		line := fmt.Sprintf("%s  %s  %7s bytes  %s", place, display.Pad(names[i], width), grouped(size), remark)
		out.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	if more := len(c.Files) - len(files); more > 0 {
		fmt.Fprintf(out, "     and %d more\n", more)
	}
}

// writeBudget draws the budget as a bar. What is lost runs past its end.
func writeBudget(out *strings.Builder, c *agent.Context, p report.Palette) {
	cells := func(bytes int) int { return (bytes*barCells + c.Budget - 1) / c.Budget }
	total, paint := c.Kept()+c.Lost(), p.Good
	if total > agent.NearBudget {
		paint = p.Warn
	}
	used := cells(c.Kept())
	bar := "[" + paint(strings.Repeat("█", used)) + p.Dim(strings.Repeat("░", barCells-used)) + "]" +
		p.Bad(strings.Repeat("▒", min(cells(c.Lost()), barCells/5)))
	fmt.Fprintf(out, "  %s %s of %s bytes (%d%%)\n", bar, grouped(total), grouped(c.Budget), total*100/c.Budget)
}

func writeCut(out *strings.Builder, proj *project.Project, c *agent.Context, p report.Palette) {
	first, ok := c.FirstCut()
	if !ok {
		return
	}
	rest := agent.LineFrom(first.Source, first.Kept)
	number := first.Source.LineNumber(first.Kept)
	fmt.Fprintf(out, "\n  %s %s:%d. The model is not told, and loses %s bytes.\n",
		p.Bad("The cut falls at"), display.Line(first.Source.Path), number, grouped(c.Lost()))
	masked := secret.Mask(first.Source.Text)
	before := masked[max(first.Source.Line(number).Start, first.Source.RuneStart(rest.Start-maxQuoted/2)):rest.Start]
	after := display.Line(display.Shorten(masked[rest.Start:rest.End], maxQuoted/2))
	fmt.Fprintf(out, "  %s %s%s%s\n", p.Dim(strconv.Itoa(number)+" |"), display.Line(before), p.Bad("✂"), p.Dim(after))

	var lost []string
	for _, file := range c.Files {
		if !file.Cut {
			continue
		}
		partly, wholly := file.LostSections(proj, maxLostSections)
		if partly != "" {
			lost = append(lost, file.Name+": the rest of "+display.Shorten(partly, maxQuoted))
		}
		for _, title := range wholly {
			lost = append(lost, file.Name+": "+display.Shorten(title, maxQuoted))
		}
	}
	writeList(out, p.Bad("lost"), lost)
}

// grouped writes a number with commas between its thousands.
func grouped(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}
