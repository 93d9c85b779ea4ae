package e2e

import (
	"database/sql"
	"encoding/xml"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	_ "modernc.org/sqlite"

	"kairos/shared/simtest"
	"kairos/shared/storage/database"
)

// collection is the Cranfield test set: abstracts, questions, and which abstracts people judged to answer each.
type collection struct {
	Abstracts []struct {
		Number int    `xml:"docno"`
		Title  string `xml:"title"`
		Text   string `xml:"text"`
	} `xml:"doc"`
	Questions []string `xml:"xml>top>title"`
	relevant  map[int][]int
}

func readCollection(b *testing.B) (c collection) {
	read := func(name string) string {
		data, err := os.ReadFile(simtest.Reference(b, "samples/search/"+name))
		if err != nil {
			b.Fatal(err)
		}
		return string(data)
	}
	_, questions, _ := strings.Cut(read("cran.qry.xml"), "?>")
	if err := xml.Unmarshal([]byte("<all>"+read("cran.all.1400.xml")+questions+"</all>"), &c); err != nil {
		b.Fatal(err)
	}
	for i, a := range c.Abstracts {
		c.Abstracts[i].Title = strings.Join(strings.Fields(a.Title), " ")
		c.Abstracts[i].Text = strings.Join(strings.Fields(a.Text), " ")
	}
	c.relevant = map[int][]int{}
	for line := range strings.Lines(read("cranqrel.trec.txt")) {
		var question, unused, abstract, grade int
		if _, err := fmt.Sscan(line, &question, &unused, &abstract, &grade); err == nil && grade != 0 {
			c.relevant[question-1] = append(c.relevant[question-1], abstract)
		}
	}
	return c
}

var plainWord = regexp.MustCompile(`[a-z0-9]+`)

// keywordsOf gives the question's three longest words.
func keywordsOf(question string) string {
	words := plainWord.FindAllString(question, -1)
	slices.SortStableFunc(words, func(a, b string) int { return len(b) - len(a) })
	return strings.Join(words[:min(3, len(words))], " ")
}

// measure gives the recall and the reciprocal rank of the first ten, as means over all questions.
func (c collection) measure(ask func(string) string, search func(query string) []int) (recall, reciprocalRank float64) {
	for number, question := range c.Questions {
		isRelevant := func(abstract int) bool { return slices.Contains(c.relevant[number], abstract) }
		found := search(ask(strings.Join(strings.Fields(question), " ")))
		found = found[:min(10, len(found))]
		if first := slices.IndexFunc(found, isRelevant); first >= 0 {
			reciprocalRank += 1 / float64(first+1)
		}
		hits := slices.DeleteFunc(found, func(abstract int) bool { return !isRelevant(abstract) })
		recall += float64(len(hits)) / float64(len(c.relevant[number]))
	}
	return recall / float64(len(c.Questions)), reciprocalRank / float64(len(c.Questions))
}

// fullTextSearch is the baseline: FTS5 with porter, the words joined by OR, and bm25.
func (c collection) fullTextSearch(b *testing.B) func(string) []int {
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	db, err := sql.Open("sqlite", ":memory:")
	must(err)
	tx, err := db.Begin()
	must(err)
	b.Cleanup(func() { _ = tx.Rollback() })
	_, err = tx.Exec("CREATE VIRTUAL TABLE abstracts USING fts5(title, text, tokenize = 'porter')")
	must(err)
	for _, a := range c.Abstracts {
		_, err = tx.Exec("INSERT INTO abstracts (rowid, title, text) VALUES (?, ?, ?)", a.Number, a.Title, a.Text)
		must(err)
	}
	return func(query string) []int {
		anyWord := `"` + strings.Join(plainWord.FindAllString(query, -1), `" OR "`) + `"`
		found, err := database.Column[int](tx, "SELECT rowid FROM abstracts WHERE abstracts MATCH ? ORDER BY bm25(abstracts) LIMIT 10", anyWord)
		must(err)
		return found
	}
}

// recall loads the collection as notes and as mail, with the default settings, and asks kairos_search.
func recall(b *testing.B, t *table) {
	c := readCollection(b)
	baseline := c.fullTextSearch(b)
	now := time.Date(2027, 3, 9, 12, 0, 0, 0, time.UTC)
	for _, app := range []string{"notes", "mail"} {
		files := simtest.Files{}
		// A row shows no number, so each abstract is known by its date: one every nine hours, in no order of subject.
		numberAt := map[string]int{}
		var dated []string
		for _, a := range c.Abstracts {
			at := now.Add(-time.Duration(1+a.Number*577%len(c.Abstracts)) * 9 * time.Hour)
			numberAt[at.Format("Mon 2006-01-02 15:04")] = a.Number
			name := strconv.Itoa(a.Number)
			if app == "mail" {
				files["mail/iCloud/INBOX/"+name+".eml"] = simtest.Message(name, "library@example.com", a.Title, at.Format(time.RFC1123Z), a.Text)
			} else {
				files["notes/iCloud/Notes/"+name+".md"] = a.Title + "\n" + a.Text
				dated = append(dated, fmt.Sprintf(`"iCloud/Notes/%s.md":{"modified":%q}`, name, at.Format(time.RFC3339)))
			}
		}
		files["world.json"] = `{"notes":{"notes":{` + strings.Join(dated, ",") + `}}}`
		mac := simtest.Start(b, simtest.Setup{Apps: app, Files: files, Zone: "UTC", Now: now.Format(time.RFC3339), Flags: []string{}})
		claude := mac.Client()
		minutes := 0
		for ; minutes < 300 && claude.Call("kairos_search", args{"query": "wing"}).Has("not_searched"); minutes += 10 {
			mac.Wait("10m")
		}
		t.add("Cranfield as "+app+", until all is searched", "", "%d minutes in the background", minutes)
		kairos := func(query string) (found []int) {
			answer := claude.Call("kairos_search", args{"query": query, "limit": 10})
			for _, row := range append(answer.Items("results"), answer.Items("near")...) {
				found = append(found, numberAt[row.Text("date")])
			}
			return found
		}
		for _, kind := range []struct {
			name string
			ask  func(string) string
		}{{"whole questions", strings.TrimSpace}, {"three keywords", keywordsOf}} {
			ourRecall, ourRank := c.measure(kind.ask, kairos)
			theirRecall, theirRank := c.measure(kind.ask, baseline)
			t.add("Cranfield as "+app+", "+kind.name, "level with FTS5", "recall at 10 %.3f (FTS5 %.3f); MRR %.3f (FTS5 %.3f)", ourRecall, theirRecall, ourRank, theirRank)
			if ourRecall < theirRecall || ourRank < theirRank {
				b.Errorf("%s as %s are below the baseline", kind.name, app)
			}
		}
	}
}
