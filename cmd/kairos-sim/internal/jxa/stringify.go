package jxa

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/dop251/goja"
)

// quickenStringify changes no result. goja quotes a text character by character, which for a
// column of long texts is most of a script's computing.
func (s *Script) quickenStringify() {
	json := s.vm.Get("JSON").ToObject(s.vm)
	stringify, _ := goja.AssertFunction(json.Get("stringify"))
	replacer := s.function(func(call goja.FunctionCall) goja.Value { return s.quotedIfLong(call.Argument(1)) })
	s.set(json, "stringify", func(call goja.FunctionCall) goja.Value {
		arguments := call.Arguments
		if len(arguments) == 1 {
			arguments = []goja.Value{arguments[0], replacer}
		}
		text, err := stringify(json, arguments...)
		if err != nil {
			panic(err)
		}
		return text
	})
}

func (s *Script) quotedIfLong(value goja.Value) goja.Value {
	const long = 200
	if _, isText := value.(goja.String); !isText {
		return value
	}
	// Half of a surrogate pair reaches Go as U+FFFD, so only goja can quote it.
	text := value.String()
	if len(text) < long || !utf8.ValidString(text) || strings.Contains(text, "\uFFFD") {
		return value
	}
	return s.vm.ToValue(longText{text})
}

type longText struct{ text string }

var shortEscapes = [...]string{'\b': `\b`, '\t': `\t`, '\n': `\n`, '\f': `\f`, '\r': `\r`, '"': `\"`, '\\': `\\`}

// MarshalJSON escapes just what JavaScript does. goja takes the bytes as they are.
func (l longText) MarshalJSON() ([]byte, error) {
	quoted := append(make([]byte, 0, len(l.text)+len(l.text)/16), '"')
	from := 0
	for at := range len(l.text) {
		char := l.text[at]
		if char >= ' ' && char != '"' && char != '\\' {
			continue
		}
		quoted = append(quoted, l.text[from:at]...)
		from = at + 1
		if escape := shortEscapes[char]; escape != "" {
			quoted = append(quoted, escape...)
		} else {
			quoted = fmt.Appendf(quoted, `\u%04x`, char)
		}
	}
	return append(append(quoted, l.text[from:]...), '"'), nil
}
