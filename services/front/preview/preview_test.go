package preview

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"kairos/services/front/shape"
	"kairos/shared/api/change"
	"kairos/shared/api/result"
)

func randomText(random *rand.Rand, words int) string {
	var text strings.Builder
	for range words {
		text.WriteString([]string{"tide ", "Grüße ", "😀", "\n", `"a" `, "東京", "lease "}[random.IntN(7)])
	}
	return text.String()
}

func TestTheExcerptsOfALongTextRebuildIt(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 300 {
		from := randomText(random, 200+random.IntN(2000))
		to := []rune(from)
		for range 1 + random.IntN(6) {
			at := random.IntN(len(to) + 1)
			to = slices.Replace(to, at, min(len(to), at+random.IntN(60)), []rune("x"+randomText(random, random.IntN(10)))...)
		}
		rebuilt := []rune(from)
		for _, place := range slices.Backward(Excerpts([]change.Field{{Field: "notes", From: from, To: string(to)}})) {
			old := []rune(strings.Trim(place.From, "…"))
			if place.From == place.To || !slices.Equal(rebuilt[place.At-1:][:len(old)], old) {
				t.Fatalf("round %d: %+v is no place where the texts differ", round, place)
			}
			rebuilt = slices.Replace(rebuilt, place.At-1, place.At-1+len(old), []rune(strings.Trim(place.To, "…"))...)
		}
		if !slices.Equal(rebuilt, to) {
			t.Fatalf("round %d: the excerpts do not hold every difference", round)
		}
	}
}

func TestManyScatteredEditsAreEachShownAlone(t *testing.T) {
	var from, to strings.Builder
	for i := range 6000 {
		fmt.Fprintf(&from, "This is line %d. ", i)
		fmt.Fprintf(&to, "This is line %d. ", i)
		if i%200 == 100 {
			to.WriteString("A wholly new sentence goes here. ")
		}
	}
	shown := Excerpts([]change.Field{{Field: "notes", From: from.String(), To: to.String()}})
	if size := shape.SizeOf(shown); len(shown) != 30 || size > 10_000 {
		t.Errorf("30 edits take %d excerpts and %d characters", len(shown), size)
	}
}

func TestAChangeOfInvisibleCharactersIsSpelledOut(t *testing.T) {
	got := Excerpts([]change.Field{{Field: "title", From: "Tea", To: "T\u200bea"}})
	if want := (change.Field{Field: "title", From: "Tea", To: "T⟨invisible character⟩ea"}); got[0] != want {
		t.Errorf("got %+v", got)
	}
}

func TestThePartsOfAPreviewFitAndLeaveNothingOut(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	flat := func(p result.Preview) (from, to, warnings string) {
		for _, s := range append(p.Steps, p.StepPreview) {
			warnings += strings.Join(s.Warnings, "")
			for _, field := range s.Changes {
				from += field.From
				to += field.To
			}
		}
		return from, to, warnings
	}
	randomStep := func(number int) result.StepPreview {
		s := result.StepPreview{Step: number, Preview: randomText(random, 30)}
		for range random.IntN(8) {
			words := []int{3, 100, 4000}[random.IntN(3)]
			s.Changes = append(s.Changes, change.Field{Field: "notes", From: randomText(random, random.IntN(words)), To: randomText(random, random.IntN(words))})
			s.Warnings = append(s.Warnings, randomText(random, 40))
		}
		return s
	}
	for round := range 40 {
		whole := result.Preview{StepPreview: randomStep(0)}
		if round%2 == 1 {
			whole = result.Preview{}
			for i := range 1 + random.IntN(20) {
				whole.Steps = append(whole.Steps, randomStep(i+1))
			}
		}
		var joined result.Preview
		for _, part := range divide(whole, 5000) {
			if size := shape.SizeOf(part); size > 4750 {
				t.Fatalf("round %d: a part has %d characters", round, size)
			}
			joined = part.After(joined)
		}
		if fmt.Sprint(flat(joined)) != fmt.Sprint(flat(whole)) {
			t.Fatalf("round %d: the parts differ from the whole", round)
		}
	}
}
