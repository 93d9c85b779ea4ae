// Package shape makes results fit a client: it cleans them, cuts reads into parts, and shortens what cannot be cut.
package shape

import (
	"encoding/json"
	"sort"
	"unicode/utf8"

	"kairos/shared/api/result"
	"kairos/shared/text/rawjson"
	"kairos/shared/tool"
)

// pagingRoom is kept free in every part for the paging member.
const pagingRoom = 260

// Read is a tool's answer as the client gets it: cleaned, and cut to the part that the call asks for.
// A picture's bytes are kept out of the cutting, and go only to a client that can show them.
func Read(whole json.RawMessage, def tool.Def, args tool.Arguments, limit int, takesPictures bool) (json.RawMessage, error) {
	rest, picture := result.SplitPicture(withSearchHint(Clean(whole), def, args))
	part, err := pageOf(rest, def.Name, args, limit)
	if err != nil || picture == nil || !takesPictures {
		return part, err
	}
	return result.JoinPicture(part, picture), nil
}

// SizeOf is how many characters a value takes in a result.
func SizeOf(value any) int { return size(rawjson.Of(value)) }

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

// page is one part of a value. next is where the following part starts, if paging has more.
type page struct {
	value  json.RawMessage
	paging result.Paging
	next   position
}

// pageOf returns the part of a result that the cursor asks for. It cuts the result's largest list
// by items. An item that is too large alone is cut in the same way, and what has no list to
// cut, by the characters of its longest text.
func pageOf(whole json.RawMessage, name string, args tool.Arguments, limit int) (json.RawMessage, error) {
	if args.Cursor == "" && size(whole) <= limit {
		return whole, nil
	}
	object, err := rawjson.ParseObject(whole)
	if err != nil {
		return nil, err
	}
	main := largest(object)
	current := cursor{arguments: rawjson.Hash(name, args.JSON)[:8], result: rawjson.Hash(main.Value)[:8]}
	asked := current
	if args.Cursor != "" {
		if asked, err = parseCursor(args.Cursor, current.arguments); err != nil {
			return nil, err
		}
	}
	room := limit - pagingRoom
	var part page
	if _, isList := rawjson.Items(main.Value); isList {
		part = cutList(object, main, asked.position, room)
	} else {
		part = cutText(whole, asked.char, room)
	}
	if part.paging.HasMore {
		current.position = part.next
		part.paging.Cursor = current.String()
	}
	part.paging.Changed = asked.result != current.result
	return rawjson.Merge(part.value, result.Paged{Paging: part.paging}), nil
}

func largest(object rawjson.Object) (main rawjson.Field) {
	for _, field := range object {
		if len(field.Value) > len(main.Value) {
			main = field
		}
	}
	return main
}

// emptied is the object with nothing in this list.
func emptied(object rawjson.Object, list rawjson.Field) json.RawMessage {
	return object.With(list.Name, json.RawMessage("[]")).JSON()
}

func cutList(object rawjson.Object, list rawjson.Field, at position, room int) page {
	frame := Shorten(emptied(object, list), room/2)
	object, _ = rawjson.ParseObject(frame)
	room -= size(frame)
	items, _ := rawjson.Items(list.Value)
	index, within := at.enter()
	first := min(index, len(items))

	if first < len(items) && size(items[first]) >= room {
		part := cutItem(items[first], within, room)
		part.value = object.With(list.Name, rawjson.Of([]json.RawMessage{part.value})).JSON()
		if part.paging.HasMore {
			part.next = part.next.inside(first)
		} else {
			part.next = position{}.inside(first + 1)
			part.paging.HasMore = first+1 < len(items)
		}
		return part
	}
	end := first
	for end < len(items) && size(items[end]) < room {
		room -= size(items[end]) + 1
		end++
	}
	return page{
		value:  object.With(list.Name, rawjson.Of(items[first:end])).JSON(),
		paging: result.Paging{Unit: "items", Field: list.Name, Total: len(items), Offset: first, Returned: end - first, HasMore: end < len(items)},
		next:   position{}.inside(end),
	}
}

// cutItem cuts an item by a list of its own, if the rest of it is small enough to repeat in
// every part. Otherwise its long text matters more.
func cutItem(item json.RawMessage, at position, room int) page {
	object, _ := rawjson.ParseObject(item)
	list := largest(object)
	_, isList := rawjson.Items(list.Value)
	if isList && size(emptied(object, list)) <= room/2 {
		return cutList(object, list, at, room)
	}
	return cutText(item, at.char, room)
}

// placeholder stands for the long text while the rest is measured. No argument or app can hold a NUL.
const placeholder = "\x00"

func cutText(value json.RawMessage, offset, room int) page {
	name, text := longestText("", value)
	frame := Shorten(replaceFirst(value, text, placeholder), room*2/3)
	runes := []rune(text)
	offset = min(offset, len(runes))
	rest := runes[offset:]
	free := room - size(frame)
	count := sort.Search(min(len(rest), max(free, 0)), func(n int) bool { return size(rawjson.Of(string(rest[:n+1]))) > free })
	count = min(max(count, 1), len(rest))
	return page{
		value:  replaceFirst(frame, placeholder, string(rest[:count])),
		paging: result.Paging{Unit: "characters", Field: name, Total: len(runes), Offset: offset, Returned: count, HasMore: count < len(rest)},
		next:   position{char: offset + count},
	}
}

// replaceFirst replaces the first string in the value that equals old.
func replaceFirst(value json.RawMessage, old, with string) json.RawMessage {
	done := false
	return rawjson.Strings(value, func(s string) string {
		if s != old || done {
			return s
		}
		done = true
		return with
	})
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
			field = childField
			text = childText
		}
		return child
	})
	return field, text
}
