package main

import (
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"kairos/launchd"
	"kairos/shared/simtest"
	"kairos/shared/storage/files"
)

func TestWhereLaunchdStartsJobsOnlyOnDemand(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{
		Apps: "calendar,music", Files: choirWorld, Flags: []string{"--music-log", "on"}, Switches: map[string]string{"launchd.spawn": "on-demand"},
	})
	kill := func(agents ...string) {
		for _, agent := range agents {
			pid := mac.Signal(agent, syscall.SIGKILL)
			mac.Eventually(agent+" has ended", func() bool { return mac.PID(agent) != pid })
		}
	}
	t.Run("health starts the agents, and names the state", func(t *testing.T) {
		kill("bus", "front", "journal")
		simtest.Parse(t, mac.Kairos("health", "--json")).Want("ok", true).
			Get("checks").Where("check", "launchd").Want("status", "warning").Mentions("fix", "update")
	})
	claude := mac.Client()
	for _, agent := range []string{"calendar", "front", "bus"} {
		t.Run("a call starts "+agent, func(t *testing.T) {
			kill(agent)
			claude.For(t).Call("calendar_read", choirDay).Want("count", 1)
		})
	}
	t.Run("a connected client starts the play log", func(*testing.T) {
		kill("music-log")
		mac.Wait("11m")
		mac.Eventually("it runs", func() bool { return mac.PID("music-log") != 0 })
	})
	t.Run("the warning ends with the state", func(t *testing.T) {
		mac.Set("launchd.spawn", "always")
		mac.Kairos("restart")
		if checks := mac.Kairos("health"); strings.Contains(checks, "on demand") {
			t.Errorf("it stays: %s", checks)
		}
	})
}

func TestAQuarantinedPlistIsLoaded(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{Apps: "calendar", Files: choirWorld, MacOS: 27})
	if err := unix.Setxattr(launchd.Agent("calendar").PlistPath(mac.Home), files.QuarantineMark(), []byte("0081;0;Safari;"), 0); err != nil {
		t.Skip("this file system has no extended attributes:", err)
	}
	mac.Kairos("restart", "calendar")
}
