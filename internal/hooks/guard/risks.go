package guard

import (
	"path"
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
	case isRedirected || c.isLoaded || !isSearcher && !shell.InList(printers, c.program()):
		return
	case isSearcher && args.Has("-q -c -l -L --quiet --count --files-with-matches"):
		return
	case c.program() == "cut" && c.showsOnlyNames():
		return
	case isSearcher && !args.Has("-e -f") && len(files) > 0:
		files = files[1:]
	}
	for _, word := range slices.Concat(files, c.call.Reads) {
		names, _ := c.paths(word)
		c.shown = append(c.shown, names...)
	}
}

// showsOnlyNames spots `cut -d= -f1`, the usual way to list the variables in a file without their values.
func (c simpleCommand) showsOnlyNames() bool {
	line := strings.Join(c.call.Args(), "")
	fields := c.arguments("-d -f").Values("-f")
	return strings.Contains(line, "-d=") && len(fields) == 1 && fields[0].Text == "1"
}

// loadsOutputOf reports whether a script hands a call's output to the environment, as in `env $(cat .env) make`.
func loadsOutputOf(script string, call shell.Call) bool {
	before := script[:min(call.Range.Start, len(script))]
	opening := strings.LastIndex(before, "$(")
	words := strings.Fields(strings.TrimSuffix(before[:max(opening, 0)], `"`))
	return len(words) > 0 && shell.InList("export env eval", words[len(words)-1]) &&
		!strings.Contains(before[opening:], ")")
}

// publishers are the commands that deploy, publish or release, as a program and its first operands.
const publishers = `npm publish, pnpm publish, yarn publish, yarn npm publish, bun publish, lerna publish,
	changeset publish, semantic-release, deno publish, jsr publish, vsce publish, cargo publish, twine upload,
	uv publish, poetry publish, pdm publish, hatch publish, flit publish, gem push, dotnet nuget push, nuget push,
	pod trunk push, mix hex.publish, dart pub publish, flutter pub publish, docker push, docker image push,
	docker compose push, podman push, helm push, helm install, helm upgrade, kubectl apply, gh release create,
	gh release upload, goreleaser release, terraform apply, tofu apply, pulumi up, vercel deploy, netlify deploy,
	fly deploy, flyctl deploy, wrangler deploy, firebase deploy, serverless deploy, cdk deploy, sam deploy,
	wrangler pages deploy, gcloud app deploy, gcloud run deploy`

// These publish when they are given a task or a script of such a name. "release" is left out: it often only builds.
// The first kind takes a list of tasks, and the second one task and its arguments.
const (
	taskListRunners = "make just task mvn mvnw gradle gradlew"
	taskRunners     = "npm pnpm yarn bun sh bash"
)

// launchers are the words that stand before a program which another one starts, as in `uv run twine upload`.
const launchers = "npx bunx uvx pipx python python3 npm pnpm yarn bun uv poetry bundle run exec dlx"

func (c simpleCommand) addPublishing() {
	args := c.arguments("-C -F -R -f -w --filter --prefix --registry --repo --workspace --context --profile")
	if shell.InList("kubectl helm terraform tofu", c.program()) {
		args = c.arguments("-c -n -f --namespace --context --kube-context --kubeconfig") // -c is for -chdir=DIR
	}
	words := []string{c.program()}
	for _, operand := range args.Operands {
		if !strings.HasPrefix(operand.Text, "+") { // cargo's choice of toolchain
			words = append(words, operand.Text)
		}
	}
	publishes := isPublisher(words) || runsPublishingTask(words)
	for len(words) > 1 && shell.InList(launchers, words[0]) {
		words = words[1:]
		words[0], _, _ = strings.Cut(words[0], "@") // a version
		publishes = publishes || isPublisher(words)
	}
	isRehearsal := args.Has("--dry-run --snapshot -h --help") ||
		shell.InList("make just cargo sh bash", words[0]) && args.Has("-n") ||
		words[0] == "semantic-release" && args.Has("-d")
	pushesImage := words[0] == "docker" && args.Has("--push")
	isToProduction := words[0] == "vercel" && args.Has("--prod")
	if !isRehearsal && (publishes || pushesImage || isToProduction) {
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
	tasks := slices.DeleteFunc(slices.Clone(words[1:]), func(word string) bool { return word == "run" })
	switch {
	case shell.InList(taskListRunners, words[0]):
	case shell.InList(taskRunners, words[0]):
		tasks = tasks[:min(len(tasks), 1)]
	default:
		return strings.HasSuffix(words[0], ".sh") && isPublishingTask(words[0])
	}
	return slices.ContainsFunc(tasks, isPublishingTask)
}

// isPublishingTask takes "deploy", "deploy:prod" and "scripts/deploy.sh", but not "deploy:check".
func isPublishingTask(name string) bool {
	if script, ok := strings.CutSuffix(name, ".sh"); ok {
		name = path.Base(script)
	}
	verb, target, _ := strings.Cut(strings.ReplaceAll(name, "-", ":"), ":")
	return shell.InList("deploy publish", verb) && (target == "" || shell.InList("prod production staging", target))
}
