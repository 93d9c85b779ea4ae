// Package shape makes results fit a client: it cleans them, cuts reads into parts, and shortens what cannot be cut.
package shape

import (
	"encoding/json"
	"sort"
	"sync"
	"unicode/utf8"

	"kairos/shared/api/result"
	"kairos/shared/text/rawjson"
	"kairos/shared/tool"
)

// pagingRoom is kept free in every part for the paging member.
const pagingRoom = 260

// Answer is a read's result, cleaned and ready to be cut. Each part costs only what it shows.
type Answer struct {
	whole json.RawMessage
	// picture is kept out of the cutting, and goes only to a client that can show it.
	picture *result.Picture
	// start is the cursor of the first part. It and cut are set if the result is given in parts.
	start cursor
	cut   cutter
}

// NewAnswer prepares a result for parts of at most limit characters. It cuts the result's largest list
// by items. An item that is too large alone is cut in the same way, and what has no list to
// cut, by the characters of its longest text.
func NewAnswer(whole json.RawMessage, def tool.Def, args tool.Arguments, limit int) (*Answer, error) {
	a := &Answer{}
	a.whole, a.picture = result.SplitPicture(withSearchHint(Clean(whole), def, args))
	if args.Cursor == "" && size(a.whole) <= limit {
		return a, nil
	}
	object, err := rawjson.ParseObject(a.whole)
	if err != nil {
		return nil, err
	}
	main := largest(object)
	a.start = cursor{arguments: rawjson.Hash(def.Name, args.JSON)[:8], result: rawjson.Hash(main.Value)[:8]}
	if _, isList := rawjson.Items(main.Value); isList {
		a.cut = listCutter(object, main, limit-pagingRoom)
	} else {
		a.cut = textCutter(a.whole, limit-pagingRoom)
	}
	return a, nil
}

// Bytes is the size of the result without its picture.
func (a *Answer) Bytes() int { return len(a.whole) }

// Part is what the client gets for a cursor, which is empty for the first.
func (a *Answer) Part(cursorText string, takesPictures bool) (_ json.RawMessage, err error) {
	value := a.whole
	if a.cut != nil {
		asked, next := a.start, a.start
		if cursorText != "" {
			if asked, err = parseCursor(cursorText, a.start.arguments); err != nil {
				return nil, err
			}
		}
		part := a.cut(asked.position)
		if part.paging.HasMore {
			next.position = part.next
			part.paging.Cursor = next.String()
		}
		part.paging.Changed = asked.result != a.start.result
		value = rawjson.Merge(part.value, result.Paged{Paging: part.paging})
	}
	if a.picture == nil || !takesPictures {
		return value, nil
	}
	return result.JoinPicture(value, a.picture), nil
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

// cutter gives the part of a value that starts at a position.
type cutter func(position) page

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

func listCutter(object rawjson.Object, list rawjson.Field, room int) cutter {
	frame := Shorten(emptied(object, list), room/2)
	object, _ = rawjson.ParseObject(frame)
	room -= size(frame)
	items, _ := rawjson.Items(list.Value)
	tooLarge := map[int]func() cutter{}
	for i, item := range items {
		if len(item) >= room && size(item) >= room {
			tooLarge[i] = sync.OnceValue(func() cutter { return itemCutter(item, room) })
		}
	}
	return func(at position) page {
		index, within := at.enter()
		first := min(index, len(items))
		if cutterOf := tooLarge[first]; cutterOf != nil {
			part := cutterOf()(within)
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
		for left := room; end < len(items) && size(items[end]) < left; end++ {
			left -= size(items[end]) + 1
		}
		return page{
			value:  object.With(list.Name, rawjson.Of(items[first:end])).JSON(),
			paging: result.Paging{Unit: "items", Field: list.Name, Total: len(items), Offset: first, Returned: end - first, HasMore: end < len(items)},
			next:   position{}.inside(end),
		}
	}
}

// itemCutter cuts an item by a list of its own, if the rest of it is small enough to repeat in
// every part. Otherwise its long text matters more.
func itemCutter(item json.RawMessage, room int) cutter {
	object, _ := rawjson.ParseObject(item)
	list := largest(object)
	_, isList := rawjson.Items(list.Value)
	if isList && size(emptied(object, list)) <= room/2 {
		return listCutter(object, list, room)
	}
	return textCutter(item, room)
}

// placeholder stands for the long text while the rest is measured. No argument or app can hold a NUL.
const placeholder = "\x00"

func textCutter(value json.RawMessage, room int) cutter {
	name, text := longestText("", value)
	frame := Shorten(replaceFirst(value, text, placeholder), room*2/3)
	runes := []rune(text)
	free := room - size(frame)
	return func(at position) page {
		offset := min(at.char, len(runes))
		rest := runes[offset:]
		count := sort.Search(min(len(rest), max(free, 0)), func(n int) bool { return size(rawjson.Of(string(rest[:n+1]))) > free })
		count = min(max(count, 1), len(rest))
		return page{
			value:  replaceFirst(frame, placeholder, string(rest[:count])),
			paging: result.Paging{Unit: "characters", Field: name, Total: len(runes), Offset: offset, Returned: count, HasMore: count < len(rest)},
			next:   position{char: offset + count},
		}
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
