package secret

import (
	"path"
	"slices"
	"strings"
)

// IsFileName reports whether a slash-separated path is named as files of
// credentials are, such as .env or id_rsa. No such list can be complete.
func IsFileName(name string) bool {
	base := strings.ToLower(path.Base(name))
	extension := path.Ext(base)
	switch extension {
	case ".example", ".sample", ".template", ".dist", ".pub":
		return false
	case ".env", ".envrc", ".pem", ".key", ".p8", ".p12", ".pfx", ".ppk", ".jks", ".keystore", ".kdbx", ".tfstate",
		".tfvars", ".netrc", ".npmrc", ".pypirc", ".pgpass", ".htpasswd", ".git-credentials", ".secret", ".secrets":
		return true
	case "", ".json", ".yaml", ".yml", ".toml", ".ini", ".txt": // data, where secrets.go would be code
		stems := []string{"credentials", "secret", "secrets", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"}
		if slices.Contains(stems, strings.TrimPrefix(strings.TrimSuffix(base, extension), ".")) {
			return true
		}
	}
	return strings.HasPrefix(base, ".env.") || strings.HasPrefix(base, ".env-") || base == ".dev.vars"
}
