package contacts_test

import (
	"fmt"
	"strings"
	"testing"

	"kairos/shared/simtest"
)

func TestAQuickCheckThatFindsMuchToReadGivesWay(t *testing.T) {
	t.Parallel()
	mac := simtest.Start(t, simtest.Setup{Apps: "contacts", SlowClock: true, Files: simtest.Files{"contacts/ines.vcf": simtest.Card("Ines", "Meyer")}})
	mac.Set("running.contacts", "true")
	claude := mac.Client()
	claude.Call("contacts_search", args{"query": "Ines"})
	mac.Wait("6m")
	mac.Set("frontmost.contacts", "true")
	mac.Wait("6m")

	var imported strings.Builder
	for i := range 3000 {
		imported.WriteString(simtest.Card(fmt.Sprint("Guest", i), "Quillfeather"))
	}
	mac.Add(simtest.Files{"contacts/imported.vcf": imported.String()})
	if busy := mac.Cost(func() { mac.Wait("5m") }).BusyMS["contacts"]; busy == 0 || busy > 3000 {
		t.Errorf("Contacts was held for %d ms while it was in front", busy)
	}
	claude.Call("contacts_search", args{"query": "Quillfeather"}).Want("total", 3000)
}
