package safetext

import "testing"

func TestWhatEmojiAndScriptsNeedStays(t *testing.T) {
	for name, text := range map[string]string{
		"a profession":              "👩\u200d💻",
		"a family with skin tones":  "👩🏽\u200d❤\ufe0f\u200d💋\u200d👨🏿",
		"a burning heart":           "❤\ufe0f\u200d🔥",
		"a shaking head":            "🙂\u200d↔\ufe0f",
		"a keycap":                  "1\ufe0f\u20e3",
		"a letter as an emoji":      "ℹ\ufe0f ‼\ufe0f ©\ufe0e",
		"the flag of Scotland":      "🏴\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F",
		"Persian":                   "می\u200cخواهم ۱۰\u200cها",
		"Devanagari":                "क्\u200dष",
		"Malayalam":                 "അവന്\u200d വന്നു",
		"a Japanese name":           "葛\U000E0100飾 辻\ufe00",
		"Mongolian":                 "ᠭᠠᠷ\u180eᠠ ᠠ\u180b",
		"Khmer words":               "ខ្ញុំ\u200bទៅ",
		"the Arabic end of a verse": "\u06dd١٢",
		"lines and tabs":            "a\n\tb",
	} {
		t.Run(name, func(t *testing.T) {
			if got := Visible(text); got != text {
				t.Errorf("%+q became %+q", text, got)
			}
		})
	}
}

func TestWhatOnlyHidesOrReordersGoes(t *testing.T) {
	for text, want := range map[string]string{
		"a\u202eb":                        "ab",
		"\ufeffa\u200b\u2066b\u200f":      "ab",
		"a\u200db":                        "ab",
		"a\U000E0049\U000E0067b":          "ab",
		"a\x1b\u009bb":                    "ab",
		"a\u3164\u00adb":                  "ab",
		"a\ufe0f\U000E0100b":              "ab",
		"😀\ufe0f\ufe01\U000E0100\ufe0f":   "😀\ufe0f",
		"葛\U000E0100\U000E0148\U000E0149": "葛\U000E0100",
		"می\u200c\u200d\u200c\u200dخ":     "می\u200cخ",
		"🏴\U000E0068\U000E0069\U000E007F": "🏴",
		"it’\u200ds":                      "it’s",
		"one\r\ntwo\rthree\vfour\ffive":   "one\ntwo\nthree\nfour\nfive",
	} {
		if got := Visible(text); got != want {
			t.Errorf("%+q became %+q", text, got)
		}
	}
}

func TestJSON(t *testing.T) {
	for _, c := range []struct{ name, value, want string }{
		{"at any depth", "{\"a\":[{\"b\":\"x\u202ey\"},1],\"c\":null}", `{"a":[{"b":"xy"},1],"c":null}`},
		{"escaped", `["x\u200by","\udb40\udc41z","\u001b[0m","C:\\users"]`, `["xy","z","[0m","C:\\users"]`},
		{"in a name", "{\"x\u200by\":1}", `{"xy":1}`},
		{"a change that drops them", `{"field":"notes","from":"a\u200f b\u00ad\u00ad","to":"a b!"}`,
			`{"field":"notes","from":"a⟨invisible character⟩ b⟨2 invisible characters⟩","to":"a b!"}`},
		{"a change that adds them", `{"field":"title","from":"ab","to":"a\u202eb"}`, `{"field":"title","from":"ab","to":"a⟨invisible character⟩b"}`},
		{"a change that keeps them", `{"field":"notes","from":"a\u200f","to":"a\u200f b"}`, `{"field":"notes","from":"a","to":"a b"}`},
		{"a message is no change", `{"from":"a\u200f","to":"b"}`, `{"from":"a","to":"b"}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := string(JSON([]byte(c.value))); got != c.want {
				t.Errorf("got %s", got)
			}
		})
	}
}

func TestAsStored(t *testing.T) {
	const text = "\u200fRent\u00ad is\u200b due ❤\ufe0f\u200b, pa\u00adid or p\u00adaid"
	for passage, want := range map[string]string{
		"Rent is": "Rent\u00ad is", "is due ❤\ufe0f": "is\u200b due ❤\ufe0f", "due": "due", "paid": "paid", "absent": "absent", "": "",
	} {
		if got := AsStored(passage, text); got != want {
			t.Errorf("%+q is stored as %+q", passage, got)
		}
	}
}
