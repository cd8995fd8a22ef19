package data_test

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/twsrun/twsrun/internal/data"
	"github.com/twsrun/twsrun/internal/query"
	"github.com/twsrun/twsrun/internal/value"
)

// kcatDump is what kcat 1.7.1 has printed. Its second key has every byte, and its last record is a tombstone.
const kcatDump = "testdata/kcat.jsonl"

func topicAt(path string) data.Spec {
	return data.Spec{Path: path, Type: query.KafkaRow, Topic: true, Partial: true}
}

func everyByte() string {
	all := make([]byte, 256)
	for i := range all {
		all[i] = byte(i)
	}
	return string(all)
}

func TestADumpByKcatKeepsEveryByte(t *testing.T) {
	rows, err := data.ReadAll(topicAt(kcatDump))
	if err != nil || len(rows) != 3 {
		t.Fatal(rows, err)
	}
	const first = `{"headers":[{"key":"trace","value":"/wAi"},{"key":"none","value":null}],"key":"ann","offset":0,` +
		`"partition":0,"timestamp":"2025-01-01T00:00:04Z","timestampType":0,` +
		`"value":"{\"user\": \"ann\", \"price\": 1.50, \"note\": \"é\"}"}`
	if got := rows[0].String(); got != first {
		t.Error(got)
	}
	if key, _ := rows[1].Field("key"); key.Kind() != value.Bytes || key.Text() != everyByte() {
		t.Errorf("the key is %q", key.Text())
	}
	if got := read(data.Spec{Path: kcatDump, Type: schema(t, "key binary")}); !strings.HasPrefix(got, `[{"key":"YW5u"}`) {
		t.Errorf("a binary field has %s", got)
	}
}

func TestTheDumpsOfOtherTools(t *testing.T) {
	const sparks = `{"key":"YW5u","value":"/w==","timestampType":0}` + "\n"
	for _, c := range []struct{ name, file, text, want string }{
		{"rpk", "a.json", `{"topic": "t", "key": "7", "headers": [{"key": "a", "value": "b"}], "timestamp": 1735689604000}`,
			`"headers":[{"key":"a","value":"b"}],"key":"7","offset":null,"partition":null,"timestamp":"2025-01-01T00:00:04Z"`},
		{"rpk on bytes", "a.json", `{"value": "\ufffd"}`, "dump a binary topic with kcat"},
		{"Spark", "a.json", sparks,
			`"key":"ann","offset":null,"partition":null,"timestamp":null,"timestampType":0,"value":"/w=="`},
		{"Spark after a cast", "a.json", `{"value":"{}","timestampType":0} {"value":"abcd","timestampType":0}`,
			`"value":"abcd"`},
		{"base64 by chance", "a.json", sparks + `{"key":"ann","timestampType":0}`,
			"2:2: the column key has been base64 so far"},
		{"digits", "a.csv", "Key,Value\n007,1.50",
			`"key":"007","offset":null,"partition":null,"timestamp":null,"timestampType":null,"value":"1.50"`},
		{"a payload as an object", "a.json", `{"value":{"p":1.50}}`, `"value":{"p":1.50}`},
		{"two topics", "a.json", `{"topic":"a","key":1} {"topic":"b","key":1}`, `records of both "a" and "b"`},
		{"only payloads", "a.json", `{"user":"ann"}`, "this is not a Kafka record"},
	} {
		spec, said := topicAt(save(t, c.file, c.text)), ""
		spec.Warn = func(warning string) { said += warning }
		if got := read(spec); !strings.Contains(got+said, c.want) {
			t.Errorf("%s: %s %s", c.name, got, said)
		}
	}
}

func cut(path, output string, d data.Disguise) (string, error) {
	var out strings.Builder
	in := data.Spec{Path: path, Type: value.RowType, Warn: func(string) {}}
	d.Secret = []byte("s")
	_, err := data.Cut{Input: in, Output: output, Disguise: d}.Write(&out)
	return out.String(), err
}

func TestACutOfKcatsDumpIsTheSameDump(t *testing.T) {
	text, err := cut(kcatDump, "o.jsonl.zst", data.Disguise{})
	if got, want := read(topicAt(save(t, "o.jsonl.zst", text))), read(topicAt(kcatDump)); err != nil || got != want {
		t.Errorf("%v\n%s\n%s", err, got, want)
	}
	if _, err := cut(kcatDump, "o.csv", data.Disguise{}); err == nil || !strings.Contains(err.Error(), "only a .jsonl") {
		t.Error(err)
	}
}

func TestACutMasksWithinAPayloadAsItDoesAColumn(t *testing.T) {
	plain, err := cut(save(t, "a.csv", "user\nann"), "o.csv", data.Disguise{Mask: []string{"user"}})
	mask := regexp.MustCompile(`m[0-9a-f]{20}`).FindString(plain)
	if err != nil || mask == "" {
		t.Fatal(plain, err)
	}
	for _, name := range []string{"user", "payload.user"} {
		text, err := cut(kcatDump, "o.jsonl", data.Disguise{Mask: []string{name}})
		want := `"key":"` + mask + `","payload":"{\"user\": \"` + mask + `\", \"price\": 1.50, `
		if err != nil || !strings.Contains(text, want) || strings.Contains(text, "ann") || strings.Count(text, mask) != 3 {
			t.Errorf("%s: %v\n%s", name, err, text)
		}
	}
	sparks := save(t, "a.json", `{"value":"eyJ1c2VyIjoiYW5uIn0=","timestampType":0}`)
	text, err := cut(sparks, "o.jsonl", data.Disguise{Mask: []string{"user"}})
	if got := read(topicAt(save(t, "o.jsonl", text))); err != nil || !strings.Contains(got, mask) {
		t.Error(got, err)
	}
}

