package safetext

import "testing"

func TestVisible(t *testing.T) {
	const scotland = "🏴\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F"
	for _, needed := range []string{"👩\u200d💻", "❤\ufe0f\u200d🔥", "1\ufe0f\u20e3", "می\u200cخواهم", "क्\u200dष", scotland, "a\n\tb"} {
		if got := Visible(needed); got != needed {
			t.Errorf("%q became %q", needed, got)
		}
	}
	for _, hidden := range []string{"a\u202eb", "a\u200b\u2066b", "a\u200db", "a\U000E0049\U000E0067b", "a\x1b\u009bb", "a\u3164\u00adb", "a\ufe0f\U000E0100b"} {
		if got := Visible(hidden); got != "ab" {
			t.Errorf("%q became %q", hidden, got)
		}
	}
}
