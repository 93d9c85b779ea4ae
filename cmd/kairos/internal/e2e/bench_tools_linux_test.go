package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"text/tabwriter"
	"time"

	"kairos/shared/policy/access"
	"kairos/shared/simtest"
	"kairos/shared/tool/catalog"
)

// What the app must do, at the simulator's prices. A read that memory can answer has none.
const (
	aScript   = 140 * time.Millisecond
	anEvent   = 15 * time.Millisecond
	aMove     = aScript + anEvent + 100*time.Millisecond
	aShortcut = 1140 * time.Millisecond
	// aDraft waits for Mail's window and its editor.
	aDraft = aScript + time.Second
)

// everyday is the time that any call may take, however little the app must do.
const everyday = 1500 * time.Millisecond

// pricedCall is one row of the table of all tools. A write is timed with its preview, and then its undo is.
type pricedCall struct {
	tool, variant string
	must          time.Duration
	arguments     func() args
	// target, if set, fails the benchmark. Its undo may take a quarter more.
	target time.Duration
}

// toolBench makes the items that its calls need. Its Mac does no background work, so that a cost is the call's own.
type toolBench struct {
	*simtest.Client
	mac    *simtest.Mac
	serial int
}

func (b *toolBench) name() string {
	b.serial++
	return fmt.Sprintf("Bench q%dq", b.serial)
}

func (b *toolBench) messages(count int) (ids []string) {
	for len(ids) < count {
		found := b.Call("mail_search", args{"mailbox": "iCloud/INBOX", "since": "2000-01-01", "offset": len(ids), "limit": min(50, count-len(ids))})
		if found.Int("messages.#") == 0 {
			break
		}
		ids = append(ids, strings.Split(found.Text("messages.*.id"), "|")...)
	}
	return ids
}

