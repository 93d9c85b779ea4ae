package rank_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"kairos/shared/text/rank"
	"kairos/shared/text/search"
)

var now = time.Date(2027, 3, 9, 12, 0, 0, 0, time.UTC)

// notes takes each text's first line as its title.
func notes(texts ...string) rank.Items {
	return rank.ItemsOf(texts, func(text string, item *rank.Item) {
		title, rest, _ := strings.Cut(text, "\n")
		item.Add(rank.Title, "title", title)
		item.Add(rank.Text, "text", rest)
	})
}

func find(query string, texts ...string) *rank.Found {
	return new(rank.Index).Search(notes(texts...), rank.Ask(query, now))
}

func TestWhatIsForgiven(t *testing.T) {
	for query, text := range map[string]string{
		"invoices": "invoice", "cities": "city", "booked": "booking", "Häuser": "Haus", "Rechnungen": "Rechnung",
		"réservations": "réservation", "chevaux": "cheval", "facturas": "factura", "canciones": "canción",
		"passport?": "passport", "wifi": "Wi-Fi", "WiFi": "wi fi", "wi-fi": "wifi", "note-book": "notebook",
		"1460": "1,460", "1.460": "1460", "DE89370400440532": "DE89 3704 0044 0532", "0171 2345678": "+49 171 234-5678",
		"restaraunt": "restaurant", "recieve": "receive", "plumer": "plumber", "Mueller": "Müller", "Müller": "Mueller",
		"buy": "bought", "went": "going", "meeting": "met", "knife": "knives", "luces": "luz", "lápiz": "lápices", "travail": "travaux", "pagar": "pagué",
		"kündigen": "gekündigt", "abgeholt": "abholen",
		"acdc": "AC/DC", "BXY123": "B-XY 123", "1Z999AA10123": "1Z 999 AA1 0123", "NL91ABNA0417164300": "NL91 ABNA 0417 1643 00",
		"東京旅行": "東京への旅行", "서울여행": "서울 여행", "where is the door code": "Door code: 4711",
	} {
		t.Run(query, func(t *testing.T) {
			found := find(query, "Other\nNothing of it", "Sought\nWe have "+text+" here")
			if len(found.Matches) > 0 || !slices.Equal(found.Near, []int{1}) {
				t.Fatalf("matches %v, near %v", found.Matches, found.Near)
			}
			if place := found.Place(1); place.Missing != nil || !slices.Equal(place.MatchedIn, []string{"text"}) {
				t.Errorf("got %+v", place)
			}
		})
	}
}

func TestTheBetterComesFirst(t *testing.T) {
	filler := strings.Repeat("and so on ", 10)
	for name, c := range map[string]struct{ query, worse, better string }{
		"a whole word above parts in a title": {"rent", "Current parents\nA list", "Flat\nRent rises " + filler},
		"a title above a text":                {"lease", "Flat\nThe lease", "Lease\nThe flat"},
		"close words above scattered ones":    {"door code", "A\ndoor " + filler + "code", "B\ndoor code " + filler},
		"the whole title above a longer one":  {"lease", "Lease of the shed\nlease", "Lease\nSigned"},
		"the word above its inflection":       {"the boats", "A\nboat", "B\nboats"},
	} {
		t.Run(name, func(t *testing.T) {
			found := find(c.query, c.worse, c.better)
			if got := append(found.Matches, found.Near...); !slices.Equal(got, []int{1, 0}) {
				t.Errorf("got %v", got)
			}
		})
	}
	t.Run("the newer of two alike", func(t *testing.T) {
		items := rank.ItemsOf([]int{-400, -2}, func(days int, item *rank.Item) {
			item.Add(rank.Title, "title", "Lease")
			item.When = now.AddDate(0, 0, days)
		})
		if got := new(rank.Index).Search(items, rank.Ask("lease", now)).Matches; !slices.Equal(got, []int{1, 0}) {
			t.Errorf("got %v", got)
		}
	})
}

func TestNear(t *testing.T) {
	for query, missing := range map[string]string{
		"packing list Tokyo": "list", "what is on my Tokyo Checklist?": "Checklist", "tokyo hotel OR inn": "hotel inn", "tokyo hotel OR packing visa": "visa",
	} {
		t.Run(query, func(t *testing.T) {
			if got := strings.Join(find(query, "Packing Tokyo").Place(0).Missing, " "); got != missing {
				t.Errorf("got %q", got)
			}
		})
	}
	t.Run("fills up to ten rows", func(t *testing.T) {
		texts := append(slices.Repeat([]string{"red boat"}, 3), slices.Repeat([]string{"red car"}, 20)...)
		if found := find("red boat", texts...); len(found.Matches) != 3 || len(found.Near) != 7 {
			t.Errorf("matches %v, near %v", found.Matches, found.Near)
		}
	})
	t.Run("keeps out what is excluded, and what has only fillers", func(t *testing.T) {
		if near := find("the red boat -car", "red car", "the dog", "red bus").Near; !slices.Equal(near, []int{2}) {
			t.Errorf("got %v", near)
		}
	})
}

