package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"kairos/shared/simtest"
	"kairos/shared/text/rawjson"
)

var (
	kills       = flag.Int("kills", 25, "how many agents a chaos run kills")
	seed        = flag.Uint64("seed", 1, "the seed of its choices; timing is the machine's")
	chaosDoubts = flag.Int("chaos-doubts", 1, "the seed of the simulator's doubts in a chaos run")
)

type args = simtest.Args

// chaos gives every write a token of its own, such as Tok12x, so that the apps can be
// searched for what became of it.
type chaos struct {
	*simtest.Mac
	serial, answered, continued atomic.Int64
	// remoteToken lets the connection phone in through the remote agent.
	remoteToken string
	// jumps holds how long the journal was whenever the clock jumped, and wrongBy where the clock stands.
	jumps       []int
	wrongBy     int
	switchedOff string
	switches    int
	// parent is the reminder that gets subtasks.
	parent string
	// cutShort names the changes that were unsettled when their app was switched off.
	cutShort []string
	// targets holds, by tool, the ids of items that no write has had yet.
	targets map[string]chan string
	// told holds, by activity id, what a client was told: done or failed.
	told sync.Map
}

func token(n int64) string { return fmt.Sprintf("Tok%dx", n) }

func startChaos(t *testing.T, flavour simtest.Flavour, kills int) *chaos {
	c := &chaos{targets: map[string]chan string{}}
	each := min(10+kills/4, 250)
	files := simtest.Files{"music/library.json": `[{"id":"A","name":"Tide","plays":1}]`}
	var events, reminders, playlists []string
	for i := range each {
		doomed := func() string { return "Doomed " + token(c.serial.Add(1)) }
		events = append(events, fmt.Sprintf("d%d|%s|20270309T090000", i, doomed()), fmt.Sprintf("k%d|Kept|20270310T090000", i))
		reminders = append(reminders, fmt.Sprintf("d%d|%s|20270309T090000", i, doomed()), fmt.Sprintf("k%d|Kept|20270310T090000", i))
		playlists = append(playlists, fmt.Sprintf(`{"name":"Kept %d","tracks":["A"]}`, i))
		files["contacts/a.vcf"] += simtest.Card("Kept", fmt.Sprint("Berg", i))
		files[fmt.Sprintf("notes/iCloud/Old/d%d.md", i)] = doomed()
		files[fmt.Sprintf("notes/iCloud/Old/k%d.md", i)] = fmt.Sprintf("Kept n%dn\nText", i)
		files[fmt.Sprintf("mail/Home/INBOX/%d.eml", i)] = simtest.Message(fmt.Sprint("m", i), "ada@example.com", doomed(), "1 Mar 2027 08:00 +0100", "Text")
	}
	files["calendars/iCloud/Home.ics"] = simtest.Events(events...)
	files["reminders/iCloud/Tasks.ics"] = simtest.Reminders(append(reminders, "parent|Parent|20270310T090000")...)
	files["world.json"] = `{"music":{"playlists":[` + strings.Join(playlists, ",") + `]}}`
	t.Logf("-seed %d -chaos-doubts %d", *seed, *chaosDoubts)
	c.Mac = simtest.Start(t, simtest.Setup{
		Files: files, Now: "2027-03-02T08:00:00+01:00", Flavour: flavour, Doubts: *chaosDoubts,
		Settings: "reminder_extras = true", Switches: map[string]string{"reminderkit": "present"},
		Flags: []string{"--write", "all", "--music-log", "on", "--index", "disk"},
	})
	c.openRemote()
	c.hurryRestarts()

	claude := c.Client("KAIROS_MAX_RESULT_CHARS=100000")
	c.parent = claude.Call("reminders_read", args{"search": "Parent"}).Text("reminders.0.id")
	for tool, source := range map[string][4]string{
		"calendar_delete": {"calendar_read", "search", "Doomed", "events"}, "calendar_update": {"calendar_read", "search", "Kept", "events"},
		"reminders_delete": {"reminders_read", "search", "Doomed", "reminders"}, "reminders_update": {"reminders_read", "search", "Kept", "reminders"},
		"notes_trash": {"notes_search", "query", "Doomed", "notes"}, "notes_append": {"notes_search", "query", "Kept", "notes"},
		"mail_trash": {"mail_search", "query", "Doomed", "messages"}, "contacts_update": {"contacts_search", "query", "Kept", "contacts"},
		renamePlaylist: {"music_playlists", "name", "", "playlists"},
	} {
		query := args{source[1]: source[2], "limit": each}
		if source[0] == "calendar_read" {
			query["until"] = "2027-04-01"
		}
		c.targets[tool] = make(chan string, each)
		for _, item := range claude.Call(source[0], query).Items(source[3]) {
			c.targets[tool] <- item.Text("id")
		}
	}
	return c
}

