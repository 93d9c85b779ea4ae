package program

import (
	"os/exec"
	"path/filepath"

	"kairos/shared/fault"
)

// CheckMac refuses a release build inside a simulated Mac, where it would reach the real
// apps while its user believes them to be invented.
func CheckMac() error { return checkMac(Simulated) }

func checkMac(simulatedBuild bool) error {
	if _, inside := Osascript.standIn(); inside && !simulatedBuild {
		return fault.New(fault.NotAllowed, "This is a release build of Kairos, which uses your real apps, and it was started inside a simulated Mac.").
			WithFix("Run `make play`, and use the programs in bin/demo.")
	}
	return nil
}

// standIn finds the simulator's link of that name on PATH.
func (p Program) standIn() (path string, found bool) {
	path, _ = exec.LookPath(filepath.Base(string(p)))
	target, _ := filepath.EvalSymlinks(path)
	return path, filepath.Base(target) == "kairos-sim"
}
