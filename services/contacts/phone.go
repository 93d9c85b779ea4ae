package contacts

import (
	"strings"

	"kairos/shared/text/fold"
	"kairos/shared/text/lazy"
)

// phoneNumber has neither an extension, nor the digits that only lead into a national or an international call.
type phoneNumber struct {
	digits string
	// hasCountry says that digits starts with a country code.
	hasCountry bool
}

var (
	looksDialled = lazy.Regexp(`^(tel:)?[\d\s+()./-]+(\s*(x|ext\.?|,|;)\s*\d+)?$`)
	notDialled   = lazy.Regexp(`\(0\)|\d\s*(x|ext\.?|,|;).*$|\D`)
	abroad       = lazy.Regexp(`^[^\d+]*(\+|00|011[ -])`)
)

const longestCountryCode = 3

func parseNumber(text string) phoneNumber {
	text = fold.Text(text)
	prefix := abroad().FindString(text)
	digits := notDialled().ReplaceAllStringFunc(text[len(prefix):], func(match string) string {
		if match[0] >= '0' && match[0] <= '9' {
			return match[:1]
		}
		return ""
	})
	// 011 is also how some national numbers start.
	isAreaCode := strings.Contains(prefix, "011") && len(digits) < 10
	if isAreaCode {
		return phoneNumber{digits: "11" + digits}
	}
	return phoneNumber{strings.TrimLeft(digits, "0"), prefix != ""}
}

// finds takes a short number as a part of the stored one. A whole one must be that number.
func (n phoneNumber) finds(stored phoneNumber) bool {
	const shortestPart, shortestWhole = 3, 9
	switch {
	case len(n.digits) < shortestPart:
		return false
	case n.same(stored):
		return true
	case n.hasCountry:
		return len(n.digits) <= shortestWhole && strings.HasPrefix(stored.digits, n.digits)
	}
	return len(n.digits) < shortestWhole && strings.Contains(stored.digits, n.digits)
}

// same lets either number lack the country code.
func (n phoneNumber) same(other phoneNumber) bool {
	if n.digits == other.digits {
		return n.digits != ""
	}
	long, short := n, other
	if len(short.digits) > len(long.digits) || (len(short.digits) == len(long.digits) && short.hasCountry) {
		long, short = short, long
	}
	if short.hasCountry {
		return long.isWithStrayZero(short.digits)
	}
	// Russia and Hungary lead into a national call with 8 and 06.
	for country, lead := range map[string]string{"7": "8", "36": "6"} {
		if rest, leads := strings.CutPrefix(short.digits, lead); leads && long.hasCountry && long.digits == country+rest {
			return true
		}
	}
	// Seven digits are a whole number in small countries, and elsewhere lack the area code.
	shortest := 8
	if long.hasCountry {
		shortest = 7
	}
	country, endsAlike := strings.CutSuffix(long.digits, short.digits)
	return endsAlike && len(short.digits) >= shortest && len(country) <= longestCountryCode
}

// isWithStrayZero reports that the number is digits with the national zero left after the country code.
func (n phoneNumber) isWithStrayZero(digits string) bool {
	for at := 1; at <= min(longestCountryCode, len(digits)); at++ {
		if n.digits == digits[:at]+"0"+digits[at:] {
			return true
		}
	}
	return false
}
