package checkpoint

import (
	"os"
	"slices"
	"strings"
	"testing"
)

func TestIgnoredFilesAreNeverTouched(t *testing.T) {
	t.Parallel()
	repo := committed(t, files{
		".gitignore": "cache/\n", "local.conf": "old", "build": "a script", "cache/kept": "ignored then",
	})
	saved := save(t, repo)
	repo.Git("rm", "--cached", "local.conf")
	repo.Remove("build")
	precious := files{"out/data.csv": "1,2", "local.conf": "mine", "build/app": "binary", "cache/kept": "ignored then"}
	repo.Write(precious)
	repo.Write(files{".gitignore": "out/\nlocal.conf\nbuild/\n"})
	check := func() {
		t.Helper()
		for name, text := range precious {
			if got := repo.Read(name); got != text {
				t.Errorf("%s holds %q", name, got)
			}
		}
	}
	outcome := restore(t, repo, saved.ID)
	check()
	if len(outcome.Spared) != 3 || repo.Read(".gitignore") != "cache/\n" {
		t.Errorf("spared %v, with .gitignore %q", outcome.Spared, repo.Read(".gitignore"))
	}
	if held := filesOf(repo, outcome.Before); held != ".gitignore\ncache/kept" {
		t.Errorf("the save before the restore holds %q", held)
	}
	restore(t, repo, outcome.Before.ID)
	check()
}

func TestSecretsAndLargeFilesAreLeftOut(t *testing.T) {
	t.Parallel()
	repo := committed(t, files{"testdata/tracked.pem": "1", ".gitattributes": "*.psd filter=lfs\n", "art.psd": ""})
	key := "-----BEGIN OPENSSH PRIVATE" + " KEY-----\n"
	repo.Write(files{".env": "A=1", "app/.env.local": "A=1", "deploy": key, "big.bin": "", "tls.KEY": "1",
		".env.example": "A=", "secrets.go": "package a // " + key, "id_rsa.pub": "1"})
	for _, name := range []string{"big.bin", "art.psd"} {
		if err := os.Truncate(repo.Path(name), MaxFileSize+1); err != nil {
			t.Fatal(err)
		}
	}
	saved := save(t, repo)
	leftOut := []string{".env", "app/.env.local", "art.psd", "big.bin", "deploy", "tls.KEY"}
	if got := list(t, repo)[0].LeftOut; !slices.Equal(got, leftOut) {
		t.Errorf("left out %q, want %q", got, leftOut)
	}
	held := filesOf(repo, saved)
	if held != ".env.example\n.gitattributes\nid_rsa.pub\nsecrets.go\ntestdata/tracked.pem" {
		t.Errorf("the checkpoint holds %q", held)
	}
	repo.Write(files{".env": "A=2", "big.bin": "now small", "art.psd": "now small", "new/id_ed25519": "2"})
	want := disk(t, repo)
	restore(t, repo, saved.ID)
	expectDisk(t, repo, want)
}

func TestCredentialsUnderOtherNamesAreLeftOut(t *testing.T) {
	t.Parallel()
	repo := committed(t, files{".env": "A=", ".gitattributes": "vault filter=git-crypt\n", "vault": "plain on disk"})
	repo.Git("update-index", "--skip-worktree", ".env")
	repo.Write(files{".env": "A=mine", "local.yml": "token: ghp_" + strings.Repeat("k3Qm9vTz1", 4)})
	if held := filesOf(repo, save(t, repo)); held != ".gitattributes" {
		t.Errorf("the checkpoint holds %q", held)
	}
}
