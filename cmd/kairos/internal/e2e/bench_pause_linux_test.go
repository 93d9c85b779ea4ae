package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"kairos/shared/policy/access"
	"kairos/shared/simtest"
)

// largeMac is the large world with a connected client, and the changes that a pause brings.
type largeMac struct {
	*simtest.Mac
	claude *simtest.Client
	// rounds counts the times that mail came and notes were edited.
	rounds int
	// arrivals counts the mails of the measured hours.
	arrivals int
}

// question is something that a person asks, with the ways in which a scripting server answers it.
type question struct {
	what   string
	target time.Duration
	peers  []string
	// mayOpenContacts frees it from the target once the cards are old.
	mayOpenContacts bool
	// prepare finds what the question needs, before the pause. It may be nil.
	prepare func()
	ask     func()
}

// whole makes a call whose answer must lack nothing.
func (m *largeMac) whole(tool string, arguments simtest.Args, want ...any) simtest.JSON {
	m.Helper()
	answer := m.claude.Call(tool, arguments).Want(want...)
	// The marks of a large inbox take ten seconds to read, so a question by them names their age.
	onlyOldMarks := strings.Count(answer.String(), `"what":`) == strings.Count(answer.String(), "the latest flags and read marks")
	if _, gaps, found := strings.Cut(answer.String(), `"incomplete"`); found && !onlyOldMarks {
		m.Errorf("%s is not whole: %.500s", tool, gaps)
	}
	return answer
}

func (m *largeMac) deliver(name, subject, headers string) {
	m.Add(simtest.Files{"mail/iCloud/INBOX/" + name + ".eml": fmt.Sprintf(
		"From: bo@example.net\nTo: me@example.com\nSubject: %s\nMessage-ID: <%s@example.net>\n%s\nThe door code is in %[2]s.\n", subject, name, headers)})
}

// pause lets time pass awake. Five minutes before its end three mails come, one is filed and two notes are edited.
func (m *largeMac) pause(span time.Duration) {
	m.Set("running.contacts", "false")
	m.Wait((span - 5*time.Minute).String())
	m.rounds++
	for i := range 3 {
		m.deliver(fmt.Sprintf("new%d-%d", m.rounds, i), "Keys", "")
	}
	m.Script(`const mail = Application("Mail"), boxes = mail.accounts[0].mailboxes;
		mail.move(boxes.byName("INBOX").messages[601], {to: boxes.byName("Archive")})`)
	edited := fmt.Sprintf("\nZeppelin%dx", m.rounds)
	m.Add(simtest.Files{"notes/iCloud/Notes/00000.md": "First plain note" + edited, "notes/iCloud/Notes/00040.md": "Second plain note" + edited})
	m.Wait("5m")
}

// waitedFor is the real time of work, with scripts that take as long as their prices say.
func (m *largeMac) waitedFor(work func()) float64 {
	m.Set("sleep", "true")
	defer m.Set("sleep", "false")
	began := time.Now()
	work()
	return time.Since(began).Seconds()
}

// peersTake is the simulated time of these ways of testdata/peers.js, each a name and its words.
func (m *largeMac) peersTake(ways []string) string {
	if ways == nil {
		return "no way"
	}
	m.Set("running.contacts", "false")
	cost := m.Cost(func() {
		for _, way := range ways {
			name, words, _ := strings.Cut(way, " ")
			source := m.ReadFile(filepath.Join("testdata", "peers.js"))
			script := m.Command("osascript", "-l", "JavaScript", "-e", source, name, words)
			script.Env = append(script.Env, "SIM_TIME_LIMIT_MS=3600000")
			if out, err := script.CombinedOutput(); err != nil || string(out) == "0\n" {
				m.Errorf("the peers' way %q finds %s: %v", way, out, err)
			}
		}
	})
	return fmt.Sprintf("%.1f s", float64(cost.SimulatedMS)/1000)
}

func fiveYears(field, words string) simtest.Args {
	return simtest.Args{field: words, "since": "2000-01-01"}
}