func (b *toolBench) calls() []pricedCall {
	fixed := func(arguments args) func() args { return func() args { return arguments } }
	event := func() string {
		return b.Call("calendar_create", args{"title": b.name(), "start": "tomorrow 09:00"}).Text("created.id")
	}
	reminder := func() string { return b.Call("reminders_create", args{"title": b.name()}).Text("created.id") }
	note := func() simtest.JSON {
		made := b.Call("notes_create", args{"title": b.name(), "markdown": "Tent and stove"})
		b.mac.Set("clock", "+1m") // Shortcuts finds a note only some time after it changed
		return made
	}
	message := func() string { return b.messages(1)[0] }
	file := func() string {
		b.mac.WriteFile(b.Call("kairos_help", nil).Text("attachment_folder")+"/bench.txt", "Text")
		return "bench.txt"
	}
	planOf := func(count int, tool string, arguments func(int) args) func() args {
		return func() args {
			var steps []args
			for i := range count {
				steps = append(steps, args{"tool": tool, "arguments": arguments(i)})
			}
			return args{"steps": steps}
		}
	}
	filing := func(count int) func() args {
		return func() args {
			name := b.name()
			b.Do("mail_manage", args{"action": "create_mailbox", "account": "iCloud", "name": name})
			ids := slices.Collect(slices.Chunk(b.messages(count), 50))
			return planOf(len(ids), "mail_move", func(i int) args { return args{"ids": ids[i], "mailbox": name} })()
		}
	}
	newReminder := func(int) args { return args{"title": b.name(), "due": "tomorrow"} }
	newEvent := func(i int) args { return args{"title": b.name(), "start": fmt.Sprintf("in %d days", 1+i)} }
	newNote := func(int) args { return args{"title": b.name(), "markdown": "## Needs\n- [ ] Flour"} }
	all := []pricedCall{
		{tool: "calendar_create", must: aScript, arguments: func() args { return newEvent(0) }},
		{tool: "calendar_update", must: aScript, arguments: func() args { return args{"id": event(), "start": "tomorrow 11:00"} }},
		{tool: "calendar_delete", must: aScript, arguments: func() args { return args{"id": event()} }},
		{tool: "calendar_manage", must: aScript, arguments: func() args { return args{"action": "create", "name": b.name()} }},
		{tool: "reminders_create", must: aScript, arguments: func() args { return newReminder(0) }},
		{tool: "reminders_update", must: aScript, arguments: func() args { return args{"id": reminder(), "due": "tomorrow"} }},
		{tool: "reminders_complete", must: aScript, arguments: func() args { return args{"id": reminder()} }},
		{tool: "reminders_delete", must: aScript, arguments: func() args { return args{"id": reminder()} }},
		{tool: "reminders_manage", must: aScript, arguments: func() args { return args{"action": "create", "name": b.name()} }},
		{tool: "contacts_create", must: aScript + 3*anEvent, arguments: func() args { return args{"first_name": b.name(), "add_phone": "+1 202 555 0143"} }},
		{tool: "contacts_update", must: aScript + 2*anEvent, arguments: func() args {
			return args{"id": b.Call("contacts_create", args{"first_name": b.name()}).Text("created.id"), "job_title": "Tester"}
		}},
		{tool: "notes_read", must: aScript + 3*anEvent, arguments: func() args { return args{"id": note().Text("id")} }},
		{tool: "notes_create", must: aShortcut, arguments: func() args { return newNote(0) }},
		{tool: "notes_append", must: aShortcut, arguments: func() args { return args{"id": note().Text("id"), "markdown": "Pegs"} }},
		{tool: "notes_edit", must: aScript + aShortcut, arguments: func() args { return args{"id": note().Text("id"), "old": "stove", "new": "pegs"} }},
		{tool: "notes_replace", must: aScript + aShortcut, arguments: func() args {
			made := note()
			return args{"id": made.Text("id"), "markdown": "Pegs", "expected_modified": made.Text("modified_exact")}
		}},
		{tool: "notes_manage", must: aScript + anEvent, arguments: func() args { return args{"action": "create_folder", "name": b.name()} }},
		{tool: "notes_move", must: aScript + anEvent, arguments: func() args {
			return args{"id": note().Text("id"), "folder": b.Do("notes_manage", args{"action": "create_folder", "name": b.name()}).Text("id")}
		}},
		{tool: "notes_trash", must: aScript + anEvent, arguments: func() args { return args{"id": note().Text("id")} }},
		{tool: "notes_add_attachment", must: aScript + 300*time.Millisecond, arguments: func() args { return args{"id": note().Text("id"), "file": file()} }},
		{tool: "notes_save_attachment", must: aScript + anEvent, arguments: func() args {
			id := note().Text("id")
			b.Do("notes_add_attachment", args{"id": id, "file": file()})
			return args{"id": id, "attachment": b.Call("notes_read", args{"id": id}).Text("attachments.0.id")}
		}},
		{tool: "mail_read", must: aScript + 4*anEvent, arguments: func() args { return args{"id": message()} }},
		{tool: "mail_mark", must: aMove, target: 1500 * time.Millisecond, arguments: func() args { return args{"ids": message(), "color": "purple"} }},
		{tool: "mail_archive", must: aMove, target: 2 * time.Second, arguments: func() args { return args{"ids": message()} }},
		{tool: "mail_trash", must: aMove, arguments: func() args { return args{"ids": message()} }},
		{tool: "mail_move", must: aMove, arguments: func() args { return args{"ids": message(), "mailbox": "iCloud/Archive"} }},
		{tool: "mail_manage", must: aScript + anEvent, arguments: func() args { return args{"action": "create_signature", "name": b.name(), "content": "Bo"} }},
		{tool: "mail_create_draft", must: aDraft, arguments: func() args { return args{"to": "bo@example.net", "subject": b.name(), "body": "Tomorrow?"} }},
		{tool: "mail_save_attachment", must: aScript + 4*anEvent, arguments: func() args {
			return args{"id": b.Do("mail_create_draft", args{"subject": b.name(), "body": "Here", "attachments": file()}).Text("draft.id"), "attachment": "1"}
		}},
		{tool: "music_playlists", arguments: fixed(args{})},
		{tool: "music_control", must: aScript + anEvent, arguments: fixed(args{"volume": 33})},
		{tool: "music_playlist", must: aScript + 2*anEvent, arguments: func() args {
			return args{"action": "create", "name": b.name(), "tracks": b.Call("music_top", args{"limit": 1}).Text("tracks.0.id")}
		}},
		{tool: "kairos_open", must: aScript, arguments: func() args { return args{"id": reminder()} }},
		{tool: "kairos_context", arguments: func() args { return args{"person": b.Call("mail_search", args{"limit": 1}).Text("messages.0.from")} }},
		{tool: "kairos_apply", variant: "50 reminders", must: aScript, target: 15 * time.Second, arguments: planOf(50, "reminders_create", newReminder)},
		{tool: "kairos_apply", variant: "17 reminders", must: aScript, target: 15 * time.Second * 17 / 50, arguments: planOf(17, "reminders_create", newReminder)},
		{tool: "kairos_apply", variant: "50 changes to reminders", must: aScript, target: 15 * time.Second, arguments: planOf(50, "reminders_update", func(int) args { return args{"id": reminder(), "due": "Friday"} })},
		{tool: "kairos_apply", variant: "50 events", must: aScript, target: 13 * time.Second, arguments: planOf(50, "calendar_create", newEvent)},
		{tool: "kairos_apply", variant: "17 events", must: aScript, target: 13 * time.Second * 17 / 50, arguments: planOf(17, "calendar_create", newEvent)},
		{tool: "kairos_apply", variant: "50 changes to events", must: aScript, target: 13 * time.Second, arguments: planOf(50, "calendar_update", func(int) args { return args{"id": event(), "location": "Hall"} })},
		{tool: "kairos_apply", variant: "20 notes", must: 20 * aShortcut, target: 45 * time.Second, arguments: planOf(20, "notes_create", newNote)},
		{tool: "kairos_apply", variant: "7 notes", must: 7 * aShortcut, target: 45 * time.Second * 7 / 20, arguments: planOf(7, "notes_create", newNote)},
		{tool: "kairos_apply", variant: "filing 140 messages", must: 14 * time.Second, target: 45 * time.Second, arguments: filing(140)},
		{tool: "kairos_apply", variant: "filing 60 messages", must: 6 * time.Second, target: 2*time.Second + 43*time.Second*60/140, arguments: filing(60)},
	}
	// The other tools take their examples. kairos_undo is timed with each write.
	for _, def := range catalog.Tools() {
		isListed := slices.ContainsFunc(all, func(call pricedCall) bool { return call.tool == def.Name })
		if !isListed && !def.SelfTest && def.Name != "kairos_undo" {
			var example args
			_ = json.Unmarshal([]byte(def.Example), &example) // a wrong example fails its call
			all = slices.Insert(all, 0, pricedCall{tool: def.Name, arguments: fixed(example)})
		}
	}
	return all
}

