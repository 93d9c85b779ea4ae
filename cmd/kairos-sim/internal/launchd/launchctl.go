package launchd

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"
	"howett.net/plist"

	"kairos/cmd/kairos-sim/internal/mac"
)

// Launchctl is the program.
func (l *Launchd) Launchctl(p *mac.Process) int {
	l.mac.Lock()
	linger, _ := time.ParseDuration(l.mac.Switch("launchd.bootout"))
	refused := l.mac.Switch("launchd.refuse")
	gui := l.mac.On("launchd.gui")
	onDemand := l.mac.Switch("launchd.spawn") == "on-demand"
	if len(p.Args) == 3 && p.Args[0] == "bootstrap" && refused != "none" && strings.HasSuffix(p.Args[2], "/"+refused+".plist") {
		// Once, and with a status that no retry helps.
		l.mac.Put("launchd.refuse", "none")
		gui = false
	}
	// Once, the bootout of a later job than the bus fails.
	stuck := l.mac.On("launchd.stuck") && len(p.Args) == 2 && p.Args[0] == "bootout" && !strings.HasSuffix(p.Args[1], "bus")
	if stuck {
		l.mac.Put("launchd.stuck", "false")
	}
	l.mac.Unlock()
	if stuck {
		return p.Fail(5, "Boot-out failed: 5: Input/output error")
	}

	l.mu.Lock()
	defer l.mu.Unlock()
	words := slices.DeleteFunc(slices.Clone(p.Args), func(arg string) bool { return strings.HasPrefix(arg, "-") })
	if slices.Equal(words, []string{"list"}) {
		return l.list(p)
	}
	if len(words) < 2 {
		return p.Fail(64, "Usage: launchctl <subcommand> ...")
	}
	label, ours := strings.CutPrefix(words[1]+"/", fmt.Sprintf("gui/%d/", os.Getuid()))
	label = strings.TrimSuffix(label, "/")
	if !ours || !gui && words[0] == "bootstrap" {
		return p.Fail(125, "Bootstrap failed: 125: Domain does not support specified action")
	}
	j := l.jobs[label]
	switch verb := words[0]; {
	case verb == "bootstrap" && len(words) == 3:
		return l.bootstrap(p, words[2])
	case verb == "enable" || verb == "disable":
		l.disabled[label] = verb == "disable"
	case verb == "print-disabled":
		l.printDisabled(p)
	case verb == "bootout" && j == nil:
		return p.Fail(3, "Boot-out failed: 3: No such process")
	case verb == "bootout":
		l.unload(j, secondsOr(j.ExitTimeOut, 5), linger)
	case verb != "print" && verb != "kickstart":
		return p.Fail(1, "Unrecognized subcommand: %s", verb)
	case j == nil:
		return p.Fail(113, "Bad request.\nCould not find service %q in domain for user gui: %d", label, os.Getuid())
	case verb == "print":
		j.print(p, words[1], onDemand)
	case j.pid == 0 || slices.Contains(p.Args, "-k"):
		l.terminate(j, secondsOr(j.ExitTimeOut, 5))
		select {
		case j.kick <- struct{}{}:
		default:
		}
	}
	return 0
}

func (l *Launchd) bootstrap(p *mac.Process, path string) int {
	j := &job{path: path, kick: make(chan struct{}, 1), stop: make(chan struct{}), gone: make(chan struct{})}
	data, err := os.ReadFile(path)
	if err == nil {
		_, err = plist.Unmarshal(data, &j.plistJob)
	}
	if j.ProgramArguments == nil && j.Program != "" {
		j.ProgramArguments = []string{j.Program}
	}
	file, _ := os.Stat(path)
	if err != nil || file.Mode()&0o022 != 0 || j.Label == "" || len(j.ProgramArguments) == 0 || l.jobs[j.Label] != nil || l.disabled[j.Label] || l.down {
		return p.Fail(5, "Bootstrap failed: 5: Input/output error\nTry re-running the command as root for richer errors.")
	}
	const refusesQuarantine = 27
	if l.mac.Version >= refusesQuarantine && isQuarantined(path) {
		return p.Fail(5, "Bootstrap failed: 5: Input/output error")
	}
	l.jobs[j.Label] = j
	go l.supervise(j)
	return 0
}

// isQuarantined knows the mark's name on a Mac, and the one that Linux allows.
func isQuarantined(path string) bool {
	return slices.ContainsFunc([]string{"com.apple.quarantine", "user.com.apple.quarantine"}, func(name string) bool {
		_, err := unix.Getxattr(path, name, nil)
		return err == nil
	})
}

func (l *Launchd) list(p *mac.Process) int {
	fmt.Fprintln(&p.Stdout, "PID\tStatus\tLabel")
	for _, label := range slices.Sorted(maps.Keys(l.jobs)) {
		j := l.jobs[label]
		pid := "-"
		status := 0
		if j.pid != 0 {
			pid = fmt.Sprint(j.pid)
		}
		if j.last != nil {
			status = j.last.ExitStatus()
			if j.last.Signaled() {
				status = -int(j.last.Signal())
			}
		}
		fmt.Fprintf(&p.Stdout, "%s\t%d\t%s\n", pid, status, label)
	}
	return 0
}

func (l *Launchd) printDisabled(p *mac.Process) {
	fmt.Fprintln(&p.Stdout, "disabled services = {")
	for _, label := range slices.Sorted(maps.Keys(l.disabled)) {
		fmt.Fprintf(&p.Stdout, "\t%q => %s\n", label, map[bool]string{true: "disabled", false: "enabled"}[l.disabled[label]])
	}
	fmt.Fprintln(&p.Stdout, "}")
}

func (j *job) print(p *mac.Process, target string, onDemand bool) {
	state := "not running"
	switch {
	case j.leaving:
		state = "SIGTERMed"
	case j.pid != 0:
		state = "running"
	case j.restarts() && !onDemand:
		state = "spawn scheduled"
	}
	fmt.Fprintf(&p.Stdout, "%s = {\n\tpath = %s\n\tstate = %s\n\truns = %d\n", target, j.path, state, j.runs)
	if j.pid != 0 {
		fmt.Fprintf(&p.Stdout, "\tpid = %d\n", j.pid)
	}
	if onDemand && j.pid == 0 && !j.leaving && j.restarts() {
		fmt.Fprintln(&p.Stdout, "\tpended nondemand spawn = speculative")
	}
	switch {
	case j.last == nil:
		fmt.Fprintln(&p.Stdout, "\tlast exit code = (never exited)")
	case j.last.Signaled():
		fmt.Fprintf(&p.Stdout, "\tlast terminating signal = %s: %d\n", j.last.Signal(), j.last.Signal())
	default:
		fmt.Fprintf(&p.Stdout, "\tlast exit code = %d\n", j.last.ExitStatus())
	}
	fmt.Fprintln(&p.Stdout, "\tresource coalition = {\n\t\tstate = active\n\t}\n}")
}
