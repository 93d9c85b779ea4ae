package main

import (
	"os"
	"strings"
	"testing"

	"kairos/shared/list"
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
	mac.WriteFile(mac.Home.Connections(), strings.Replace(mac.ReadFile(mac.Home.Connections()), `"version": 2`, `"version": 1`, 1))
	wantWritable := func(t *testing.T, connection, want string) {
		t.Helper()
		policy, err := connections.PolicyNamed(mac.Home, connection, connections.Environment{})
		writable := list.Keep(policy.Rights.Apps, func(app string) bool { return policy.Rights.Any(app, access.Edit) })
		if got := strings.Join(writable, ","); err != nil || got != want || !policy.Rights.SeesAll("contacts") {
			t.Errorf("%s may change %q, not %q: %v", connection, got, want, err)
		}
	}
	store := func(write string) {
		mac.WriteFile(mac.Home.Settings(), "version = 1\napps = ['contacts', 'music']\nwrite = "+write+"\n")
	}
	t.Run("format 1 written by hand loads, and wakes no old grant", func(t *testing.T) {
		store("['all', 'music']")
		wantWritable(t, "claude", "music")
		wantWritable(t, "scripts", "")
	})
	t.Run("a grant that counted in 2.1 still does", func(t *testing.T) {
		mac.WriteFile(mac.Home.Data("writable-music"), "")
		wantWritable(t, "scripts", "music")
		must(t, os.Remove(mac.Home.Data("writable-music")))
	})
	t.Run("a stored all keeps meaning four apps, and the old grants are taken", func(t *testing.T) {
		store("['all']")
		wantText(t, mac.Kairos("install"), "never counted for: scripts (Contacts), scripts (Music)")
		wantText(t, mac.ReadFile(mac.Home.Settings()), "version = 2", "['calendar', 'reminders', 'notes', 'mail']")
		wantText(t, mac.ReadFile(mac.Home.Connections()), `"version": 2`)
		wantWritable(t, "claude", "")
	})
	t.Run("all given anew is stored as a list", func(t *testing.T) {
		mac.Kairos("install", "--write", "all")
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
