package mail

import (
	"encoding/base64"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"strings"
)

const (
	// vocabulary is about what 60,000 real messages have, without their numbers.
	vocabulary = 200_000
	// meanWords make a text of 2 KB.
	meanWords = 290
)

var (
	commonest = strings.Fields("the to and of a in you for is on that this it we with be have your are at will as please from if or can our not by thanks")
	onsets    = strings.Fields("b br d dr f g gl h j k kr l m n p pl r s sk st t tr v w")
	rhymes    = strings.Fields("a ak an ar e el en et i ik im o ol om ot u ud un ur y")
)

// wordAt invents the word of a rank. Frequent words are short, as in a language.
func wordAt(rank int) string {
	if rank < len(commonest) {
		return commonest[rank]
	}
	var word string
	for rest := rank + len(onsets)*len(rhymes); rest > 0; rest /= len(onsets) * len(rhymes) {
		word += onsets[rest%len(onsets)] + rhymes[rest/len(onsets)%len(rhymes)]
	}
	return word
}

// prose draws words by Zipf's law, with a number such as an order's now and then.
func prose(random *rand.Rand, words int) string {
	ranks := rand.NewZipf(random, 1.07, 2.7, vocabulary)
	var text strings.Builder
	for i := range words {
		if random.IntN(100) == 0 {
			fmt.Fprint(&text, random.IntN(1_000_000))
		} else {
			text.WriteString(wordAt(int(ranks.Uint64())))
		}
		switch {
		case i%48 == 47:
			text.WriteString(".\n\n")
		case i%12 == 11:
			text.WriteString(".\n")
		default:
			text.WriteByte(' ')
		}
	}
	return text.String()
}

// lengthen gives a letter a text of uneven length, and every tenth a file. It has dice of its
// own, so that the rest of the world does not depend on it.
func (l *letter) lengthen(mailbox string, number int) {
	seed := fnv.New64a()
	seed.Write([]byte(mailbox))
	random := rand.New(rand.NewPCG(seed.Sum64(), uint64(number)))
	l.body += "\n\n" + prose(random, int(random.ExpFloat64()*meanWords))
	if number%10 != 7 {
		return
	}
	name := fmt.Sprintf("%s-%d.%s", []string{"statement", "agenda", "itinerary", "offer"}[random.IntN(4)], number, []string{"txt", "csv", "html"}[random.IntN(3)])
	encoded := base64.StdEncoding.EncodeToString([]byte(prose(random, 50+int(random.ExpFloat64()*meanWords))))
	var lines strings.Builder
	for ; len(encoded) > 76; encoded = encoded[76:] {
		lines.WriteString(encoded[:76] + "\n")
	}
	l.extra += "Content-Type: multipart/mixed; boundary=part\n"
	l.body = fmt.Sprintf("--part\nContent-Type: text/plain; charset=utf-8\n\n%s\n--part\nContent-Type: application/octet-stream\nContent-Disposition: attachment; filename=%s\n"+
		"Content-Transfer-Encoding: base64\n\n%s%s\n--part--", l.body, name, lines.String(), encoded)
}
