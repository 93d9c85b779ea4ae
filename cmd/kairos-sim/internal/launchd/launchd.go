// Package launchd runs the jobs of real plists as real processes.
package launchd

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"kairos/cmd/kairos-sim/internal/mac"
)

// Launchd is the user's GUI domain.
type Launchd struct {
	mac *mac.Mac

	mu       sync.Mutex
	jobs     map[string]*job
	disabled map[string]bool
	// opened holds the bundles that open has started, by process group.
	opened map[int]string
	down   bool
}

// plistJob is what launchd reads of an agent's plist.
type plistJob struct {
	Label                              string
	Program                            string
	ProgramArguments                   []string
	EnvironmentVariables               map[string]string
	KeepAlive                          any
	RunAtLoad                          bool
	ThrottleInterval, ExitTimeOut      *int
	StandardOutPath, StandardErrorPath string
}

type job struct {
	plistJob
	path string
	// These are guarded by Launchd.mu.
	pid, runs int
	last      *syscall.WaitStatus
	leaving   bool

	kick, stop, gone chan struct{}
}

// New makes an empty domain.
func New(m *mac.Mac) *Launchd {
	m.Define("launchd.bootout", "200ms")
	m.Define("launchd.refuse", "none")
	m.Define("launchd.stuck", "false", "true")
	m.Define("launchd.gui", "true", "false")
	m.DefineDoubt("launchd.spawn", "always", "on-demand")
	return &Launchd{mac: m, jobs: map[string]*job{}, disabled: map[string]bool{}, opened: map[int]string{}}
}

func secondsOr(value *int, usual int) time.Duration {
	if value != nil {
		usual = *value
	}
	return time.Duration(usual) * time.Second
}

func (j *job) restarts() bool {
	if conditions, ok := j.KeepAlive.(map[string]any); ok {
		return j.last == nil || conditions["SuccessfulExit"] == (j.last.ExitStatus() == 0)
	}
	return j.KeepAlive == true
}

// pendingLook is how soon a job that waits is started once the mode has ended.
const pendingLook = 200 * time.Millisecond

func (l *Launchd) startsOnlyOnDemand() bool {
	l.mac.Lock()
	defer l.mac.Unlock()
	return l.mac.Switch("launchd.spawn") == "on-demand"
}

func (l *Launchd) supervise(j *job) {
	defer close(j.gone)
	var earliest time.Time
	for wanted := j.RunAtLoad || j.restarts(); ; wanted = j.restarts() {
		var due <-chan time.Time
		if wanted {
			due = time.After(time.Until(earliest))
		}
		select {
		case <-j.stop:
			return
		case <-j.kick:
		case <-due:
			if l.startsOnlyOnDemand() {
				earliest = time.Now().Add(pendingLook)
				continue
			}
		}
		earliest = time.Now().Add(secondsOr(j.ThrottleInterval, 10))
		l.runOnce(j)
	}
}

func (l *Launchd) command(arguments []string) *exec.Cmd {
	return &exec.Cmd{
		Path: arguments[0], Args: arguments, Dir: "/", SysProcAttr: &syscall.SysProcAttr{Setpgid: true},
		Env: []string{"HOME=" + l.mac.Home, "PATH=" + filepath.Join(l.mac.Dir, "bin") + ":/usr/bin:/bin:/usr/sbin:/sbin", "GORACE=" + os.Getenv("GORACE")},
	}
}

func (l *Launchd) runOnce(j *job) {
	cmd := l.command(j.ProgramArguments)
	for name, value := range j.EnvironmentVariables {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	var err error
	if j.StandardErrorPath != "" {
		// launchd makes the file, but not its folder.
		var log *os.File
		if log, err = os.OpenFile(j.StandardErrorPath, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
			defer log.Close()
			cmd.Stdout = log
			cmd.Stderr = log
		}
	}
	l.mu.Lock()
	if err == nil && !j.leaving {
		_ = cmd.Start() // a job that cannot start has no Process
	}
	j.runs++
	if cmd.Process == nil {
		const badConfiguration = 78
		status := syscall.WaitStatus(badConfiguration << 8)
		j.last = &status
		l.mu.Unlock()
		return
	}
	j.pid = cmd.Process.Pid
	// A kickstart that came while it was being started has had its wish.
	select {
	case <-j.kick:
	default:
	}
	l.mu.Unlock()

	_ = cmd.Wait()
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
	status := cmd.ProcessState.Sys().(syscall.WaitStatus)
	l.mu.Lock()
	defer l.mu.Unlock()
	j.pid = 0
	j.last = &status
}

// terminate needs mu.
func (l *Launchd) terminate(j *job, patience time.Duration) {
	if j.pid == 0 {
		return
	}
	_ = syscall.Kill(j.pid, syscall.SIGTERM)
	run := j.runs
	time.AfterFunc(patience, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if j.pid != 0 && j.runs == run {
			_ = syscall.Kill(-j.pid, syscall.SIGKILL)
		}
	})
}

// unload needs mu. The job stays listed until its process is gone, and then for linger.
func (l *Launchd) unload(j *job, patience, linger time.Duration) {
	l.terminate(j, patience)
	if j.leaving {
		return
	}
	j.leaving = true
	close(j.stop)
	go func() {
		<-j.gone
		time.Sleep(linger)
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.jobs, j.Label)
	}()
}

// Shutdown ends every process.
func (l *Launchd) Shutdown() {
	l.mu.Lock()
	l.down = true
	var leaving []*job
	for _, j := range l.jobs {
		l.unload(j, time.Second, 0)
		leaving = append(leaving, j)
	}
	for group := range l.opened {
		_ = syscall.Kill(-group, syscall.SIGKILL)
	}
	l.mu.Unlock()
	for _, j := range leaving {
		<-j.gone
	}
}

// Open runs an app bundle's executable to its end.
func (l *Launchd) Open(bundle string, args []string) error {
	executable := filepath.Join(bundle, "Contents/MacOS", mac.BundleInfo(bundle, "CFBundleExecutable"))
	cmd := l.command(append([]string{executable}, args...))
	l.mu.Lock()
	if err := cmd.Start(); err != nil {
		l.mu.Unlock()
		return errors.New("the application cannot be opened")
	}
	l.opened[cmd.Process.Pid] = bundle
	l.mu.Unlock()
	_ = cmd.Wait() // open does not pass the status on
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.opened, cmd.Process.Pid)
	return nil
}

// Responsible names the bundle that macOS charges with what a process group does. A job
// outside any bundle is responsible for itself, and has no usage strings.
func (l *Launchd) Responsible(group int) (bundle string, opened bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, j := range l.jobs {
		if j.pid == group {
			bundle, _, _ = strings.Cut(j.ProgramArguments[0], "/Contents/MacOS/")
			return bundle, false
		}
	}
	bundle, opened = l.opened[group]
	return bundle, opened
}
