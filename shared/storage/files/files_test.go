package files_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"kairos/shared/fault"
	"kairos/shared/storage/files"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func setUp(t *testing.T) (folder files.Folder, secret string, stage files.Stage) {
	top := t.TempDir()
	dir, secret := filepath.Join(top, "claude"), filepath.Join(top, "secret.txt")
	stage, err := files.NewStage()
	must(t, err, os.Mkdir(dir, 0o700), os.WriteFile(secret, []byte("secret"), 0o600), os.WriteFile(dir+"/plan.txt", []byte("plan"), 0o600),
		os.Symlink(secret, dir+"/soft.txt"), os.Symlink("..", dir+"/up"), os.Link(secret, dir+"/hard.txt"), syscall.Mkfifo(dir+"/pipe", 0o600))
	t.Cleanup(func() { must(t, stage.Close()) })
	return files.Folder(dir), secret, stage
}

func TestOnlyOrdinaryFilesInsideAreFound(t *testing.T) {
	folder, secret, _ := setUp(t)
	for _, name := range []string{"../secret.txt", secret, "soft.txt", "up/secret.txt", "hard.txt", "pipe", ".", "a\x00b"} {
		if _, err := folder.Find(name); !fault.Is(err, fault.NotAllowed) {
			t.Errorf("%q: %v", name, err)
		}
	}
	if _, err := folder.Find("other.txt"); !fault.Is(err, fault.NotFound) {
		t.Error(err)
	}
	for _, name := range []string{"plan.txt", "./plan.txt", string(folder) + "/plan.txt"} {
		if file, err := folder.Find(name); err != nil || file.Path != "plan.txt" || file.Size != 4 {
			t.Errorf("%q: %v, %v", name, file, err)
		}
	}
}

func TestAFileThatChangedIsNotTaken(t *testing.T) {
	folder, _, stage := setUp(t)
	file, err := folder.Find("plan.txt")
	must(t, err)
	staged, err := stage.Take(folder, file)
	if data, _ := os.ReadFile(staged); err != nil || string(data) != "plan" || filepath.Base(staged) != "plan.txt" {
		t.Fatalf("%s holds %q: %v", staged, data, err)
	}
	must(t, os.WriteFile(string(folder)+"/plan.txt", []byte("PLAN"), 0o600))
	if _, err := stage.Take(folder, file); !fault.Is(err, fault.Conflict) {
		t.Error(err)
	}
}

func TestSavingNeverOverwritesOrEscapes(t *testing.T) {
	folder, secret, stage := setUp(t)
	staged, err := stage.Path("x")
	must(t, err, os.WriteFile(staged, []byte("new"), 0o600))
	for name, want := range map[string]string{
		"plan.txt": "plan 2.txt", "soft.txt": "soft 2.txt", "../../secret.txt": "secret.txt", `..\x\.zshrc`: "zshrc", "..": "attachment",
		"-rf a\nb:c.txt": "rf a b_c.txt", "bill\u202Efdp.exe": "billfdp.exe", strings.Repeat("é", 300) + ".pdf": strings.Repeat("é", 100) + ".pdf",
	} {
		path, err := folder.Save(staged, name)
		if data, _ := os.ReadFile(path); err != nil || path != filepath.Join(string(folder), want) || string(data) != "new" {
			t.Errorf("%q went to %q: %v", name, path, err)
		}
	}
	if data, _ := os.ReadFile(secret); string(data) != "secret" {
		t.Error("a file outside was overwritten")
	}
}
