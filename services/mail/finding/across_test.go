package finding

import (
	"testing"

	"kairos/shared/api/across"
	"kairos/shared/text/fold"
)

func TestAPersonIsFoundByWholeAddressOrWholeName(t *testing.T) {
	withAddress := across.Person{Name: "Ines Berg", Addresses: []string{"ines@example.com", "inès@example.org"}}
	withoutAddress := across.Person{Name: "Ines Berg"}
	for name, test := range map[string]struct {
		person  across.Person
		parties string
		want    bool
	}{
		"her address in brackets":        {withAddress, `"Berg, I." <Ines@example.com>`, true},
		"her second address, accented":   {withAddress, "kim@example.org\ninès@example.org\nKim\n", true},
		"a longer address":               {withAddress, "martines@example.com\nines@example.com.au", false},
		"a namesake's address":           {withAddress, "Ines Berg <other@example.com>", false},
		"her name, if she has no other":  {withoutAddress, `"Berg, Inès" <ib@example.com>`, true},
		"her name inside other words":    {withoutAddress, "Business Lindberg <b@example.com>", false},
		"her name spread over two names": {withoutAddress, "Ines Holm\nKim Berg", false},
	} {
		t.Run(name, func(t *testing.T) {
			if got := isAmongParties(test.person, fold.Text(test.parties)); got != test.want {
				t.Errorf("got %v for %q", got, test.parties)
			}
		})
	}
}
