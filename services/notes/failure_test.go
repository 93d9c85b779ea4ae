package notes_test

import (
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"kairos/shared/fault"
	"kairos/shared/simtest"
)

func startPacking(t *testing.T) (mac bench, claude *simtest.Client, id string, tick args) {
	mac, claude = start(t, simtest.Setup{Flags: []string{"--write", "all", "--confirm", "off"}, Files: world("", "Work/packing", packing)})
	id = mac.id("Packing")
	return mac, claude, id, args{"id": id, "old": "[ ] Tent", "new": "[x] Tent"}
}

func TestAHangingAppendIsNeverMadeTwice(t *testing.T) {
	mac, claude, id, _ := startPacking(t)
	stove := args{"id": id, "markdown": "Stove", "key": "1"}
	lamp := args{"id": id, "markdown": "Lamp", "key": "2"}
	mac.Set("shortcuts.fault", "hang-after")
	claude.Call("notes_append", stove).Want("changed", true)
	claude.Call("notes_append", stove).Want("repeated", true)

	mac.Set("shortcuts.fault", "land-late")
	late := claude.Fail(fault.OutcomeUnknown, "notes_append", lamp).Mentions("message", "not written")
	claude.Fail(fault.OutcomeUnknown, "notes_append", lamp)
	mac.awaitStatus(late, "done")
	claude.Call("notes_append", lamp).Want("repeated", true)
	mac.read(id).Want("markdown", packing+"\nStove\nLamp")
}

func TestAFailedRewriteRestoresTheNote(t *testing.T) {
	mac, claude, id, tick := startPacking(t)
	for _, strike := range [][2]string{{"shortcuts.fault", "die-before"}, {"shortcuts.fault", "ignore"}, {"fault.notes", "die-after"}, {"fault.notes", "die-before"}, {"fault.notes", "ignore"}} {
		mac.Set(strike[0], strike[1])
		claude.Fail(fault.NotApplied, "notes_edit", tick)
		mac.read(id).Want("markdown", packing)
	}
	mac.Set("shortcuts.fault", "broken")
	unknown := claude.Fail(fault.OutcomeUnknown, "notes_edit", tick)
	_, backup, _ := strings.Cut(unknown.Text("message"), " is in ")
	if mac.ReadFile(strings.TrimSuffix(backup, ".")) != packing+"\n" {
		t.Error("the backup is not the note as it was")
	}
	mac.note("Packing").Mentions("text", "☑ Passport", "☐ Tent")
	claude.Call("kairos_activity", nil).Mentions("changes.0.reason", backup)

	// Once Shortcuts works again, the checklist comes back too.
	mac.Set("shortcuts.fault", "none")
	mac.Set("clock", "+2m")
	mac.awaitRepair("✓\tPassport")
	mac.awaitStatus(unknown, "failed")
	mac.read(id).Want("markdown", packing)
}

func TestAWorkerThatDiesHalfwayRestoresTheNote(t *testing.T) {
	mac, claude, id, tick := startPacking(t)
	mac.Set("shortcuts.fault", "hold")
	ended := make(chan simtest.JSON)
	go func() { ended <- claude.Try("notes_edit", tick) }()
	mac.Eventually("the note is empty and the shortcut holds", func() bool { return mac.Dump().Text("shortcut_held") == "true" })
	mac.note("Packing").Want("text", "")
	mac.Signal("notes", syscall.SIGKILL)
	unknown := (<-ended).Get("error").Want("code", fault.OutcomeUnknown).Mentions("message", mac.Home.Data("backups", "notes"))
	mac.Eventually("the note is repaired", func() bool { return strings.Contains(mac.note("Packing").Text("text"), "Passport") })
	mac.awaitStatus(unknown, "failed")
	mac.read(id).Want("markdown", packing)
}

// awaitRepair lets a late write land, and waits until the note's text has the part once. The clock
// stands meanwhile, since a repair waits only seconds for Notes' search before it makes do with a script.
func (b bench) awaitRepair(part string) {
	b.Helper()
	b.Set("clock", "+3m")
	b.Eventually("the note is repaired", func() bool { return strings.Count(b.Dump().Text("notes.notes.*.text"), part) == 1 })
}

func TestAnEmptyingThatLandsLateIsRepaired(t *testing.T) {
	mac, claude, id, tick := startPacking(t)
	mac.Set("fault.notes", "land-late")
	late := claude.Fail(fault.OutcomeUnknown, "notes_edit", tick)
	mac.awaitRepair("Passport")
	mac.awaitStatus(late, "failed")
	mac.read(id).Want("markdown", packing)
}

func TestTextThatLandsOnARestoredNoteIsTakenOutAgain(t *testing.T) {
	mac, claude, id, tick := startPacking(t)
	undo := args{"id": claude.Call("notes_append", args{"id": id, "markdown": "Stove"}).Text("activity_id")}
	for tool, call := range map[string]args{"notes_edit": tick, "kairos_undo": undo} {
		mac.Set("shortcuts.fault", "land-late")
		late := claude.Fail(fault.OutcomeUnknown, tool, call)
		mac.awaitRepair("Passport")
		mac.awaitStatus(late, "failed")
		mac.read(id).Want("markdown", packing+"\nStove")
	}
	claude.Call("kairos_undo", undo)
	mac.read(id).Want("markdown", packing)
}

