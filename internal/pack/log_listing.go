package pack

import (
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/shell"
)

// listing reads a log as an outline. Sealing goes by headings, but a heading is a decision only if it has
// an ID, a decision's parts or a text of its own. Otherwise its decisions are what stands under it:
//
//	## Keep cents                a decision, since "Why" is a part of one
//	- Why: sums stay exact
//	## Clocks                    a chapter
//	### Storage                  a topic
//	- Use UTC.                   a decision
//	- Keep seconds.              a decision
//	## Open questions            no decision
type listing struct {
	labels   map[string]int // how many headings have each label or subheading under them
	headings int
	groups   []group
}

// group is a heading that is a decision, or the decisions directly under one.
type group struct {
	decisions []*Entry
	mark      mark
}

// mark is how clearly a log sets a decision apart.
type mark int

const (
	byPlace   mark = iota // it is an item under a topic
	byHeading             // it has a heading, and no more
	byForm                // it has a date or a decision's parts, or its topic says "decisions"
	byID
)

// listDecisions returns what a reader would call the decisions, in the log's order.
func listDecisions(outline []*Entry) (decisions []*Entry) {
	l := listing{labels: map[string]int{}}
	for _, entry := range outline {
		l.countLabels(entry)
	}
	for _, entry := range outline {
		l.read(entry)
	}
	// Once a log has taken up a form, what falls well short of it is a remark.
	usual, hasForm := l.usualMark(), false
	for _, group := range l.groups {
		if hasForm = hasForm || group.mark >= usual; !hasForm || group.mark >= usual-1 {
			decisions = append(decisions, group.decisions...)
		}
	}
	return decisions
}

// usualMark is the mark that more than two groups in three reach. What `decide` wrote has no say, so
// that it never hides a decision that was listed.
func (l *listing) usualMark() mark {
	marks := []mark{}
	for _, group := range l.groups {
		if !group.decisions[0].standsAlone() {
			marks = append(marks, group.mark)
		}
	}
	if slices.Sort(marks); len(marks) == 0 {
		return byPlace
	}
	return marks[(len(marks)-1)/3]
}

func (e *Entry) standsAlone() bool { return e.OwnFile || e.LeadsWithDate() && e.UsesOurLabels() }

func (l *listing) countLabels(e *Entry) {
	if e.Kind != Topic && e.Kind != Dated || e.standsAlone() {
		return
	}
	below := e.below()
	for _, label := range slices.Compact(slices.Sorted(slices.Values(below.labels))) {
		l.labels[label]++
	}
	if e.topic == nil {
		l.headings++
	}
	for _, section := range below.sections {
		l.countLabels(section)
	}
}

// isPart knows a part by its name or, in any language, because most headings have it.
func (l *listing) isPart(label string) bool {
	return namesPart(label) || l.labels[label] > max(l.headings/2, 1)
}

func (l *listing) add(least mark, decisions ...*Entry) {
	if decisions = slices.DeleteFunc(decisions, (*Entry).IsBlank); len(decisions) > 0 {
		l.groups = append(l.groups, group{decisions, max(least, decisions[0].mark())})
	}
}

func (e *Entry) mark() mark {
	switch {
	case e.Kind == Keyed || e.ID() != "":
		return byID
	case e.Fields.Has(Choice) || e.Date.Range.Overlaps(e.Head) && e.Doc.Text[e.Range.Start] != '|':
		return byForm
	}
	return byPlace
}

func (l *listing) read(e *Entry) {
	switch {
	case e.Kind == Keyed || e.standsAlone():
		l.add(byID, e)
	case e.Kind == Topic && namesAside(e.Title), namesAside(e.Section), e.Kind == Note && !e.namesTheLog():
	case e.Kind == Row:
		l.addRows(append([]*Entry{e}, e.strayRows()...))
	case e.Kind == Topic && namesPart(key(e.Title)):
		l.add(byForm, e.split(e.partLines())...)
	default:
		l.readHeading(e)
	}
}

