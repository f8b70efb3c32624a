package lsp

import (
	"net/url"
	"path/filepath"
	"runtime"
	"strings"
)

// filePath returns the file that a URI names, or "" if it names none on this machine.
func filePath(uri string) string {
	return filepath.FromSlash(slashPath(uri, runtime.GOOS == "windows"))
}

func slashPath(uri string, windows bool) string {
	u, err := url.Parse(uri)
	switch {
	case err != nil || u.Scheme != "file":
		return ""
	case u.Host != "" && u.Host != "localhost":
		if windows {
			return "//" + u.Host + u.Path
		}
		return ""
	case windows && len(u.Path) > 2 && u.Path[2] == ':':
		// VS Code writes /c%3A/ where the others write /C:/.
		return strings.ToUpper(u.Path[1:2]) + u.Path[2:]
	}
	return u.Path
}

func fileURI(slashed string) string {
	u := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(slashed, "/")}
	if share, ok := strings.CutPrefix(slashed, "//"); ok {
		host, rest, _ := strings.Cut(share, "/")
		u.Host, u.Path = host, "/"+rest
	}
	return u.String()
}

// rootURI spells a project's root as the client did in the URI of the file with
// this project path. Clients match URIs as text, and may have come through a symlink.
func rootURI(uri, name, root string) string {
	parts := strings.Split(uri, "/")
	spelled := strings.Join(parts[:max(len(parts)-1-strings.Count(name, "/"), 0)], "/")
	if resolved, err := filepath.EvalSymlinks(filePath(spelled)); err != nil || resolved != root {
		return fileURI(filepath.ToSlash(root))
	}
	return spelled
}

func joinURI(root, name string) string {
	return strings.TrimSuffix(root, "/") + (&url.URL{Path: "/" + name}).EscapedPath()
}
