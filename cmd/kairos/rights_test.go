package main

import (
	"slices"
	"strings"
	"testing"

	"kairos/shared/policy/access"
	"kairos/shared/policy/connections"
	"kairos/shared/simtest"
)

func TestAnUpgradeWidensNobodysRights(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{Apps: "contacts,music", Flags: []string{"--write", "none"}})
	mac.Kairos("connection", "add", "scripts")
	err := connections.Update(mac.Home, func(file *connections.File) error {
		scripts, err := file.Named("scripts")
		scripts.GrantEverything()
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	wantWritable := func(t *testing.T, connection, want string) {
		t.Helper()
		policy, err := connections.PolicyNamed(mac.Home, connection, connections.Environment{})
		writable := slices.DeleteFunc(slices.Clone(policy.Rights.Apps), func(app string) bool { return !policy.Rights.Any(app, access.Edit) })
		if got := strings.Join(writable, ","); err != nil || got != want || !policy.Rights.SeesAll("contacts") {
			t.Errorf("%s may change %q, not %q: %v", connection, got, want, err)
		}
	}
	store := func(write string) {
		mac.WriteFile(mac.Home.Settings(), "version = 1\napps = ['contacts', 'music']\nwrite = "+write+"\n")
	}
	t.Run("a stored all keeps meaning four apps", func(t *testing.T) {
		store("['all']")
		mac.Kairos("install")
		wantWritable(t, "claude", "")
	})
	t.Run("editing the settings wakes no old grant", func(t *testing.T) {
		store("['all', 'music']")
		wantWritable(t, "claude", "music")
		wantWritable(t, "scripts", "")
	})
	t.Run("all given anew is stored as a list, and the old grants are taken", func(t *testing.T) {
		wantText(t, mac.Kairos("install", "--write", "all"), "meant nothing so far, from: scripts")
		wantText(t, mac.ReadFile(mac.Home.Settings()), "'calendar', 'reminders', 'contacts', 'notes', 'mail', 'music'")
		wantWritable(t, "claude", "contacts,music")
		wantWritable(t, "scripts", "")
	})
	t.Run("a new grant outlasts switching off and on", func(t *testing.T) {
		mac.Kairos("connection", "grant", "scripts", "music", "all", "edit")
		mac.Kairos("install", "--write", "none")
		mac.Kairos("install", "--write", "all")
		wantWritable(t, "scripts", "music")
	})
}