// renamePlaylist stands among the tools for that action of music_playlist.
const renamePlaylist = "rename a playlist"

var writes = []string{
	"calendar_create", "calendar_update", "calendar_delete", "reminders_create", "reminders_update", "reminders_delete",
	"notes_create", "notes_append", "notes_trash", "notes_manage", "mail_create_draft", "mail_trash",
	"contacts_create", "contacts_update", "music_playlist", renamePlaylist, "music_control",
}

func (c *chaos) write(random *rand.Rand) (string, args) {
	for {
		tool := writes[random.IntN(len(writes))]
		text := token(c.serial.Add(1))
		id := ""
		if pool := c.targets[tool]; pool != nil {
			select {
			case id = <-pool:
			default:
				continue
			}
		}
		// ids takes the way of a write to many reminders.
		if name := []string{"id", "ids"}[random.IntN(2)]; tool == "reminders_update" {
			return tool, args{name: id, "title": text}
		} else if tool == "reminders_delete" {
			return tool, args{name: id}
		}
		switch tool {
		case "calendar_create":
			return tool, args{"title": text, "start": time.Date(2028, 1, 1+int(c.serial.Load()), 0, 0, 0, 0, time.UTC).Format(time.DateOnly), "duration": "2 days", "key": text}
		case "reminders_create":
			return tool, args{"title": text, "key": text, "notes": "To be flagged", "flagged": true, "parent": []string{"", c.parent}[random.IntN(2)]}
		case "notes_create":
			return tool, args{"title": text, "key": text}
		case "calendar_update":
			return tool, args{"id": id, "title": text}
		case "contacts_create":
			return tool, args{"first_name": text, "add_email": fmt.Sprint(random.Uint32(), "@example.com"), "key": text}
		case "contacts_update":
			// One field only: a change of which Contacts keeps a part counts as made, with or without the token.
			return tool, args{"id": id, "last_name": text}
		case "music_playlist":
			return tool, args{"action": "create", "name": text, "tracks": "A", "key": text}
		case renamePlaylist:
			return "music_playlist", args{"action": "rename", "name": id, "new_name": text}
		case "music_control":
			return tool, args{"volume": random.IntN(101)}
		case "notes_manage":
			return tool, args{"action": "create_folder", "name": text, "key": text}
		case "notes_append":
			return tool, args{"id": id, "markdown": text, "key": text}
		case "mail_create_draft":
			return tool, args{"to": "ada@example.com", "subject": text, "body": "Text", "key": text}
		case "mail_trash":
			return tool, args{"ids": id}
		}
		return tool, args{"id": id}
	}
}

func TestChaosLeavesTheJournalAndTheMacInAgreement(t *testing.T) {
	t.Parallel()
	c := startChaos(t, simtest.RaceDetected(), *kills)
	c.run(*kills)
	for _, violation := range c.audit() {
		t.Error(violation)
	}
	if *kills >= 200 && (c.continued.Load() == 0 || c.switches == 0) {
		t.Error("no plan was continued, or no app was switched off")
	}
}

// Without the rule that an error after a write script leaves the outcome unknown, changes go missing from the journal.
func TestChaosNoticesAGuardThatIsTakenOut(t *testing.T) {
	if *kills < 1000 {
		t.Skip("part of `make chaos`: it builds a faulty Kairos")
	}
	t.Parallel()
	source := filepath.Join(simtest.Root(), "shared/worker/writer.go")
	dir := t.TempDir()
	code, err := os.ReadFile(source)
	overlay := rawjson.Of(map[string]map[string]string{"Replace": {source: dir + "/writer.go"}})
	for name, content := range map[string]string{"writer.go": strings.Replace(string(code), "osa.WriteStarted(writeCtx)", "false", 1), "overlay.json": string(overlay)} {
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	c := startChaos(t, simtest.Flavour{Name: "test-unguarded", Flags: []string{"-overlay", dir + "/overlay.json"}}, 80)
	c.run(80)
	if violations := c.audit(); len(violations) == 0 {
		t.Error("the audit finds nothing")
	} else {
		t.Logf("%d violations, such as: %s", len(violations), violations[0])
	}
}
