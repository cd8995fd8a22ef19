package value

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
)

func checkRange(n int64, t *Type) error {
	if t.Unsigned {
		if n < 0 || t.Bits < 64 && n>>t.Bits != 0 {
			return fmt.Errorf("%d overflows uint%d", n, t.Bits)
		}
	} else if top := n >> (t.Bits - 1); top != 0 && top != -1 {
		return fmt.Errorf("%d overflows %s", n, t)
	}
	return nil
}

// decimalNumber bounds the exponent, so that no input asks for a huge power.
var decimalNumber = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,3})?$`)

const longestNumber = 808 // 400 digits on each side of the point, with signs and an exponent

func parseExact(s string) (*big.Rat, bool) {
	if len(s) > longestNumber || !decimalNumber.MatchString(s) {
		return nil, false
	}
	return new(big.Rat).SetString(s)
}

func parseInt(s string, t *Type) (Value, error) {
	n, err := strconv.ParseInt(s, 10, 64)
	if err != nil {
		r, ok := parseExact(s)
		switch {
		case !ok || !r.IsInt():
			return Value{}, fmt.Errorf("%s is not an integer", Quote(s))
		case !r.Num().IsInt64() && r.Num().IsUint64() && t.pastLong:
			return OfDecimal(r.Num().String()), nil
		case !r.Num().IsInt64() && t.Unsigned:
			return Value{}, fmt.Errorf("%s overflows uint%d", s, t.Bits)
		case !r.Num().IsInt64():
			return Value{}, fmt.Errorf("%s overflows %s", s, t)
		}
		n = r.Num().Int64()
	}
	return OfInt(n), checkRange(n, t)
}

// parseDecimal gives a number the scale of t, or if t has none, keeps that which is written.
func parseDecimal(s string, t *Type) (Value, error) {
	if isSpeltAs(s, t) {
		return text(Decimal, s), nil
	}
	return respellDecimal(s, t)
}

// isSpeltAs reports whether respellDecimal would leave s as it is. Most decimals are such, and need no arithmetic.
func isSpeltAs(s string, t *Type) bool {
	if isNumber, _ := scanNumber(s); !isNumber || len(s) > longestNumber || strings.ContainsAny(s, "eE") {
		return false
	}
	if isNegativeZero := s[0] == '-' && strings.Trim(s, "-0.") == ""; isNegativeZero {
		return false
	}
	digits, places := text(Decimal, s).Digits()
	return t.Precision == 0 || places == t.Scale && digits <= t.Precision
}

func respellDecimal(s string, t *Type) (Value, error) {
	r, ok := parseExact(s)
	if !ok {
		return Value{}, fmt.Errorf("%s is not a decimal number", Quote(s))
	}
	places, _ := r.FloatPrec()
	scale := t.Scale
	if t.Precision == 0 {
		scale = max(places, writtenPlaces(s))
	}
	v := text(Decimal, r.FloatString(scale))
	if digits, _ := v.Digits(); places > scale || t.Precision > 0 && digits > t.Precision {
		return Value{}, fmt.Errorf("%s does not fit %s", s, t)
	}
	return v, nil
}

func writtenPlaces(s string) int {
	_, fraction, _ := strings.Cut(s, ".")
	if strings.ContainsAny(s, "eE") {
		return 0
	}
	return len(fraction)
}

// Digits returns how many digits a Decimal has in all, and after the point.
func (v Value) Digits() (precision, scale int) {
	whole, fraction, _ := strings.Cut(strings.TrimLeft(v.Text(), "-0"), ".")
	return len(whole) + len(fraction), len(fraction)
}

// WithoutScale returns a Decimal without the zeros at the end of its fraction, and any other value as it is.
func WithoutScale(v Value) Value {
	if v.Kind() != Decimal || !strings.Contains(v.Text(), ".") {
		return v
	}
	return text(Decimal, strings.TrimSuffix(strings.TrimRight(v.Text(), "0"), "."))
}

// WithWrittenScale returns v for a message, in which an untyped 20.30 is not to become 20.3.
func WithWrittenScale(v Value) Value {
	return MapScalars(v, func(v Value) Value {
		if number, _ := scanNumber(v.Text()); number && v.Kind() == Plain && writtenPlaces(v.Text()) > 0 {
			return OfDecimal(v.Text())
		}
		return v
	})
}

// isDouble reports whether a JSON number is f, to as many digits as it has.
func isDouble(s string, f float64) bool {
	const alwaysKept = 15
	mantissa, _, _ := strings.Cut(strings.ToLower(s), "e")
	digits := strings.Trim(strings.Replace(mantissa, ".", "", 1), "-0")
	if len(digits) <= alwaysKept {
		return true
	}
	written, ok := parseExact(s)
	rounded, _ := parseExact(strconv.FormatFloat(f, 'e', len(digits)-1, 64))
	shortest, _ := parseExact(strconv.FormatFloat(f, 'e', -1, 64))
	return !ok || written.Cmp(rounded) == 0 || written.Cmp(shortest) == 0
}

func isNonFinite(s string) bool { return s == "NaN" || s == "Infinity" || s == "-Infinity" }

func parseFloat(s string, t *Type) (Value, error) {
	bits := 64
	if t.Kind == Float32 {
		bits = 32
	}
	f, err := strconv.ParseFloat(s, bits)
	if errors.Is(err, strconv.ErrRange) {
		return Value{}, fmt.Errorf("%s overflows %s", Quote(s), t)
	}
	if err != nil || strings.ContainsAny(s, "xX_") {
		switch strings.ToLower(s) { // YAML's spellings
		case ".nan":
			f = math.NaN()
		case ".inf", "+.inf":
			f = math.Inf(1)
		case "-.inf":
			f = math.Inf(-1)
		default:
			return Value{}, fmt.Errorf("%s is not a number", Quote(s))
		}
	}
	if bits == 32 {
		return OfFloat32(float32(f)), nil
	}
	return OfFloat(f), nil
}

func parseBool(s string) (Value, error) {
	switch strings.ToLower(s) {
	case "true", "yes", "1":
		return OfBool(true), nil
	case "false", "no", "0":
		return OfBool(false), nil
	}
	return Value{}, fmt.Errorf("%s is not true or false", Quote(s))
}

// resolvePlain reads a scalar that meets no type: it is a number or a boolean
// only if JSON would write it so. A number that a double would round is a Decimal.
func resolvePlain(s string) Value {
	number, integer := scanNumber(s)
	switch {
	case s == "true" || s == "false":
		return OfBool(s == "true")
	case integer:
		if n, err := strconv.ParseInt(s, 10, 64); err == nil {
			return OfInt(n)
		}
		return text(Decimal, s)
	case number:
		f, err := strconv.ParseFloat(s, 64)
		if err == nil && (len(s) <= 16 || isDouble(s, f)) {
			return OfFloat(f)
		}
		if exact, exactErr := parseDecimal(s, scalarTypes[Decimal]); err == nil && exactErr == nil {
			return exact
		}
	}
	return OfString(s)
}

// scanNumber reports whether s is a JSON number, and whether it has digits only.
func scanNumber(s string) (number, integer bool) {
	digits := func() bool {
		n := 0
		for n < len(s) && s[n] >= '0' && s[n] <= '9' {
			n++
		}
		s = s[n:]
		return n > 0
	}
	s = strings.TrimPrefix(s, "-")
	if len(s) > 1 && s[0] == '0' && s[1] >= '0' && s[1] <= '9' || !digits() {
		return false, false
	}
	if s == "" {
		return true, true
	}
	if s[0] == '.' {
		s = s[1:]
		if !digits() {
			return false, false
		}
	}
	if s != "" && (s[0] == 'e' || s[0] == 'E') {
		s = s[1:]
		if s != "" && (s[0] == '+' || s[0] == '-') {
			s = s[1:]
		}
		if !digits() {
			return false, false
		}
	}
	return s == "", false
}
