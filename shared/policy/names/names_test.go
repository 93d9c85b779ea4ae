package names

import (
	"strings"
	"testing"

	"kairos/shared/fault"
	"kairos/shared/policy/access"
)

func TestFind(t *testing.T) {
	all := []access.Collection{
		{ID: "1", Name: "Calendar", Path: "iCloud/Calendar"}, {ID: "2", Name: "Calendar", Path: "Acme/Calendar"},
		{ID: "3", Name: "🏠\ufe0f Café", Path: "iCloud/Home/🏠\ufe0f Café"}, {ID: "4", Name: "Twin", Path: "A/Twin"}, {ID: "5", Name: "Twin", Path: "A/Twin"},
	}
	for wanted, want := range map[string]string{
		"acme/calendar": "2", " cafe ": "3", "Home/Cafe": "3", "5": "5",
		"Calendar": "ambiguous iCloud/Calendar,Acme/Calendar", "A/Twin": "ambiguous 4,5", "Caf": "not_found",
	} {
		found, err := Find("calendar", wanted, all, func(c access.Collection) access.Collection { return c })
		got := found.ID
		if err != nil {
			got = string(fault.From(err).Code) + " " + strings.Join(fault.From(err).Candidates, ",")
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("%q gives %s, want %s", wanted, got, want)
		}
	}
}
