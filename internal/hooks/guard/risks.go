package guard

import (
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/shell"
)

// riskKind is one of the things that the generated AGENTS.md forbids.
type riskKind int

const (
	forcePush riskKind = iota
	discard
	readSecret
	publish
)

// risk is one forbidden thing that a call would do.
type risk struct {
	kind riskKind
	what string // the command, or the file
	dir  string // where it runs, or "" if that is not known
	// losesFiles means that it discards uncommitted work, which a checkpoint can hold.
	losesFiles bool
	only       []string // the files and folders that it is limited to, if it names any
}

// The programs that print the files that they are given. A searcher's first operand is its pattern or script.
const (
	printers  = "cat head tail less more bat nl tac sort uniq cut diff strings xxd od base64"
	searchers = "grep egrep rg ag sed awk jq yq"
)

// addShown adds the files that the command prints.
func (c simpleCommand) addShown() {
	args := c.arguments("-e -f -A -B -C -m -g --glob --include --exclude")
	files := args.Operands
	isRedirected := slices.ContainsFunc(c.call.Writes, func(w shell.Word) bool { return w.Text != "/dev/null" })
	switch isSearcher := shell.InList(searchers, c.program()); {
	case isRedirected || !isSearcher && !shell.InList(printers, c.program()):
		return
	case isSearcher && args.Has("-q -c -l -L --quiet --count --files-with-matches"):
		return
	case isSearcher && !args.Has("-e -f") && len(files) > 0:
		files = files[1:]
	}
	for _, word := range slices.Concat(files, c.call.Reads) {
		names, _ := c.paths(word)
		c.shown = append(c.shown, names...)
	}
}

// publishers are the commands that deploy, publish or release, as a program and its first operands.
const publishers = `npm publish, pnpm publish, yarn publish, yarn npm publish, bun publish, lerna publish,
	changeset publish, semantic-release, deno publish, jsr publish, vsce publish, cargo publish, twine upload,
	uv publish, poetry publish, pdm publish, hatch publish, flit publish, gem push, dotnet nuget push, nuget push,
	pod trunk push, mix hex.publish, dart pub publish, flutter pub publish, docker push, docker image push,
	docker compose push, podman push, helm push, helm install, helm upgrade, kubectl apply, gh release create,
	gh release upload, goreleaser release, terraform apply, tofu apply, pulumi up, vercel deploy, netlify deploy,
	fly deploy, flyctl deploy, wrangler deploy, firebase deploy, serverless deploy, cdk deploy, sam deploy,
	gcloud app deploy, gcloud run deploy`

// taskRunners publish when they are given a task of such a name. "release" is left out: it often only builds.
const taskRunners = "make just task npm pnpm yarn bun mvn mvnw gradle gradlew"

func (c simpleCommand) addPublishing() {
	args := c.arguments("-C -F -f -w --filter --prefix --workspace --namespace --context --profile")
	words := []string{c.program()}
	for _, operand := range args.Operands {
		words = append(words, operand.Text)
	}
	for len(words) > 1 && shell.InList("npx bunx uvx pipx python python3", words[0]) {
		words = words[1:]
	}
	isRehearsal := args.Has("--dry-run --snapshot -h --help") || words[0] == "make" && args.Has("-n")
	pushesImage := words[0] == "docker" && args.Has("--push")
	isToProduction := words[0] == "vercel" && args.Has("--prod")
	if !isRehearsal && (isPublisher(words) || runsPublishingTask(words) || pushesImage || isToProduction) {
		c.risks = append(c.risks, risk{kind: publish, what: strings.Join(c.call.Args(), " "), dir: c.dir})
	}
}

func isPublisher(words []string) bool {
	line := strings.Join(words, " ") + " "
	for publisher := range strings.SplitSeq(publishers, ",") {
		if strings.HasPrefix(line, strings.TrimSpace(publisher)+" ") {
			return true
		}
	}
	return false
}

func runsPublishingTask(words []string) bool {
	// Words that may stand before the task, as in `npm run deploy` and `mvn clean deploy`.
	precedes := func(word string) bool { return shell.InList("run clean build", word) }
	tasks := slices.DeleteFunc(slices.Clone(words[1:]), precedes)
	return shell.InList(taskRunners, words[0]) && len(tasks) > 0 && shell.InList("deploy publish", tasks[0])
}