func TestASampleByAPayloadKeepsTheSameKeysWithTheirTombstones(t *testing.T) {
	var keys, dump strings.Builder
	for key := range strings.SplitSeq("abcdefghijklmnop", "") {
		keys.WriteString(`{"user":"` + key + `"}`)
		dump.WriteString(`{"key":"` + key + `","value":"{\"user\":\"` + key + `\"}"} {"key":"` + key + `","value":null}`)
	}
	sample := data.Disguise{Key: []string{"user"}, Sample: 0.5}
	plain, _ := cut(save(t, "a.json", keys.String()), "o.csv", sample)
	text, err := cut(save(t, "a.json", dump.String()), "o.csv", sample)
	kept := strings.Fields(plain)[1:]
	if err != nil || len(kept) == 0 || len(kept) == 16 || len(strings.Fields(text)) != 1+2*len(kept) {
		t.Fatalf("%v: %v\n%s", err, kept, text)
	}
	for _, key := range kept {
		if strings.Count(text, "\n"+key+",") != 2 {
			t.Errorf("key %s is not there twice:\n%s", key, text)
		}
	}
}

func TestAMaskLeavesNoCopyUnsaid(t *testing.T) {
	masks := regexp.MustCompile(`m[0-9a-f]{20}|\d{15,}`)
	record := func(key, payload string) string { return fmt.Sprintf(`{"key":%q,"value":%q}`, key, payload) }
	const tombstone = `{"key":"ann","value":null}`
	for _, c := range []struct{ name, mask, dump, want string }{
		{"a tombstone follows its record", "user,mail", record("ann", `{"user":"ann","mail":"a@b"}`) + tombstone,
			`{key:A,value:{user:A,mail:B}} {key:A,value:null}`},
		{"and stays if the key is no copy", "mail", record("ann", `{"mail":"a@b"}`) + tombstone,
			`{key:ann,value:{mail:A}} {key:ann,value:null}`},
		{"a number", "id", record("42", `{"id":42}`) + `{"key":"42","value":null}`,
			`{key:A,value:{id:A}} {key:A,value:null}`},
		{"JSON in the key", "mail", record(`{"mail":"a@b"}`, `{"mail":"a@b"}`), `{key:{mail:A},value:{mail:A}}`},
		{"letter case and lists", "to.mail", record("k", `{"To":[{"mail":"a@b"},{"Mail":"c@d"}]}`),
			`{key:k,value:{To:[{mail:A},{Mail:B}]}}`},
		{"a copy elsewhere", "mail", record("k", `{"mail":"a@b","cc":"x, a@b"}`), "still stands in the column value"},
		{"a key in base64", "key,user", `{"key":"YW5u","value":"eyJ1c2VyIjoiYW5uIn0=","timestampType":0}`, "key:bTNhOTZj"},
		{"a misspelt field below a null", "a.mial", record("k", `{"a":null}`), `no row has the field a.mial`},
	} {
		var out strings.Builder
		in := data.Spec{Path: save(t, "a.json", c.dump), Type: value.RowType, Warn: func(w string) { out.WriteString(w) }}
		d := data.Disguise{Mask: strings.Split(c.mask, ","), Secret: []byte("s")}
		_, err := data.Cut{Input: in, Output: "o.jsonl", Disguise: d}.Write(&out)
		letters := map[string]string{}
		got := masks.ReplaceAllStringFunc(out.String()+fmt.Sprint(err), func(mask string) string {
			letters[mask] = cmp.Or(letters[mask], string(rune('A'+len(letters))))
			return letters[mask]
		})
		if got = strings.NewReplacer(`"`, "", `\`, "", "\n", " ").Replace(got); !strings.Contains(got, c.want) {
			t.Errorf("%s: %s", c.name, got)
		}
	}
}

func TestACutByATimeInAPayload(t *testing.T) {
	in := data.Spec{Path: save(t, "a.json", `{"value":"{\"at\":4000}"} {"value":"{\"at\":\"1970-01-01T00:00:05Z\"}"}`)}
	in.Type, in.Warn = value.RowType, func(string) {}
	if n, err := (data.Cut{Input: in, Output: "o.jsonl", TimeField: "at",
		To: 5000}).Write(io.Discard); n.Kept != 1 || err != nil {
		t.Error(n, err)
	}
}

func TestAMaskThatCannotBeAppliedIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		`{"value":"{\"usr\":1}"}`:                              `no row has the field "user"`,
		`{"value":"{\"user\":1}"}` + "\n" + `{"value":"{ann"}`: "2:1: the column value is not JSON here",
	} {
		_, err := cut(save(t, "a.json", text), "o.jsonl", data.Disguise{Mask: []string{"user"}})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestACutFileIsRefused(t *testing.T) {
	packed, _ := cut(kcatDump, "o.jsonl.zst", data.Disguise{})
	container, err := os.ReadFile("testdata/tables/spark.avro")
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{"a.jsonl.zst": packed, "a.avro": string(container)} {
		for end := 1; end < len(text); end++ {
			if rows, err := data.ReadAll(data.Spec{Path: save(t, name, text[:end]),
				Type: value.RowType}); err == nil && rows != nil {
				t.Fatalf("the first %d of %d bytes of %s give %d rows", end, len(text), name, len(rows))
			}
		}
	}
}

func TestAnAvroContainerOfSparks(t *testing.T) {
	const want = `[{"at":"2025-03-01T09:00:00.000001Z","bytes":"/w==","day":"2025-03-01","item":{"sku":"a"},"key":"a",` +
		`"local":"2025-03-01T09:00:00","n":1,"price":1.50,"tags":{"k":[1,null]}}]`
	if got := read(data.Spec{Path: "testdata/tables/spark.avro", Type: value.RowType}); got != want {
		t.Error(got)
	}
}
