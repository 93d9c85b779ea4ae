package launchd

import (
	"bytes"
	"os/exec"
	"runtime"
	"testing"

	"howett.net/plist"

	"kairos/shared/policy/access"
)

func TestPlistsKeepAnyHomeFolderAsText(t *testing.T) {
	const home = `/Users/Zoë & <Co> "x"`
	info, err := InfoPlist()
	if err != nil {
		t.Fatal(err)
	}
	all := [][]byte{info}
	for _, agent := range Agents(access.Apps) {
		data, err := agent.Plist(home)
		var read job
		if _, parseErr := plist.Unmarshal(data, &read); err != nil || parseErr != nil || read.ProgramArguments[0][:len(home)] != home || read.Umask != 63 {
			t.Errorf("%s reads back as %+v (%v, %v)", agent, read, err, parseErr)
		}
		all = append(all, data)
	}
	for _, data := range all {
		if runtime.GOOS == "darwin" {
			lint := exec.Command("/usr/bin/plutil", "-lint", "-")
			lint.Stdin = bytes.NewReader(data)
			if out, err := lint.CombinedOutput(); err != nil {
				t.Errorf("plutil: %s", out)
			}
		}
	}
}
