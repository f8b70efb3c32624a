package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// utilityFor names the standard utility that does to a file what a cmdlet does.
// It takes the cmdlet's name or one of its aliases, in any letter case.
func utilityFor(cmdlet string) string {
	for _, row := range [...]struct{ utility, names string }{
		{"tee", "set-content sc out-file tee-object tee clear-content clc new-item ni export-csv"},
		{"tee -a", "add-content ac"},
		{"rm -r", "remove-item ri rm del erase rd rmdir"},
		{"mv", "move-item mi mv move rename-item rni ren"},
		{"cp", "copy-item cpi cp copy"},
		{"cat", "get-content gc cat type"},
		{"cd", "set-location sl cd chdir push-location"},
		{"ls", "get-childitem gci dir get-item test-path get-location select-object select-string out-null"},
		{"echo", "write-output write-host"},
	} {
		if InList(row.names, strings.ToLower(cmdlet)) {
			return row.utility
		}
	}
	return ""
}

// IsCmdlet reports whether the call names a file cmdlet in full, which shows that the shell is PowerShell.
func (c Call) IsCmdlet() bool {
	return strings.Contains(c.Program(), "-") && utilityFor(c.Program()) != ""
}

// PowerShellScript returns the script of a call such as `pwsh -NoProfile -Command SCRIPT`.
func (c Call) PowerShellScript() (string, bool) {
	args := c.Args()
	at := slices.IndexFunc(args, func(arg string) bool { return InList("-c -command", strings.ToLower(arg)) })
	program := strings.TrimSuffix(strings.ToLower(path.Base(c.Program())), ".exe")
	return strings.Join(args[at+1:], " "), at > 0 && InList("pwsh powershell", program)
}

// asUtility rewrites a cmdlet's call, and leaves any other as it is.
func asUtility(words []string) []string {
	if len(words) == 0 || utilityFor(words[0]) == "" {
		return words
	}
	utility := strings.Fields(utilityFor(words[0]))
	named, files := readParameters(words[1:])
	if file := cmp.Or(named["path"], named["literalpath"], named["filepath"]); file != "" {
		files = slices.Insert(files, 0, file)
	}
	switch target := cmp.Or(named["destination"], named["newname"]); {
	case named["whatif"] != "":
		return []string{"true"}
	case strings.EqualFold(named["itemtype"], "directory"):
		return []string{"mkdir"}
	case utility[0] == "tee": // the other operands are the content; New-Item may take a folder and a -Name
		files = []string{path.Join(append(files[:min(len(files), 1)], named["name"])...)}
	case target != "":
		files = append(files, target)
	}
	if InList("rename-item rni ren", strings.ToLower(words[0])) && len(files) == 2 {
		files[1] = path.Join(path.Dir(files[0]), path.Base(files[1]))
	}
	if named["append"] != "" {
		utility = append(utility, "-a")
	}
	return append(utility, files...)
}

// readParameters gives the parameters by their full names in lower case, though
// PowerShell takes any start of one. A switch's value is "true".
func readParameters(words []string) (named map[string]string, positional []string) {
	const valued = "path literalpath filepath destination name newname value itemtype encoding inputobject " +
		"include exclude filter erroraction ea totalcount tail width"
	parameters := strings.Fields("force recurse append whatif " + valued)
	named = map[string]string{}
	for i := 0; i < len(words); i++ {
		if len(words[i]) < 2 || words[i][0] != '-' {
			positional = append(positional, words[i])
			continue
		}
		start, value, hasValue := strings.Cut(words[i][1:], ":")
		at := slices.IndexFunc(parameters, func(name string) bool {
			return strings.HasPrefix(name, strings.ToLower(start))
		})
		if at < 0 {
			continue
		}
		if !hasValue && InList(valued, parameters[at]) && i+1 < len(words) {
			i++
			value = words[i]
		}
		named[parameters[at]] = cmp.Or(value, "true")
	}
	return named, positional
}