func TestARepairThatLandsLateIsRepairedToo(t *testing.T) {
	mac, claude, id, tick := startPacking(t)
	mac.Set("fault.notes", "land-late")
	mac.Set("shortcuts.fault", "land-late")
	late := claude.Fail(fault.OutcomeUnknown, "notes_edit", tick)
	mac.awaitRepair("☑ Passport")
	mac.awaitRepair("Passport")
	mac.awaitStatus(late, "failed")
	mac.read(id).Want("markdown", packing)
}

func TestInterruptedWritesAreSettled(t *testing.T) {
	mac, claude, id, _ := startPacking(t)
	mac.Set("fault.notes", "ignore")
	claude.Fail(fault.NotApplied, "notes_trash", args{"id": id})
	// From Work, the first write is the move to the default folder.
	for _, strike := range []string{"die-after", "land-late"} {
		mac.Set("fault.notes", strike)
		mac.awaitStatus(claude.Fail(fault.OutcomeUnknown, "notes_trash", args{"id": id}), "failed")
		mac.note("Packing").Want("folder", "iCloud/Work")
	}
	claude.Call("notes_move", args{"id": id, "folder": "Notes"})
	mac.Set("fault.notes", "die-after")
	mac.awaitStatus(claude.Fail(fault.OutcomeUnknown, "notes_trash", args{"id": id}), "done")

	create := args{"title": "Camp", "markdown": "- [ ] Tent", "folder": "Work", "key": "k"}
	mac.Set("shortcuts.fault", "land-late")
	mac.awaitStatus(claude.Fail(fault.OutcomeUnknown, "notes_create", create), "done")
	claude.Call("notes_create", create).Want("repeated", true, "folder", "iCloud/Work")
	mac.Dump().Want("notes.notes.*.title", "Packing|Camp", "notes.notes.*.folder", "iCloud/Recently Deleted|iCloud/Work")
}

func TestEveryFaultLeavesTheJournalRight(t *testing.T) {
	mac, claude, id, tick := startPacking(t)
	mac.WriteFile(mac.Home.Join("Kairos Files", "claude", "plan.pdf"), "the plan")
	for _, strike := range []struct {
		key, fault, tool string
		call             args
		status           string
	}{
		{"shortcuts.fault", "hang-before", "notes_edit", tick, "failed"},
		{"fault.notes", "hang-after", "notes_edit", tick, "failed"},
		{"fault.notes", "quit", "notes_append", args{"id": id, "markdown": "Stove"}, "failed"},
		{"fault.notes", "hang-after", "notes_add_attachment", args{"id": id, "file": "plan.pdf"}, "done"},
	} {
		mac.Set(strike.key, strike.fault)
		mac.awaitStatus(claude.Fail(fault.OutcomeUnknown, strike.tool, strike.call), strike.status)
		mac.read(id).Want("markdown", packing)
	}
	mac.note("Packing").Want("attachments", "plan.pdf")
}

func TestKairosIsNotRemovedDuringARebuild(t *testing.T) {
	mac, claude, _, tick := startPacking(t)
	mac.Set("shortcuts.fault", "hold")
	ended := make(chan simtest.JSON)
	go func() { ended <- claude.Try("notes_edit", tick) }()
	mac.Eventually("the note is empty and the shortcut holds", func() bool { return mac.Dump().Text("shortcut_held") == "true" })
	backups := mac.Home.Data("backups", "notes")
	t.Run("a purge is refused, and names the backup", func(t *testing.T) {
		if output, status := mac.Try("uninstall", "--purge", "--yes"); status != fault.Conflict.ExitStatus() || !strings.Contains(output, backups) {
			t.Errorf("got %d: %s", status, output)
		}
	})
	mac.Stop("notes")
	<-ended
	t.Run("so are uninstalling and switching Notes off, once the rebuild is interrupted", func(t *testing.T) {
		settings := mac.ReadFile(mac.Home.Settings())
		for _, command := range [][]string{{"uninstall"}, {"install", "--apps", "calendar"}} {
			if output, status := mac.Try(command...); status != fault.Conflict.ExitStatus() || !strings.Contains(output, backups) {
				t.Errorf("%s gave %d: %s", command, status, output)
			}
		}
		if mac.ReadFile(mac.Home.Settings()) != settings || mac.PID("front") == 0 {
			t.Error("the settings were changed, or the agents were stopped")
		}
	})
	t.Run("a forced purge keeps the backup", func(t *testing.T) {
		output := mac.Kairos("uninstall", "--purge", "--yes", "--force")
		kept, _ := filepath.Glob(filepath.Join(backups, "*.md"))
		if len(kept) != 1 || !strings.Contains(output, kept[0]) || !strings.Contains(mac.ReadFile(kept[0]), "Passport") {
			t.Errorf("kept %v: %s", kept, output)
		}
	})
}

func TestANoteIsFoundThoughTheClockWasSetBackAsItWasCreated(t *testing.T) {
	mac, claude, _, _ := startPacking(t)
	mac.Set("shortcuts.fault", "land-late")
	late := claude.Fail(fault.OutcomeUnknown, "notes_create", args{"title": "Route", "markdown": "- [ ] North"})
	mac.Set("clock", "-100d")
	mac.awaitStatus(late, "done")
}
