package jsonvalue_test

import (
	"math"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/twsrun/twsrun/internal/value"
	"github.com/twsrun/twsrun/internal/value/jsonvalue"
)

func TestUntypedValuesKeepTheirKinds(t *testing.T) {
	pair := []value.Value{value.OfInt(1), value.OfString("NaN")}
	for _, v := range []value.Value{
		value.OfFloat(2), value.OfFloat32(0.1), value.OfFloat(math.NaN()), value.OfBytes([]byte{0xff}),
		value.OfDate(0), value.OfTime(1), value.OfDuration(1), value.OfString("1"), value.OfMap(pair), value.OfList(pair),
		value.OfStruct(value.Shape("$double"), value.OfInt(1)),
	} {
		text := jsonvalue.Append(nil, v, value.AnyType)
		back, err := jsonvalue.Parse(text)
		if err == nil {
			back, err = jsonvalue.Decode(back, value.AnyType)
		}
		if err != nil || back.Kind() != v.Kind() || value.Compare(back, v) != 0 {
			t.Errorf("%s came back as the %s %s, %v", text, back.Kind(), back, err)
		}
	}
}

func TestWhatIsNotOneValueIsRefused(t *testing.T) {
	for _, text := range []string{"", "1 2", `{"a":1,"a":2}`, "[1,", strings.Repeat("[", 101) + strings.Repeat("]", 101)} {
		if v, err := jsonvalue.Parse([]byte(text)); err == nil {
			t.Errorf("%q was read as %s", text, v)
		}
	}
}

func FuzzRoundTrip(f *testing.F) {
	f.Add(`{"a":[1,2.50,1e400,null,"\u00e9"],"b":{"$double":"NaN"}}`)
	f.Add(`[123456789012345678901234567890.10,-0.0]`)
	read := func(text []byte) (value.Value, error) {
		v, err := jsonvalue.Parse(text)
		if err != nil {
			return v, err
		}
		return jsonvalue.Decode(v, value.AnyType)
	}
	f.Fuzz(func(t *testing.T, text string) {
		v, err := read([]byte(text))
		if err != nil {
			return
		}
		if back, err := read(jsonvalue.Append(nil, v, value.AnyType)); err != nil || value.Compare(back, v) != 0 {
			t.Errorf("%s came back as %s, %v", v, back, err)
		}
	})
}

func FuzzReadUntypedIsReadAndThenDecode(f *testing.F) {
	f.Add(`[[0,"update",0,[1,2.50,-0,null,true]],{"$double":"NaN"},{"a":[{"$date":"2020-01-01"}]},[],"1"]`)
	f.Add(`[1,2,3,4,5,6,7,8,9,10,123456789012345678901234567890]`)
	f.Add(`[{"$what":1}]`)
	f.Add(`[1,`)
	f.Add(strings.Repeat("[", 100) + strings.Repeat("]", 100))
	f.Add(strings.Repeat("[", 101) + strings.Repeat("]", 101))
	f.Fuzz(func(t *testing.T, text string) {
		want, wantErr := jsonvalue.Read(jsontext.NewDecoder(strings.NewReader(text)))
		if wantErr == nil {
			want, wantErr = jsonvalue.Decode(want, value.AnyType)
		}
		got, err := jsonvalue.ReadUntyped(jsontext.NewDecoder(strings.NewReader(text)))
		if (err == nil) != (wantErr == nil) {
			t.Fatalf("the error is %v, and should be %v", err, wantErr)
		}
		spelt := func(v value.Value) string { return string(jsonvalue.Append(nil, v, value.AnyType)) }
		if err == nil && spelt(got) != spelt(want) {
			t.Errorf("got %s, want %s", spelt(got), spelt(want))
		}
	})
}