func TestTheSnippetShowsThePlace(t *testing.T) {
	text := "Welcome\nThe door is green. " + strings.Repeat("Schöne Grüße aus der Straße. ", 200) + "The door code is 4711. Enjoy."
	place := find("door code", text).Place(0)
	if !strings.HasPrefix(place.Snippet, "…") || !strings.Contains(place.Snippet, "The door code is 4711") {
		t.Errorf("got %+v", place)
	}
	if place := find("welcome", text).Place(0); !strings.HasPrefix(place.Snippet, "The door is green") || place.MatchedIn[0] != "title" {
		t.Errorf("got %+v", place)
	}
}

func TestOtherTextsOfTheIndexCountForNothing(t *testing.T) {
	seen := notes("Dinner\nA restaurant by the lake", "Lake\nwi fi", "Plan\nlake")
	var shared rank.Index
	shared.Learn(notes(slices.Repeat([]string{"Secret restaraunt\nlake wifi plans", "restaraunt wifi"}, 50)...))
	for _, query := range []string{"restaraunt lake", "wifi plans", "secret lake"} {
		describe := func(found *rank.Found) (all string) {
			for _, number := range append(found.Matches, found.Near...) {
				all += fmt.Sprintf("%d %.5f %v\n", number, found.Score(number), found.Place(number))
			}
			return all
		}
		got, want := describe(shared.Search(seen, rank.Ask(query, now))), describe(new(rank.Index).Search(seen, rank.Ask(query, now)))
		if got != want || want == "" {
			t.Errorf("%s gave\n%swant\n%s", query, got, want)
		}
	}
}

var pieces = []string{"a", "ab", "rent", "parent", "é", "ß", " ", " ", "\n", "-", ".", ",", "'", "1", "460", "東", "京", "カー", "ก็", "कि", "@", "🙂", "\u0301"}

func TestMatchingAgreesWithReadingEveryText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	some := func(most int) (text string) {
		for range 1 + random.IntN(most) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	texts := make([]string, 600)
	for i := range texts {
		texts[i] = some(30)
	}
	var index rank.Index
	for range 600 {
		typed := []string{some(4), `"` + some(4) + `"`, some(2) + " -" + some(3), some(3) + " OR " + some(3)}[random.IntN(4)]
		checkMatching(t, &index, typed, texts)
	}
}

func FuzzMatching(f *testing.F) {
	f.Add("wi-fi 1,460", "Wi-Fi\n1,460 東京")
	f.Fuzz(func(t *testing.T, typed, text string) {
		// So many that the index decides, and not a reading of each.
		checkMatching(t, new(rank.Index), typed, slices.Repeat([]string{text}, 101))
		find(typed, text).Place(0)
	})
}

func checkMatching(t *testing.T, index *rank.Index, typed string, texts []string) {
	t.Helper()
	query := search.Parse(typed)
	var want []int
	for number, text := range texts {
		if title, rest, _ := strings.Cut(text, "\n"); query.Matches(title, rest) {
			want = append(want, number)
		}
	}
	if got := index.Matching(notes(texts...), query); !slices.Equal(got, want) {
		t.Fatalf("%q matches %v, want %v", typed, got, want)
	}
}

// BenchmarkSearch ranks 60,000 texts of 2 KB, whose words are as uneven as a language's.
func BenchmarkSearch(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	vocabulary := strings.Fields("the is of and where door code invoice")
	for len(vocabulary) < 300_000 {
		word := make([]byte, 3+random.IntN(8))
		for i := range word {
			word[i] = "eeeaaiioouttnnssrrlhdcmpfgwybvk"[random.IntN(31)]
		}
		vocabulary = append(vocabulary, string(word))
	}
	zipf := rand.NewZipf(random, 1.1, 2, uint64(len(vocabulary)-1))
	texts := make([]string, 60_000)
	for i := range texts {
		words := make([]string, 300)
		for j := range words {
			words[j] = vocabulary[zipf.Uint64()]
		}
		texts[i] = strings.Join(words[:6], " ") + "\n" + strings.Join(words[6:], " ")
	}
	var index rank.Index
	began := time.Now()
	index.Learn(notes(texts...))
	b.Logf("indexing took %v", time.Since(began))
	for _, query := range []string{"invoice", "restaraunt", "where is the door code", "what did the landlord write about returning our deposit after the inspection"} {
		b.Run(query, func(b *testing.B) {
			for b.Loop() {
				index.Search(notes(texts...), rank.Ask(query, now))
			}
		})
	}
}
