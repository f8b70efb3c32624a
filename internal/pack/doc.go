// Package pack is the one reading of the pack's files, for rules and writers alike, in
// English and Chinese. It writes nothing; package edit does.
//
// People and formatters edit these files too, so a name is matched by its letters alone
// (names.go) against what agentpack writes and its aliases (vocabulary.go). In
//
//	## 2. Working tree
//	* **Branch：** `topic`
//
// the heading opens a Part whose Section is Workspace, and the item is a Value whose Field
// is Branch. Both keep their byte ranges, so that a writer can replace "topic" alone.
//
// There are three kinds of file. ReadAgents gives the Outline of an instruction file, and
// suite.go its tests. LoadCard gives a Card, and facts.go what the tool alone writes in
// it. LoadDecisions gives the Catalog of the log, each file of which log.go cuts into entries.
package pack
