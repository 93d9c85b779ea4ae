package contacts_test

import (
	"testing"

	"kairos/shared/simtest"
)

func TestALargeBookIsKeptCurrent(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{Apps: "contacts", Generate: "large", SlowClock: true, Switches: map[string]string{"running.contacts": "false"}})
	claude := mac.Client()
	add := func(first string, lines ...string) {
		mac.Add(simtest.Files{"contacts/" + first + ".vcf": simtest.Card(first, "Quillfeather", lines...)})
	}
	search := func(t *testing.T, query string) (found simtest.JSON, cost simtest.Stats) {
		cost = mac.Cost(func() { found = claude.For(t).Call("contacts_search", args{"query": query}) })
		return found, cost
	}

	t.Run("a closed Contacts is not opened unasked", func(t *testing.T) {
		mac.Set("running.contacts", "false") // the installer has opened it
		if cost := mac.Cost(func() { mac.Wait("10m") }); cost.AppleEvents > 0 {
			t.Errorf("the background sent %d Apple Events", cost.AppleEvents)
		}
	})
	t.Run("the first search reads all cards, and Contacts closes a minute later", func(t *testing.T) {
		found, _ := search(t, "Ines")
		found.Want("total", 1, "incomplete", "")
		mac.Dump().Want("contacts.running", true)
		mac.Wait("2m")
		mac.Dump().Want("contacts.running", false)
	})
	t.Run("the second asks Contacts nothing", func(t *testing.T) {
		found, cost := search(t, "")
		found.Want("total", 10_000, "incomplete", "")
		if cost.AppleEvents > 0 {
			t.Errorf("it sent %d Apple Events", cost.AppleEvents)
		}
		mac.Dump().Want("contacts.running", false)
	})
	t.Run("after a short pause it answers from memory, and renews by what changed", func(t *testing.T) {
		add("Odile", "TEL:555 0142")
		mac.Wait("20m")
		found, cost := search(t, "Ines")
		found.Want("total", 1, "incomplete", "")
		if cost.Processes > 0 {
			t.Errorf("it ran %d scripts", cost.Processes)
		}
		staleGaps := mac.Cost(func() { mac.Wait("1m") })
		if busy := staleGaps.BusyMS["contacts"]; busy == 0 || busy > 9000 {
			t.Errorf("the renewal kept Contacts busy for %d ms", busy)
		}
		found, cost = search(t, "555 0142 ")
		found.Get("contacts").Where("name", "Odile Quillfeather").Want("phones.*.number", "555 0142")
		if cost.AppleEvents > 0 {
			t.Errorf("the new card cost %d Apple Events", cost.AppleEvents)
		}
	})
	t.Run("a search that finds nobody in an old book waits for a new one", func(t *testing.T) {
		mac.Wait("20m")
		add("Perpetua")
		found, _ := search(t, "Perpetua Quillfeather")
		found.Want("total", 1, "incomplete", "")
	})
	for _, age := range []string{"+31m", "+5d"} {
		t.Run("a look-up checks cards of the age "+age+", though Contacts is closed", func(t *testing.T) {
			number := "555 01" + age[1:2] + "7"
			mac.Set("clock", age)
			add("Odile", "TEL:"+number)
			found, cost := search(t, "Odile Quillfeather")
			found.Want("contacts.0.phones.*.number", number, "incomplete", "")
			if cost.SimulatedMS > 10_000 {
				t.Errorf("it took %d ms", cost.SimulatedMS)
			}
			mac.Wait("2m")
		})
	}
	t.Run("the search across apps waits only for cards that are a day old", func(t *testing.T) {
		across := func() simtest.JSON { return claude.For(t).Call("kairos_search", args{"query": "Ottilie Quillfeather"}) }
		mac.Set("clock", "+25h")
		add("Ottilie")
		across().Want("total", 1)
		mac.Wait("2m")
		mac.Set("clock", "+2h")
		if cost := mac.Cost(func() { across().Want("total", 1) }); cost.AppsOpened > 0 {
			t.Error("it waited for Contacts to open")
		}
	})
	t.Run("fresh looks at once", func(t *testing.T) {
		add("Perpetua", "TITLE:Harpist")
		claude.For(t).Call("contacts_search", args{"query": "Perpetua Quillfeather", "fresh": true}).Want("contacts.*.job_title", "Harpist")
	})
	t.Run("an open Contacts is busy for under a minute in the hour", func(t *testing.T) {
		mac.Set("running.contacts", "true")
		if busy := mac.Cost(func() { mac.Wait("1h") }).BusyMS["contacts"]; busy == 0 || busy > 60_000 {
			t.Errorf("it was busy for %d ms", busy)
		}
	})
	t.Run("nothing runs during a pause", func(t *testing.T) {
		mac.Kairos("pause")
		if cost := mac.Cost(func() { mac.Wait("20m") }); cost.Processes > 0 {
			t.Errorf("%d scripts ran", cost.Processes)
		}
	})
}

func TestACardThatLeftAGrantedGroupIsHiddenAtOnce(t *testing.T) {
	t.Parallel()
	ines := func(group string) simtest.Files {
		return simtest.Files{"contacts/ines.vcf": simtest.Card("Ines", "Meyer", "UID:ines", "CATEGORIES:"+group)}
	}
	files := ines("Choir")
	files["contacts/otto.vcf"] = simtest.Card("Otto", "Berg", "CATEGORIES:Choir")
	mac := simtest.Start(t, simtest.Setup{Apps: "contacts", Files: files})
	mac.Kairos("connection", "add", "choir")
	mac.Kairos("connection", "grant", "choir", "contacts", "Choir", "read")
	limited := mac.Connect("choir")
	limited.Call("contacts_search", nil).Want("total", 2)
	mac.Add(ines("Family"))
	mac.Set("running.contacts", "false")
	mac.Set("clock", "+20s")
	limited.Call("kairos_search", args{"query": "ines"}).Want("total", 0)
	limited.Call("contacts_search", nil).Want("contacts.*.name", "Otto Berg")
}