func (m *largeMac) questions() []question {
	type args = simtest.Args
	var since, thread, note, item string
	round := func() string { return fmt.Sprintf("zeppelin%dx", m.rounds) }
	return []question{
		{what: "kairos_day", target: 2 * time.Second, peers: []string{"unread", "birthdays", "newNotes", "played"},
			ask: func() { m.whole("kairos_day", nil) }},
		{what: "kairos_search", target: 2 * time.Second, peers: []string{"subject lease", "notes zeppelin", "contact ines"},
			ask: func() { m.whole("kairos_search", args{"query": round()}, "results.#", 2) }},
		{what: "kairos_context", target: 2 * time.Second, mayOpenContacts: true, peers: []string{"contact ines carvalho", "sender ines", "notes ines carvalho"},
			ask: func() {
				m.whole("kairos_context", args{"person": "Ines Carvalho"}, "people.0.mail.0.from", "Ines Carvalho <ines@example.com>")
			}},
		{what: "kairos_changes", target: 2 * time.Second, peers: []string{"newMail", "newNotes"},
			prepare: func() { since = m.claude.Call("kairos_changes", args{"since": "today"}).Text("next") },
			ask:     func() { m.whole("kairos_changes", args{"since": since}, "total", 5) }},
		{what: "50 unread", target: 2 * time.Second, peers: []string{"unread"},
			ask: func() {
				// They may come in two parts.
				if total := m.whole("mail_search", args{"unread_only": true, "limit": 50}).Int("total"); total < 50 {
					m.Errorf("only %d are unread", total)
				}
			}},
		{what: "who waits for my answer", target: 2 * time.Second,
			ask: func() { m.whole("mail_search", args{"waiting": "me"}, "messages.#", 20) }},
		{what: "a recent thread of five", target: 2 * time.Second, peers: []string{"thread gate"},
			prepare: func() { thread = m.whole("mail_search", args{"subject": "gate"}).Text("messages.0.id") },
			ask:     func() { m.whole("mail_read", args{"id": thread, "thread": true}, "messages.#", 5) }},
		{what: "a notes search", target: 2 * time.Second, peers: []string{"notes zeppelin"},
			ask: func() { m.whole("notes_search", args{"query": round()}, "total", 2) }},
		{what: "mail by sender over five years", target: time.Second, peers: []string{"sender ines"},
			ask: func() { m.whole("mail_search", fiveYears("from", "ines"), "total", 20) }},
		{what: "the same, with a mail that just came", target: 2 * time.Second, peers: []string{"sender ines"},
			ask: func() {
				m.deliver(fmt.Sprint("late", m.rounds), fmt.Sprint("Late", m.rounds), "")
				m.whole("mail_search", fiveYears("from", "bo@example.net"), "messages.0.subject", fmt.Sprint("Late", m.rounds))
			}},
		{what: "mail by subject over five years", target: time.Second, peers: []string{"subject lease update"},
			ask: func() { m.whole("mail_search", fiveYears("subject", "lease update"), "messages.#", 20) }},
		{what: "a contact, for which Contacts is opened", target: 5 * time.Second, peers: []string{"contact ines carvalho"},
			ask: func() { m.whole("contacts_search", args{"query": "Ines Carvalho"}, "contacts.0.name", "Ines Carvalho") }},
		{what: "reading a plain note", target: time.Second / 2, peers: []string{"note"},
			prepare: func() { note = m.whole("notes_search", args{"query": `"first plain note"`}).Text("notes.0.id") },
			ask:     func() { m.whole("notes_read", args{"id": note}).Mentions("markdown", "Zeppelin") }},
		{what: "ticking an item, with its preview", target: 15 * time.Second,
			prepare: func() {
				note = m.whole("notes_search", args{"query": "04711"}).Text("notes.0.id")
				_, rest, _ := strings.Cut(m.whole("notes_read", args{"id": note}).Text("markdown"), "- [ ] ")
				item, _, _ = strings.Cut(rest, "\n")
			},
			ask: func() {
				m.claude.Do("notes_edit", args{"id": note, "old": "- [ ] " + item, "new": "- [x] " + item}).Want("changed", true)
			}},
	}
}

