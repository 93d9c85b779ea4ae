package eventkit

import (
	"strings"
	"testing"
)

func TestWhatAReadBackLacks(t *testing.T) {
	const start = 1_800_000_000
	before := []Alarm{{Offset: -900}}
	for name, c := range map[string]struct {
		stored, want Item
		lacks        string
	}{
		"decomposed accents and trimmed text": {Item{Title: "Cafe\u0301", Notes: "a\r\nb"}, Item{Title: "Café ", Notes: "a\nb\n"}, ""},
		"a footer":                            {Item{Notes: "Agenda\n-- Join the call"}, Item{Notes: "Agenda"}, ""},
		"text that was cut":                   {Item{Title: "Rent", Notes: "Age"}, Item{Title: "Rent day", Notes: "Agenda"}, "title notes"},
		"a host in punycode":                  {Item{URL: "https://xn--bcher-kva.example/"}, Item{URL: "HTTPS://B%C3%BCcher.example"}, ""},
		"escaped brackets":                    {Item{URL: "https://[::1]/?a%5b%5d=%20"}, Item{URL: "https://[::1]/?a[]=%20"}, ""},
		"an address that was escaped twice":   {Item{URL: "https://example.com/%2520"}, Item{URL: "https://example.com/%20"}, "url"},
		"an offset as its moment":             {Item{Alarms: []Alarm{{At: start - 900}}}, Item{Alarms: before}, ""},
		"a default alert":                     {Item{Alarms: before}, Item{}, ""},
		"another alert":                       {Item{Alarms: []Alarm{{Offset: -600}}}, Item{Alarms: before}, "alarms"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := strings.Join(c.stored.IncompleteFields(c.want, start, start), " "); got != c.lacks {
				t.Errorf("it lacks %q, want %q", got, c.lacks)
			}
		})
	}
}

func TestWhatWasToGoAndStayedIsMissing(t *testing.T) {
	found := Comparison{Different: []string{"notes", "alarms", "url"}, ToChange: []string{"notes", "alarms"}, Changed: []string{"alarms", "url"}}
	if got := strings.Join(found.FailedFields(), " "); got != "notes" {
		t.Errorf("missing: %q", got)
	}
}

func TestZonesAreComparedByTheirClocks(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"UTC", "GMT"}: true, {"Asia/Calcutta", "Asia/Kolkata"}: true, {"Europe/Berlin", "Europe/Paris"}: false, {"", "GMT"}: false, {"Here", "There"}: false,
	} {
		t.Run(pair[0]+" and "+pair[1], func(t *testing.T) {
			if got := SameZone(pair[0], pair[1]); got != want {
				t.Errorf("got %v, want %v", got, want)
			}
		})
	}
}
