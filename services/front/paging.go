package front

import (
	"encoding/json"
	"fmt"
	"sort"
	"strings"
	"unicode/utf8"

	"kairos/shared/fault"
	"kairos/shared/text/rawjson"
	"kairos/shared/tool"
)

type paging struct {
	Unit     string `json:"unit"`
	Total    int    `json:"total"`
	Offset   int    `json:"offset"`
	Returned int    `json:"returned"`
	HasMore  bool   `json:"has_more"`
	Cursor   string `json:"cursor,omitempty"`
	Changed  bool   `json:"changed,omitempty"`
	// Field is the list or the text that is cut.
	Field string `json:"field"`
}

// pagingRoom is kept free in every part for the paging member.
const pagingRoom = 260

// cursor holds no state of the front: a place, and what it is a place in.
type cursor struct {
	item, char        int
	arguments, result string
}

func (c cursor) String() string {
	return fmt.Sprintf("%d.%d.%s.%s", c.item, c.char, c.arguments, c.result)
}

func parseCursor(text, arguments string) (cursor, error) {
	var c cursor
	_, err := fmt.Sscanf(strings.ReplaceAll(text, ".", " "), "%d %d %s %s", &c.item, &c.char, &c.arguments, &c.result)
	if err != nil || c.item < 0 || c.char < 0 || c.String() != text {
		return c, fault.New(fault.InvalidInput, "This is not a cursor of Kairos.").WithFix("Pass paging.cursor exactly as it came, or leave it out to start again.")
	}
	if c.arguments != arguments {
		return c, fault.New(fault.InvalidInput, "This cursor belongs to a call with other arguments.").WithFix("Repeat the first call's arguments with the cursor, or leave it out.")
	}
	return c, nil
}

// size counts as JavaScript does, the strictest of the ways in which clients count.
func size(value []byte) int {
	count := utf8.RuneCount(value)
	for _, b := range value {
		if b >= 0xF0 {
			count++
		}
	}
	return count
}

// cut returns the part of a result that the cursor asks for. It cuts the result's largest
// list by items, and an item or result that is too large alone by the characters of its longest text.
func cut(result json.RawMessage, name string, args tool.Arguments, limit int) (json.RawMessage, error) {
	if args.Cursor == "" && size(result) <= limit {
		return result, nil
	}
	object, err := rawjson.ParseObject(result)
	if err != nil {
		return nil, err
	}
	main := largest(object)
	at := cursor{arguments: rawjson.Hash(name, args.JSON)[:8], result: rawjson.Hash(main.Value)[:8]}
	changed := false
	if args.Cursor != "" {
		asked, err := parseCursor(args.Cursor, at.arguments)
		if err != nil {
			return nil, err
		}
		at.item, at.char, changed = asked.item, asked.char, asked.result != at.result
	}
	room := limit - pagingRoom
	part, page, next := cutList(object, main, at, room)
	if page.HasMore {
		page.Cursor = next.String()
	}
	page.Changed = changed
	return rawjson.Merge(part, struct {
		Paging paging `json:"paging"`
	}{page}), nil
}

func largest(object rawjson.Object) (main rawjson.Field) {
	for _, field := range object {
		if len(field.Value) > len(main.Value) {
			main = field
		}
	}
	return main
}

func cutList(object rawjson.Object, main rawjson.Field, at cursor, room int) (json.RawMessage, paging, cursor) {
	items, isList := rawjson.Items(main.Value)
	if !isList {
		part, page := cutText(object.JSON(), at.char, room)
		at.char += page.Returned
		return part, page, at
	}
	frame := fit(object.With(main.Name, json.RawMessage("[]")).JSON(), room/2)
	object, _ = rawjson.ParseObject(frame)
	room -= size(frame)
	first := min(at.item, len(items))
	if first < len(items) && size(items[first]) >= room {
		part, page := cutText(items[first], at.char, room)
		if at.char += page.Returned; !page.HasMore {
			at.item, at.char, page.HasMore = first+1, 0, first+1 < len(items)
		}
		return object.With(main.Name, rawjson.Of([]json.RawMessage{part})).JSON(), page, at
	}
	end := first
	for ; end < len(items) && size(items[end]) < room; end++ {
		room -= size(items[end]) + 1
	}
	at.item, at.char = end, 0
	page := paging{Unit: "items", Field: main.Name, Total: len(items), Offset: first, Returned: end - first, HasMore: end < len(items)}
	return object.With(main.Name, rawjson.Of(items[first:end])).JSON(), page, at
}

// placeholder stands for the long text while the rest is measured. No argument or app can hold a NUL.
const placeholder = "\x00"

func cutText(value json.RawMessage, offset, room int) (json.RawMessage, paging) {
	name, text := longestText("", value)
	replace := func(value json.RawMessage, old, with string) json.RawMessage {
		done := false
		return rawjson.Strings(value, func(s string) string {
			if s != old || done {
				return s
			}
			done = true
			return with
		})
	}
	frame := fit(replace(value, text, placeholder), room*2/3)
	runes := []rune(text)
	offset = min(offset, len(runes))
	rest, free := runes[offset:], room-size(frame)
	count := sort.Search(min(len(rest), max(free, 0)), func(n int) bool { return size(rawjson.Of(string(rest[:n+1]))) > free })
	count = min(max(count, 1), len(rest))
	page := paging{Unit: "characters", Field: name, Total: len(runes), Offset: offset, Returned: count, HasMore: count < len(rest)}
	return replace(frame, placeholder, string(rest[:count])), page
}

func longestText(name string, value json.RawMessage) (field, text string) {
	if text, ok := rawjson.Text(value); ok {
		return name, text
	}
	rawjson.Children(value, func(childName string, child json.RawMessage) json.RawMessage {
		if childName == "" {
			childName = name
		}
		if childField, childText := longestText(childName, child); len(childText) > len(text) {
			field, text = childField, childText
		}
		return child
	})
	return field, text
}
