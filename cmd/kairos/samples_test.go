package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kairos/shared/simtest"
)

type calendarSample struct {
	File, Zone, Since, Until string
	Events                   []struct{ Start, Title string }
}

type mailSample struct {
	File, Subject             string
	Keeps, Drops, Attachments []string
	BodyContains              []string `json:"body_contains"`
	FromName                  string   `json:"from_name"`
	FromAddress               string   `json:"from_address"`
}

func readSample(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(simtest.Reference(t, "samples/"+path))
	must(t, err)
	return string(data)
}

func readExpected[T any](t *testing.T, path string) (samples []T) {
	t.Helper()
	must(t, json.Unmarshal([]byte(readSample(t, path)), &samples))
	return samples
}

// TestPublicSamplesUnderTheDefaults installs without a flag, and starts Kairos as Claude would.
func TestPublicSamplesUnderTheDefaults(t *testing.T) {
	t.Parallel()
	calendars := readExpected[calendarSample](t, "calendars/expected.json")
	mails := slices.Concat(readExpected[mailSample](t, "mail/expected.json"), readExpected[mailSample](t, "mail/expected_mime.json"))
	world := simtest.Files{}
	cards, _ := filepath.Glob(simtest.Reference(t, "samples/contacts/*.vcf"))
	for _, card := range cards {
		world["contacts/"+filepath.Base(card)] = readSample(t, "contacts/"+filepath.Base(card))
	}
	for i, sample := range mails {
		world[fmt.Sprintf("mail/iCloud/S%d/sample.eml", i)] = sampleMessage(t, i, sample)
	}
	t.Run("cards and mail", func(t *testing.T) {
		t.Parallel()
		claude := installWithDefaults(t, simtest.Setup{Files: world, Now: "2027-03-10T09:00:00+01:00"})
		checkCards(claude)
		for i, sample := range mails {
			t.Run(sample.File, func(t *testing.T) { checkMail(claude.For(t), fmt.Sprint("S", i), sample) })
		}
	})
	for _, sample := range calendars {
		t.Run(sample.File, func(t *testing.T) {
			t.Parallel()
			files := simtest.Files{"calendars/iCloud/" + sample.File: readSample(t, "calendars/"+sample.File)}
			checkCalendar(installWithDefaults(t, simtest.Setup{Zone: sample.Zone, Files: files}), sample)
		})
	}
}

func installWithDefaults(t *testing.T, setup simtest.Setup) *simtest.Client {
	t.Helper()
	mac := simtest.Boot(t, setup)
	run(t, mac.Command(mac.Download()))
	return asClaudeWould(mac)
}

// sampleMessage gives headers to a sample that is only a body.
func sampleMessage(t *testing.T, number int, sample mailSample) string {
	source := readSample(t, "mail/"+sample.File)
	kind := map[string]string{".txt": "plain", ".html": "html"}[filepath.Ext(sample.File)]
	if kind == "" {
		return source
	}
	message := simtest.Message(fmt.Sprint(number), "Ines Carvalho <ines@example.com>", "Re: Sample", "9 Mar 2027 08:00 +0100", source)
	return strings.Replace(message, "text/plain", "text/"+kind, 1)
}

func checkCards(claude *simtest.Client) {
	for query, total := range map[string]int{"": 6, "doe john": 3, "+1 (905) 555 1234": 3, "john.doe@ibm.com": 3, "silicon alley": 2, "Beatle": 1} {
		claude.Call("contacts_search", args{"query": query}).Want("total", total, "incomplete", "")
	}
	claude.Call("contacts_search", args{"query": "dwhite@gmail.com"}).Want("contacts.*.name", "Doug White")
	claude.Call("contacts_search", args{"query": "doe john"}).
		Want("contacts.*.organization", "IBM|IBM|IBM", "contacts.*.job_title", "Money Counter|Money Counter|Money Counter", "contacts.*.birthday.month", "6|3|6")
}

func checkMail(claude *simtest.Client, mailbox string, sample mailSample) {
	found := claude.Call("mail_search", args{"mailbox": mailbox, "since": "1990-01-01"}).Want("messages.#", 1)
	read := claude.Call("mail_read", args{"id": found.Text("messages.0.id")})
	read.Mentions("body", slices.Concat(sample.Keeps, sample.BodyContains)...).Mentions("from", sample.FromName, sample.FromAddress)
	wantNoText(claude.TB, read.Text("body"), sample.Drops...)
	if sample.Subject != "" {
		read.Want("subject", sample.Subject)
	}
	if sample.Attachments != nil {
		read.Want("attachments.*.name", strings.Join(sample.Attachments, "|"))
	}
}

func checkCalendar(claude *simtest.Client, sample calendarSample) {
	want := map[[2]string]int{}
	for _, event := range sample.Events {
		want[[2]string{event.Start, event.Title}]++
	}
	for query := (args{"since": sample.Since, "until": sample.Until, "limit": 1000}); query["cursor"] != ""; {
		part := claude.Call("calendar_read", query)
		for _, event := range part.Items("events") {
			if start := event.Text("start")[len("Tue "):]; start >= sample.Since {
				want[[2]string{start, strings.TrimSpace(event.Text("title"))}]--
			}
		}
		query["cursor"] = part.Text("paging.cursor")
	}
	for event, missing := range want {
		if missing != 0 {
			claude.Errorf("%v: %d too few", event, missing)
		}
	}
}
