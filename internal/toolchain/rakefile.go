package toolchain

import (
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/project"
)

// RakefileNames are the files that rake looks for, in its order.
func RakefileNames() []string { return []string{"rakefile", "Rakefile", "rakefile.rb", "Rakefile.rb"} }

// Rake returns the tasks of a Rakefile and of the rakelib folder beside it. A
// Rakefile is a program, so anything that may define tasks out of sight leaves it Open.
func Rake(p *project.Project, file string) *Names {
	return remember(p, memoKey{"rake", file}, func() *Names {
		names := &Names{File: file}
		readRake(names, Text(p, file))
		tree, _ := p.Tree()
		for _, extra := range tree.Under(path.Join(path.Dir(file), "rakelib")) {
			if path.Ext(extra.Path) == ".rake" {
				readRake(names, Text(p, extra.Path))
				names.Sources = append(names.Sources, extra.Path)
			}
		}
		return names
	})
}

type rakeNamespace struct {
	prefix string
	indent int
}

func readRake(names *Names, text string) {
	names.Open = names.Open || text == ""
	open := []rakeNamespace{{indent: -1}}
	for line := range strings.Lines(text) {
		code := strings.TrimSpace(line)
		if code == "" || code[0] == '#' {
			continue
		}
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		open = slices.DeleteFunc(open, func(n rakeNamespace) bool { return n.indent >= indent })
		prefix := open[len(open)-1].prefix
		keyword, argument := code, ""
		if end := strings.IndexAny(code, " ("); end > 0 {
			keyword, argument = code[:end], code[end:]
		}
		var tasks string
		switch keyword {
		case "namespace":
			open = append(open, rakeNamespace{prefix + rubyName(argument) + ":", indent})
		case "task", "multitask", "file", "directory":
			tasks = rubyName(argument)
		case "require":
			tasks = tasksOfLibrary(quotedIn(argument))
		case "require_relative", "load", "import", "rule", "include":
			tasks = "*"
		default:
			tasks = tasksOfCall(keyword, argument)
		}
		for task := range strings.FieldsSeq(tasks) {
			names.add(prefix + task)
		}
	}
}

// rubyName reads `:name`, `"name"` or `name:`. Anything computed is "*".
func rubyName(argument string) string {
	argument = strings.TrimLeft(argument, " ({")
	name := strings.TrimPrefix(argument, ":")
	if strings.IndexAny(name, `'"`) == 0 && !strings.Contains(quotedIn(name), "#{") {
		return quotedIn(name)
	}
	if end := strings.IndexAny(name, " ,:)=;"); end >= 0 && (name[end] == ':' || name != argument) {
		name = name[:end]
	}
	if name == argument || strings.ContainsAny(name, `'"`) {
		return "*"
	}
	return name
}

func tasksOfLibrary(library string) string {
	switch library {
	case "bundler/gem_tasks":
		return "build build:* clean clobber install install:* release release:*"
	case "rake/clean":
		return "clean clobber"
	case "standard/rake":
		return "standard standard:*"
	case "rake", "bundler", "bundler/setup", "rubygems", "fileutils", "json", "yaml", "pathname", "open3", "tmpdir",
		"time", "date", "erb":
		return ""
	case "rake/testtask", "minitest/test_task", "rspec/core/rake_task", "rubocop/rake_task", "yard", "rdoc/task":
		return "" // tasksOfCall finds what they define
	}
	return "*"
}

// tasksOfCall knows the task classes of the libraries that tasksOfLibrary knows.
func tasksOfCall(callee, argument string) string {
	var name string
	switch strings.TrimPrefix(callee, "::") {
	case "Rake::TestTask.new", "Minitest::TestTask.create":
		name = "test"
	case "RSpec::Core::RakeTask.new":
		name = "spec"
	case "RuboCop::RakeTask.new":
		name = "rubocop"
	case "YARD::Rake::YardocTask.new":
		name = "yard"
	case "t.name", "test.name":
		return "*"
	default:
		code := callee + argument
		signs := []string{"Task.new", "_task", "load ", "load(", "import ", "{ task", "| task", "require "}
		for _, sign := range signs {
			if strings.Contains(code, sign) && callee != "desc" && callee != "puts" {
				return "*"
			}
		}
		return ""
	}
	argument = strings.TrimSpace(argument)
	opensBlock := strings.HasPrefix(argument, "do") || strings.HasPrefix(argument, "{")
	if argument != "" && !opensBlock {
		name = rubyName(argument)
	}
	return name + " " + name + ":*"
}