// price is what one call cost.
type price struct {
	what         string
	must, target time.Duration
	simtest.Stats
	cpu   time.Duration
	bytes int
}

func (p price) took() time.Duration { return time.Duration(p.SimulatedMS) * time.Millisecond }

// gap is over 1 for a call that takes more than it may.
func (p price) gap() float64 {
	return float64(p.took()) / float64(cmp.Or(p.target, max(3*p.must, everyday)))
}

// cpu is what the agents have used. The scheduler counts nanoseconds for each thread.
func (b *toolBench) cpu(pids []int) time.Duration {
	return time.Duration(sum(pids, "task/*/schedstat", `^(\d+)`))
}

// measure makes a call through to its end, with its preview and every continue.
func (b *toolBench) measure(pids []int, p price, tool string, arguments args) (price, simtest.JSON) {
	var answer simtest.JSON
	cpuBefore := b.cpu(pids)
	p.Stats = b.mac.Cost(func() {
		for next, name := arguments, tool; next != nil; {
			answer = b.Try(name, next)
			p.bytes += len(answer.Raw)
			switch {
			case answer.Has("confirmation"):
				next, name = simtest.Confirmed(arguments, answer), tool
			case answer.Has("continue"):
				next, name = args{"continue": answer.Text("continue")}, "kairos_apply"
			default:
				next = nil
			}
		}
	})
	p.cpu = b.cpu(pids) - cpuBefore
	return p, answer
}

func (b *toolBench) measureAll(world string, only func(string) bool) (prices []price) {
	pids := agentPIDs(b.mac, access.Apps...)
	for _, call := range b.calls() {
		what := strings.TrimSuffix(call.tool+", "+call.variant, ", ")
		if !only(what) {
			continue
		}
		def, _ := catalog.Find(call.tool)
		arguments := call.arguments()
		for try := 0; !def.Writes() && try < 5 && (strings.Contains(string(b.Try(call.tool, arguments).Raw), `"incomplete"`) || try == 0); try++ {
			// A read is timed once what it needs is loaded. The cold ones are in the other table.
		}
		made, answer := b.measure(pids, price{what: world + ": " + what, must: call.must, target: call.target}, call.tool, arguments)
		if answer.Has("error") || answer.Has("failures") {
			b.Errorf("%s: %.400s", made.what, answer)
		}
		prices = append(prices, made)
		if !def.Writes() || call.tool == "notes_add_attachment" { // Notes lets no script take an attachment away
			continue
		}
		b.mac.Set("clock", "+61s") // Mail's minute
		undone, answer := b.measure(pids, price{what: made.what + ", undone", must: call.must, target: call.target * 5 / 4}, "kairos_undo", args{"id": answer.Text("activity_id")})
		if answer.Has("error") || answer.Has("failures") {
			b.Errorf("%s: %.400s", undone.what, answer)
		}
		prices = append(prices, undone)
	}
	return prices
}

