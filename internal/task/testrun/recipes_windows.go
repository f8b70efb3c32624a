package testrun

import "os"

const watchesRecipes = false

func scratchFolder() (string, error) { return os.MkdirTemp("", scratchPrefix) }

// watchRecipes leaves Make and npm alone: here they start cmd, whose scripts are not shell.
func (watcher) watchRecipes(env environment, _ string) (_ environment, stop func(), err error) {
	return env, func() {}, nil
}
