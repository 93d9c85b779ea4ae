package fold

import "testing"

func TestSearch(t *testing.T) {
	for query, text := range map[string]string{
		"strasse": "Hauptstraße", "STRAßE": "Strasse", "soren lodz": "Łódź: Søren", "елка": "Ёлка", "東京": "明日は東京へ",
		"cafe\u0301": "Café", "istanbul": "İSTANBUL", "it's": "It’s", "ＡＢＣ": "abc", "οδος": "ΟΔΌΣ",
	} {
		if !NewQuery(query).Matches(text) {
			t.Errorf("%q does not find %q", query, text)
		}
	}
	for query, text := range map[string]string{"tea cake": "Tea", "がき": "かき"} {
		if NewQuery(query).Matches(text) {
			t.Errorf("%q finds %q", query, text)
		}
	}
}