// BenchmarkTools is the part of `make bench` that times every tool. KAIROS_BENCH_TOOLS, if set, holds words of which a row must have one.
func BenchmarkTools(b *testing.B) {
	words := strings.Fields(os.Getenv("KAIROS_BENCH_TOOLS"))
	only := func(what string) bool {
		return len(words) == 0 || slices.ContainsFunc(words, func(word string) bool { return strings.Contains(what, word) })
	}
	var prices []price
	for _, world := range []string{"demo, fair", "demo, harsh", "large, fair", "large, harsh"} {
		size, kind, _ := strings.Cut(world, ", ")
		b.Run(size+"-"+kind, func(b *testing.B) {
			mac := simtest.Start(b, simtest.Setup{Generate: size, NoBackground: true, SlowClock: true, Switches: map[string]string{"prices": kind}})
			measured := (&toolBench{Client: mac.Client("KAIROS_MAX_RESULT_CHARS=100000"), mac: mac}).measureAll(world, only)
			for _, p := range measured {
				if kind == "fair" && p.target > 0 && p.gap() > 1 {
					b.Errorf("%s takes %s, more than %s", p.what, p.took(), p.target)
				}
			}
			prices = append(prices, measured...)
		})
	}
	slices.SortStableFunc(prices, func(a, b price) int { return cmp.Compare(b.gap(), a.gap()) })
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(out, "CALL\tOF ITS LIMIT\tSIMULATED\tTHE APP MUST\tSCRIPTS\tEVENTS\tCPU\tBYTES")
	for _, p := range prices {
		fmt.Fprintf(out, "%s\t%.2f\t%.2f s\t%.2f s\t%d\t%d\t%d ms\t%d\n", p.what, p.gap(), p.took().Seconds(), p.must.Seconds(), p.Processes, p.AppleEvents, p.cpu.Milliseconds(), p.bytes)
	}
	_ = out.Flush()
}

// BenchmarkToolsThroughEachDoor times a read and a write as a person or a program waits for them, beside the scripts' simulated time.
func BenchmarkToolsThroughEachDoor(b *testing.B) {
	mac := simtest.Start(b, simtest.Setup{Generate: "demo", NoBackground: true, SlowClock: true})
	mac.Kairos("connection", "add", "phone")
	mac.Kairos("connection", "grant", "phone", "reminders", "all", "read,create")
	mac.Kairos("connection", "grant", "phone", "calendar", "all", "read")
	local, remote := mac.Client(), mac.Remote("phone")
	mac.Kairos("remote", "allow-writes", "phone")
	create := args{"title": "Bench"}
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(out, "THROUGH\tREAL TIME, WITHOUT THE SIMULATED\tSIMULATED")
	for _, door := range []struct {
		name string
		work func()
	}{
		{"kairos mcp: kairos_day", func() { local.Call("kairos_day", nil) }},
		{"the remote socket: kairos_day", func() { remote.Call("kairos_day", nil) }},
		{"kairos call: kairos_day", func() { mac.Kairos("call", "kairos_day") }},
		{"kairos mcp: reminders_create", func() { local.Call("reminders_create", create) }},
		{"the remote socket: reminders_create", func() { remote.Call("reminders_create", create) }},
		{"kairos call: reminders_create", func() { mac.Kairos("call", "reminders_create", `{"title":"Bench"}`) }},
		{"kairos undo", func() { mac.Kairos("undo", "--yes") }},
		{"kairos activity", func() { mac.Kairos("activity") }},
		{"kairos status", func() { mac.Kairos("status") }},
		{"kairos health", func() { mac.Try("health") }},
	} {
		const runs = 5
		door.work()
		var took float64
		cost := mac.Cost(func() { took = median(runs, door.work) })
		fmt.Fprintf(out, "%s\t%.0f ms\t%d ms\n", door.name, took, cost.SimulatedMS/runs)
	}
	_ = out.Flush()
}
