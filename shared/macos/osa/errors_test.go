//go:build !darwin || sim

package osa_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"kairos/shared/fault"
	"kairos/shared/macos/osa"
)

var (
	readScript  = osa.Read[struct{}, string]("list")
	writeScript = osa.Write[struct{}, string]("save")
)

// fakeOsascript makes a line of shell the only osascript. An empty line leaves none at all.
func fakeOsascript(t *testing.T, shell string) context.Context {
	t.Helper()
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	t.Setenv("HOME", dir)
	if shell != "" {
		// Builds for the simulator run only a link to a file with this name.
		target := filepath.Join(dir, "kairos-sim")
		if err := os.WriteFile(target, []byte("#!/bin/sh\n"+shell+"\n"), 0o700); err != nil { //nolint:gosec // It is to be run.
			t.Fatal(err)
		}
		if err := os.Symlink(target, filepath.Join(dir, "osascript")); err != nil {
			t.Fatal(err)
		}
	}
	return osa.WithScriptTracking(t.Context())
}

func throws(number, message string) string {
	return `echo 'kairos-answer:{"error":{"number":` + number + `,"message":"` + message + `"}}'`
}

func TestScriptErrors(t *testing.T) {
	for _, c := range []struct {
		name, shell string
		code        fault.Code
		message     string
		// mayHaveWritten is false only where the error proves that nothing changed.
		mayHaveWritten bool
	}{
		{"the script's own refusal", `echo 'kairos-answer:{"refused":{"code":"conflict","message":"It changed."}}'`, fault.Conflict, "It changed.", false},
		{"a denied permission, in any language", throws("-1743", "Keine Berechtigung"), fault.PermissionNeeded, "denies Kairos control of Notes", false},
		{"a permission that was never asked for", throws("-1744", ""), fault.PermissionNeeded, "did not ask", false},
		{"an app that the script found closed", throws("-600", "closed"), fault.AppNotRunning, "Notes is not running", false},
		{"an osascript that does not start", "", fault.Internal, "could not be started", false},
		{"an app that vanished under an event", throws("-600", "Application is not running."), fault.AppNotRunning, "not running", true},
		{"an app that quit", throws("-609", ""), fault.AppNotRunning, "not running", true},
		{"an event that timed out", throws("-1712", ""), fault.Timeout, "did not answer in time", true},
		{"nobody at the screen", throws("-1713", ""), fault.Unavailable, "Nobody is logged in", true},
		{"an item that is gone", throws("-1728", ""), fault.NotFound, "does not have that item", true},
		{"an index that is gone", throws("-1719", ""), fault.NotFound, "does not have that item", true},
		{"an unknown number", throws("-10000", "Handler failed."), fault.Internal, "script save with error -10000: Handler failed.", true},
		{"a number on standard error", `echo 'execution error: Fehler. (-1728)' >&2; exit 1`, fault.NotFound, "does not have that item", true},
		{"a status without a number", `exit 3`, fault.Internal, "crashed with status 3", true},
		{"a signal", `kill -KILL $$`, fault.Internal, "crashed with signal 9", true},
		{"a signal that a wrapper passes on", `exit 139`, fault.Internal, "crashed with signal 11", true},
		{"output that is no JSON", `echo nonsense`, fault.Internal, "gave no answer", true},
	} {
		t.Run(c.name, func(t *testing.T) {
			ctx := fakeOsascript(t, c.shell)
			_, err := writeScript.Run(ctx, osa.NewApp("Notes", "com.apple.Notes"), struct{}{})
			if !fault.Is(err, c.code) || !strings.Contains(err.Error(), c.message) {
				t.Fatalf("got %#v, want %s with %q", err, c.code, c.message)
			}
			if fault.From(err).Fix == "" {
				t.Error("the error has no fix")
			}
			if got := osa.WriteStarted(ctx); got != c.mayHaveWritten {
				t.Errorf("WriteStarted is %v", got)
			}
		})
	}
}

