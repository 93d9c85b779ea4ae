package message

import (
	"fmt"
	"strings"

	"kairos/shared/text/lazy"
)

// mostLinkBytes of long addresses stay where they are: a meeting's link, or two.
const mostLinkBytes = 1000

var longAddress = lazy.Regexp(`https?://[^\s<>"]{100,}[^\s<>")\].,]`)

// LinksLast moves long addresses behind the text, where they crowd nothing out and are not lost.
func LinksLast(text string) string {
	total := 0
	for _, address := range longAddress().FindAllString(text, -1) {
		total += len(address)
	}
	if total <= mostLinkBytes {
		return text
	}
	numbers := map[string]int{}
	var list strings.Builder
	text = longAddress().ReplaceAllStringFunc(text, func(address string) string {
		if numbers[address] == 0 {
			numbers[address] = len(numbers) + 1
			fmt.Fprintf(&list, "\n[link %d] %s", numbers[address], address)
		}
		return fmt.Sprintf("[link %d]", numbers[address])
	})
	return text + "\n" + list.String()
}

// WithShortLinks cuts long addresses, whose ends are codes that nobody searches for.
func WithShortLinks(text string) string {
	const kept = 100
	return longAddress().ReplaceAllStringFunc(text, func(address string) string { return strings.ToValidUTF8(address[:kept], "") + "…" })
}