func (m *largeMac) wantWithin(what string, target time.Duration, seconds float64) {
	m.Helper()
	if seconds > target.Seconds() {
		m.Errorf("%s takes %.2f s, more than %s", what, seconds, target)
	}
}

// measure asks the question first after each of the two pauses.
func (m *largeMac) measure(t *table, q question) {
	var seconds []float64
	for _, span := range []time.Duration{15 * time.Minute, 2 * time.Hour} {
		if q.prepare != nil {
			q.prepare()
		}
		m.pause(span)
		seconds = append(seconds, m.waitedFor(q.ask))
	}
	m.wantWithin(q.what+" after 15 min", q.target, seconds[0])
	if !q.mayOpenContacts {
		m.wantWithin(q.what+" after 2 h", q.target, seconds[1])
	}
	t.add(q.what, q.target.String(), "%.2f s after 15 min, %.2f s after 2 h; peers' way %s", seconds[0], seconds[1], m.peersTake(q.peers))
}

// afterAPause asks with the default settings, and then with the text of all mail on disk.
func afterAPause(b *testing.B, t *table) {
	mac := simtest.Start(b, simtest.Setup{Generate: "large"})
	m := &largeMac{Mac: mac, claude: mac.Client()}
	m.claude.Call("kairos_day", nil)
	for i := range 5 {
		m.deliver(fmt.Sprint("gate", i), "Re: Gate", "References: <gate0@example.net>\n")
	}
	where := m.indexTexts("in memory")
	for _, q := range m.questions() {
		m.measure(t, q)
	}
	m.measureTexts(t, where, m.claude.Call)
	m.measureAnHour(t, where)

	m.Kairos("install", "--yes", "--index", "disk")
	m.claude.Call("kairos_day", nil)
	where = m.indexTexts("on disk")
	m.measureTexts(t, where, func(tool string, arguments simtest.Args) simtest.JSON { return m.whole(tool, arguments) })
	m.measureAnHour(t, where)

	m.Kairos("restart", "mail")
	m.Set("clock", "+6m")
	restarted := m.waitedFor(func() { m.whole("mail_search", fiveYears("from", "ines"), "total", 20) })
	m.wantWithin("a sender after a restart", 8*time.Second, restarted)
	t.add(where+"a sender, after a restart", "8s", "%.2f s", restarted)
	m.measureAnHourOfFiling(t, where)
}

// indexTexts fills the index of mail's texts, and lets the background load all else. It gives a label for figures.
func (m *largeMac) indexTexts(where string) string {
	m.Set("pace", "slow")
	indexed := simtest.Parse(m, m.Kairos("index", "--json")).Int("indexed")
	m.Set("pace", "real")
	// That can take a day, after which a call opens Contacts. The pauses to be measured are shorter.
	m.claude.Call("contacts_search", simtest.Args{"query": "Ines Carvalho"})
	m.Wait("2h")
	return fmt.Sprintf("%d texts %s: ", indexed, where)
}

// measureTexts asks what depends on the index of texts, each first after 15 minutes.
func (m *largeMac) measureTexts(t *table, where string, call func(string, simtest.Args) simtest.JSON) {
	type args = simtest.Args
	for _, q := range []struct {
		what, tool string
		given      args
		target     time.Duration
	}{
		{"kairos_search", "kairos_search", args{"query": "reference for the regatta"}, 2 * time.Second},
		{"kairos_search with only near matches", "kairos_search", args{"query": "Where is the insuranse refrence for my holiday?"}, 2 * time.Second},
		{"mail by sender over five years", "mail_search", fiveYears("from", "ines"), time.Second},
		{"mail by words in its text", "mail_search", args{"body": "reference pottery"}, 2 * time.Second},
		{"mail by attachment", "mail_search", args{"attachment": "itinerary"}, 2 * time.Second},
		{"a year's bulk mail by sender", "mail_search", args{"group_by": "sender", "bulk": true, "since": "365 days ago"}, 2 * time.Second},
	} {
		m.pause(15 * time.Minute)
		seconds := m.waitedFor(func() { call(q.tool, q.given) })
		m.wantWithin(where+q.what, q.target, seconds)
		t.add(where+q.what, q.target.String(), "%.2f s", seconds)
	}
}

