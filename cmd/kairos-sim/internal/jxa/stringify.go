package jxa

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/dop251/goja"
)

// quickenStringify changes no result. goja quotes a text character by character, which for a
// column is most of a script's computing.
func (s *Script) quickenStringify() {
	json := s.vm.Get("JSON").ToObject(s.vm)
	stringify, _ := goja.AssertFunction(json.Get("stringify"))
	replacer := s.function(func(call goja.FunctionCall) goja.Value {
		if column, isColumn := columnAsJSON(call.Argument(1)); isColumn {
			return s.vm.ToValue(readyJSON{column})
		}
		return call.Argument(1)
	})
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

// readyJSON is taken by goja as it is.
type readyJSON struct{ bytes []byte }

func (r readyJSON) MarshalJSON() ([]byte, error) { return r.bytes, nil }

// columnAsJSON takes an array of only texts, whole numbers, booleans and nulls.
func columnAsJSON(value goja.Value) (encoded []byte, isColumn bool) {
	array, isObject := value.(*goja.Object)
	if !isObject || array.ClassName() != "Array" {
		return nil, false
	}
	encoded = []byte{'['}
	for at := range int(array.Get("length").ToInteger()) {
		if at > 0 {
			encoded = append(encoded, ',')
		}
		encoded, isColumn = appendPlain(encoded, array.Get(strconv.Itoa(at)))
		if !isColumn {
			return nil, false
		}
	}
	return append(encoded, ']'), true
}

func appendPlain(encoded []byte, value goja.Value) (longer []byte, isPlain bool) {
	if _, isObject := value.(*goja.Object); isObject || value == nil {
		return nil, false
	}
	if _, isSymbol := value.(*goja.Symbol); isSymbol {
		return nil, false
	}
	switch plain := value.Export().(type) {
	case nil:
		return append(encoded, "null"...), true
	case bool:
		return strconv.AppendBool(encoded, plain), true
	case int64:
		return strconv.AppendInt(encoded, plain, 10), true
	case string:
		// Half of a surrogate pair reaches Go as U+FFFD, so only goja can quote it.
		return appendQuoted(encoded, plain), utf8.ValidString(plain) && !strings.Contains(plain, "\uFFFD")
	}
	return nil, false
}

var shortEscapes = [...]string{'\b': `\b`, '\t': `\t`, '\n': `\n`, '\f': `\f`, '\r': `\r`, '"': `\"`, '\\': `\\`}

// appendQuoted escapes just what JavaScript does.
func appendQuoted(quoted []byte, text string) []byte {
	quoted = append(quoted, '"')
	from := 0
	for at := range len(text) {
		char := text[at]
		if char >= ' ' && char != '"' && char != '\\' {
			continue
		}
		quoted = append(quoted, text[from:at]...)
		from = at + 1
		if escape := shortEscapes[char]; escape != "" {
			quoted = append(quoted, escape...)
		} else {
			quoted = fmt.Appendf(quoted, `\u%04x`, char)
		}
	}
	return append(append(quoted, text[from:]...), '"')
}
