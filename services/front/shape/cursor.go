package shape

import (
	"fmt"
	"strconv"
	"strings"

	"kairos/shared/fault"
)

// position is where a part starts: an item of each list from the outside in, then a character.
type position struct {
	items []int
	char  int
}

// enter gives the item of the outermost list, and the position within that item.
func (p position) enter() (int, position) {
	if len(p.items) == 0 {
		return 0, p
	}
	return p.items[0], position{p.items[1:], p.char}
}

// inside is this position as seen from the list around its item.
func (p position) inside(item int) position {
	return position{append([]int{item}, p.items...), p.char}
}

// cursor works without any state of the front: a position, and hashes of what it is a position in.
type cursor struct {
	position
	arguments string
	result    string
}

// String is such as 3_12.0.ARGUMENTS.RESULT, for item 12 of the list inside item 3.
func (c cursor) String() string {
	first, within := c.enter()
	items := []string{strconv.Itoa(first)}
	for _, item := range within.items {
		items = append(items, strconv.Itoa(item))
	}
	return fmt.Sprintf("%s.%d.%s.%s", strings.Join(items, "_"), c.char, c.arguments, c.result)
}

func parseCursor(text, arguments string) (cursor, error) {
	notOurs := fault.New(fault.InvalidInput, "This is not a cursor of Kairos.").WithFix("Pass paging.cursor exactly as it came, or leave it out to start again.")
	var c cursor
	var items string
	_, err := fmt.Sscanf(strings.ReplaceAll(text, ".", " "), "%s %d %s %s", &items, &c.char, &c.arguments, &c.result)
	if err != nil || c.char < 0 {
		return c, notOurs
	}
	for digits := range strings.SplitSeq(items, "_") {
		item, err := strconv.Atoi(digits)
		if err != nil || item < 0 {
			return c, notOurs
		}
		c.items = append(c.items, item)
	}
	if c.String() != text {
		return c, notOurs
	}
	if c.arguments != arguments {
		return c, fault.New(fault.InvalidInput, "This cursor belongs to a call with other arguments.").WithFix("Repeat the first call's arguments with the cursor, or leave it out.")
	}
	return c, nil
}