// cold asks workers that were just started, and that do no background work.
func cold(b *testing.B, t *table) {
	type args = simtest.Args
	mac := simtest.Start(b, simtest.Setup{NoBackground: true, Generate: "large", Apps: "mail,notes,contacts"})
	m := &largeMac{Mac: mac, claude: mac.Client()}
	for _, q := range []question{
		{what: "mail by a sender's address", peers: []string{"senderInInbox ines"},
			ask: func() { m.whole("mail_search", args{"from": "ines@example.com"}, "total", 20) }},
		{what: "mail by a sender's name, with her card", peers: []string{"contact ines carvalho", "senderInInbox ines"},
			ask: func() { m.whole("mail_search", args{"from": "Ines Carvalho"}, "total", 20, "people.#", 1) }},
		{what: "a notes search", peers: []string{"notes 04711"},
			ask: func() { m.whole("notes_search", args{"query": "04711"}, "total", 1) }},
		{what: "a contact", peers: []string{"contact ines carvalho"},
			ask: func() {
				m.claude.Call("contacts_search", args{"query": "Ines Carvalho"}).Want("contacts.0.name", "Ines Carvalho")
			}},
	} {
		m.Kairos("restart")
		m.Set("running.contacts", "false")
		seconds := m.waitedFor(q.ask)
		m.Wait("1m")
		t.add("cold: "+q.what, "", "%.2f s; peers' way %s", seconds, m.peersTake(q.peers))
	}
}

// measureAnHour gives the busiest of four hours, since some reads come only every two.
func (m *largeMac) measureAnHour(t *table, where string) {
	m.Set("pace", "slow") // or the time that this machine takes would lengthen the hour
	defer m.Set("pace", "real")
	m.Wait("10m")
	busiest := map[string]int{}
	for range 4 {
		cost := m.Cost(func() {
			for range 20 {
				m.arrivals++
				m.deliver(fmt.Sprint("hour", m.arrivals), "Keys", "")
				m.Wait("3m")
			}
		})
		for app, busy := range cost.BusyMS {
			busiest[app] = max(busiest[app], busy)
		}
	}
	var busy []string
	for _, app := range access.Apps {
		busy = append(busy, fmt.Sprintf("%s %d s", app, busiest[app]/1000))
	}
	t.add(where+"busy in an hour with 20 arrivals", "Mail 90 s, others 60 s", "%s", strings.Join(busy, ", "))
	if busiest["mail"] > 90_000 {
		m.Errorf("an hour keeps Mail busy for %d ms", busiest["mail"])
	}
	var peaks []string
	for _, app := range access.Apps {
		peaks = append(peaks, fmt.Sprintf("%s %d", app, m.Memory(app, "VmHWM")>>20))
	}
	t.add(where+"peak MB of each worker", "200", "%s", strings.Join(peaks, ", "))
}

// measureAnHourOfFiling has the user read each arrival, and file an earlier one after every second.
func (m *largeMac) measureAnHourOfFiling(t *table, where string) {
	const inbox = `const mail = Application("Mail"), boxes = mail.accounts[0].mailboxes, {messages} = boxes.byName("INBOX");`
	m.Set("pace", "slow")
	defer m.Set("pace", "real")
	m.Wait("30m")
	busiest := 0
	for range 4 {
		usersOwn := 0
		cost := m.Cost(func() {
			for i := range 20 {
				m.arrivals++
				m.deliver(fmt.Sprint("hour", m.arrivals), "Keys", "")
				m.Wait("90s")
				usersOwn += m.Cost(func() {
					m.Script(inbox + `messages[0].readStatus = true`)
					if i%2 == 1 {
						m.Script(inbox + `mail.move(messages[1], {to: boxes.byName("Archive")})`)
					}
				}).BusyMS["mail"]
				m.Wait("90s")
			}
		})
		busiest = max(busiest, cost.BusyMS["mail"]-usersOwn)
	}
	t.add(where+"busy in an hour in which mail is read and filed", "", "mail %d s", busiest/1000)
}