// addRows keeps the rows under one heading in one group.
func (l *listing) addRows(rows []*Entry) {
	if len(l.groups) > 0 {
		last := &l.groups[len(l.groups)-1]
		if above := last.decisions[0]; above.Kind == Row && above.Section == rows[0].Section {
			last.decisions = append(last.decisions, slices.DeleteFunc(rows, (*Entry).IsBlank)...)
			return
		}
	}
	l.add(markOfItems(rows[0].Section), rows...)
}

func markOfItems(heading string) mark {
	if namesDecisions(heading) {
		return byForm
	}
	return byPlace
}

func (l *listing) readHeading(e *Entry) {
	below := e.below()
	hasParts := slices.ContainsFunc(below.labels, l.isPart)
	isDecision := func(section *Entry) bool { return slices.ContainsFunc(section.below().labels, l.isPart) }
	isChapter := len(below.sections) > 0 && !hasParts &&
		(!below.hasText && e.Kind == Topic || e.Title == "" || slices.ContainsFunc(below.sections, isDecision))
	switch {
	case e.isJournal():
		l.add(byForm, e.split(e.datedLines(true))...)
	case isChapter:
		l.add(markOfItems(e.Title), below.items...)
		for _, section := range below.sections {
			l.read(section)
		}
	case e.standsOver(below, hasParts):
		l.add(markOfItems(e.Title), below.items...)
	case e.Kind == Note:
	case hasParts:
		l.add(byForm, e)
	default:
		l.add(byHeading, e)
	}
}

// standsOver tells a list of decisions from the details of the one that the heading states.
func (e *Entry) standsOver(c contents, hasParts bool) bool {
	const mostRules = 4 // a few items under the title say how the log is kept
	switch {
	case e.Kind == Note && e.Head.Start == e.Range.Start:
		return len(c.items) > mostRules
	case len(c.items) < 2:
		return len(c.items) == 1 && namesDecisions(e.Title) && !hasParts
	case strings.HasSuffix(e.Doc.Text[:c.items[0].Head.Start], "**") && !e.Fields.Has(Choice):
		return true // each states its own point
	}
	isTopic := e.Kind == Topic && !isStatement(e.Title) && c.items[0].Kind != Dated // such dates are its history
	return (isTopic || namesDecisions(e.Title)) && (!hasParts || repeatsPart(c.labels))
}

// isStatement tells a heading that decides something, as "Use Postgres" does, from a topic such as "Storage".
func isStatement(heading string) bool {
	const verbs = "use adopt choose prefer keep drop switch move replace remove no never don't"
	first, _, _ := strings.Cut(strings.ToLower(heading), " ")
	return len(key(heading)) >= shortLabel || shell.InList(verbs, first) ||
		hasAnyPrefix(heading, "使用", "采用", "改用", "选用", "不")
}

// repeatsPart reports whether there are several choices or reasons, and so several decisions.
func repeatsPart(labels []string) bool {
	return slices.ContainsFunc([]Field{Choice, Reason}, func(field Field) bool {
		is := func(label string) bool { return labelIs(label, field) }
		return slices.ContainsFunc(labels[slices.IndexFunc(labels, is)+1:], is)
	})
}

// namesPart reports whether a key is that of a heading which any decision may have, such as "Context".
func namesPart(name string) bool {
	const parts = "context background problem problemstatement options optionsconsidered consequences tradeoffs " +
		"impact implementation implementationdetails 背景 问题 方案 后果 影响 实现细节"
	isLabel := func(field Field) bool { return labelIs(name, field) }
	return shell.InList(parts, name) || slices.ContainsFunc(between(Choice, Status), isLabel)
}

// namesAside reports whether a heading stands over what is undecided, or over the log's own upkeep.
func namesAside(heading string) bool {
	const asides = "openquestions opendecisions pendingdecisions knownissues knownlimitations limitations nextsteps " +
		"futurework todo appendix references changelog revisionhistory 待决策 待决定 待定 待确认 待办 下一步 后续行动 " +
		"已知问题 附录 参考 修订历史"
	name, _ := cutLabel(heading)
	return shell.InList(asides, key(name))
}