func TestWhatFollowsFromAnError(t *testing.T) {
	t.Run("a failed read has written nothing", func(t *testing.T) {
		ctx := fakeOsascript(t, "exit 3")
		_, err := readScript.Run(ctx, osa.NewApp("Notes", "com.apple.Notes"), struct{}{})
		if err == nil || osa.WriteStarted(ctx) {
			t.Errorf("got %v, and WriteStarted is %v", err, osa.WriteStarted(ctx))
		}
	})
	t.Run("a refusal does not clear an earlier write of the call", func(t *testing.T) {
		app := osa.NewApp("Notes", "com.apple.Notes")
		ctx := fakeOsascript(t, `echo 'kairos-answer:{"result":"saved"}'`)
		if got, err := writeScript.Run(ctx, app, struct{}{}); got != "saved" {
			t.Fatalf("got %q, %v", got, err)
		}
		fakeOsascript(t, `echo 'kairos-answer:{"refused":{"code":"conflict","message":"It changed."}}'`)
		_, err := writeScript.Run(ctx, app, struct{}{})
		if !fault.Is(err, fault.Conflict) || !osa.WriteStarted(ctx) {
			t.Errorf("got %v, and WriteStarted is %v", err, osa.WriteStarted(ctx))
		}
	})
	t.Run("after a timeout the app is left alone", func(t *testing.T) {
		app := osa.NewApp("Notes", "com.apple.Notes")
		ctx := fakeOsascript(t, throws("-1712", ""))
		_, _ = readScript.Run(ctx, app, struct{}{})
		_, err := writeScript.Run(ctx, app, struct{}{})
		if !fault.Is(err, fault.Timeout) || !strings.Contains(err.Error(), "still busy") || osa.WriteStarted(ctx) {
			t.Errorf("got %v, and WriteStarted is %v", err, osa.WriteStarted(ctx))
		}
	})
	t.Run("a write with too little time is not started", func(t *testing.T) {
		ctx, cancel := context.WithTimeout(fakeOsascript(t, `echo 'kairos-answer:{"result":"saved"}'`), 100*time.Millisecond)
		defer cancel()
		_, err := writeScript.Run(ctx, osa.NewApp("Notes", "com.apple.Notes"), struct{}{})
		if !fault.Is(err, fault.Timeout) || osa.WriteStarted(ctx) {
			t.Errorf("got %v, and WriteStarted is %v", err, osa.WriteStarted(ctx))
		}
	})
	t.Run("the app's own words stay out of the logs", func(t *testing.T) {
		_, err := readScript.Run(fakeOsascript(t, throws("-10000", "Secret title")), osa.NewApp("Notes", "com.apple.Notes"), struct{}{})
		reason := fault.From(err).Reason
		if strings.Contains(reason, "Secret") || !strings.Contains(reason, "-10000") {
			t.Errorf("the reason is %q", reason)
		}
	})
	t.Run("a missing prompt is told from a denial", func(t *testing.T) {
		for number, want := range map[string]bool{"-1744": true, "-1743": false} {
			_, err := readScript.Run(fakeOsascript(t, throws(number, "")), osa.NewApp("Notes", "com.apple.Notes"), struct{}{})
			if osa.NotAsked(err) != want {
				t.Errorf("NotAsked of %s is %v", number, !want)
			}
		}
	})
}

func TestAReadOutlastsAQuitThatKeepsTheAppFromOpening(t *testing.T) {
	// There is no open here, which is like one that fails.
	ctx := fakeOsascript(t, `read -r asked; case $asked in *after_quit*) echo 'kairos-answer:{"result":"read"}' ;; *) `+throws("-600", "")+` ;; esac`)
	if got, err := readScript.Run(ctx, osa.NewOpenableApp("Notes", "com.apple.Notes"), struct{}{}); got != "read" {
		t.Errorf("got %q, %v", got, err)
	}
}
