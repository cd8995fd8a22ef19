package value

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // so that no result depends on the machine's having zones
)

// This file reads times as Spark's cast does. The recordings of package formula hold it to Spark.

var (
	sparkTime = regexp.MustCompile(`(?s)^\+?(\d{4,6})(?:-(\d\d?)(?:-(\d\d?)` +
		`(?:[ T](\d\d?)(?::(\d\d?)(?::(\d\d?)(?:\.(\d*))?(\D.*)?)?)?)?)?)?$`)
	sparkDate   = regexp.MustCompile(`(?s)^\+?(\d{4,7})(?:-(\d\d?)(?:-(\d\d?)(?:[ T].*)?)?)?$`)
	sparkOffset = regexp.MustCompile(`^(?:UTC|GMT|UT)?([+-])(?:(\d\d?)(?::(\d\d?)(?::(\d\d))?)?|(\d\d)(\d\d)(\d\d)?)$`)
)

// shortZones are the abbreviations that Java knows, and the names of UTC that the zone database lacks.
var shortZones = map[string]string{
	"Z": "UTC", "UT": "UTC", "ACT": "Australia/Darwin", "AET": "Australia/Sydney",
	"AGT": "America/Argentina/Buenos_Aires", "ART": "Africa/Cairo", "AST": "America/Anchorage",
	"BET": "America/Sao_Paulo", "BST": "Asia/Dhaka", "CAT": "Africa/Harare", "CNT": "America/St_Johns",
	"CST": "America/Chicago", "CTT": "Asia/Shanghai", "EAT": "Africa/Addis_Ababa",
	"ECT": "Europe/Paris", //nolint:misspell // it is a zone
	"IET": "America/Indiana/Indianapolis", "IST": "Asia/Kolkata", "JST": "Asia/Tokyo", "MIT": "Pacific/Apia",
	"NET": "Asia/Yerevan", "NST": "Pacific/Auckland", "PLT": "Asia/Karachi", "PNT": "America/Phoenix",
	"PRT": "America/Puerto_Rico", "PST": "America/Los_Angeles", "SST": "Pacific/Guadalcanal", "VST": "Asia/Ho_Chi_Minh",
}

var knownZones sync.Map

// ParseZone reads a zone such as Europe/Paris, PST, +01:00 or UTC+1.
func ParseZone(name string) (*time.Location, error) {
	if zone, known := knownZones.Load(name); known {
		return zone.(*time.Location), nil
	}
	if m := sparkOffset.FindStringSubmatch(name); m != nil {
		const widest = 18 * 3600
		minutes, seconds := digitsOr(m[3]+m[6], 0), digitsOr(m[4]+m[7], 0)
		offset := digitsOr(m[2]+m[5], 0)*3600 + minutes*60 + seconds
		if offset <= widest && minutes < 60 && seconds < 60 {
			return time.FixedZone(name, digitsOr(m[1]+"1", 0)*offset), nil
		}
	}
	zone, err := time.LoadLocation(cmp.Or(shortZones[name], name))
	if err != nil || name == "" || name == "Local" {
		return nil, fmt.Errorf("%s is not a time zone; write one such as Europe/Paris or +01:00", Quote(name))
	}
	knownZones.Store(name, zone)
	return zone, nil
}

func digitsOr(digits string, otherwise int) int {
	if n, err := strconv.Atoi(digits); err == nil {
		return n
	}
	return otherwise
}

// TrimAsSpark takes off the spaces and control characters that Spark's casts ignore.
func TrimAsSpark(s string) string {
	return strings.TrimFunc(s, func(r rune) bool { return r <= ' ' || r == 0x7f })
}

// ReadSparkDate returns the epoch microseconds at which the date in some text begins in UTC.
func ReadSparkDate(s string) (micros int64, ok bool) {
	m := sparkDate.FindStringSubmatch(TrimAsSpark(s))
	if m == nil {
		return 0, false
	}
	return startOfDay(m[1], m[2], m[3])
}

func startOfDay(year, month, day string) (micros int64, ok bool) {
	const lastYear = 290_000 // that microseconds can count to
	y, m, d := digitsOr(year, 0), time.Month(digitsOr(month, 1)), digitsOr(day, 1)
	t := time.Date(y, m, d, 0, 0, 0, 0, time.UTC)
	return t.UnixMicro(), y <= lastYear && t.Month() == m && t.Day() == d
}

// ReadSparkClock returns what a wall clock shows in some text, as if that were UTC, and its zone if it names one.
func ReadSparkClock(s string) (micros int64, zone *time.Location, ok bool) {
	m := sparkTime.FindStringSubmatch(TrimAsSpark(s))
	if m == nil {
		return 0, nil, false
	}
	micros, ok = startOfDay(m[1], m[2], m[3])
	hour, minute, second := digitsOr(m[4], 0), digitsOr(m[5], 0), digitsOr(m[6], 0)
	micros += int64(hour*3600+minute*60+second)*1e6 + int64(digitsOr((m[7] + "000000")[:6], 0))
	var err error
	if m[8] != "" {
		zone, err = ParseZone(strings.TrimSpace(m[8]))
	}
	return micros, zone, ok && hour < 24 && minute < 60 && second < 60 && err == nil
}

// ReadSparkTime returns the epoch microseconds in some text, which is in a zone unless it names another.
func ReadSparkTime(s string, in *time.Location) (micros int64, ok bool) {
	clock, zone, ok := ReadSparkClock(s)
	return InstantOf(clock, cmp.Or(zone, in)), ok
}

// ClockAt returns what a zone's clocks show at an instant. Both are in microseconds.
func ClockAt(instant int64, zone *time.Location) int64 {
	_, seconds := time.UnixMicro(instant).In(zone).Zone()
	return instant + int64(seconds)*1e6
}

// InstantOf undoes ClockAt. As in Java, a time that the clocks skip or repeat has the offset from before the change.
func InstantOf(clock int64, zone *time.Location) int64 {
	byOffsetAt := func(near int64) int64 { return clock - (ClockAt(near, zone) - near) }
	before, after := byOffsetAt(clock-DayMicros), byOffsetAt(clock+DayMicros)
	if ClockAt(before, zone) != clock && ClockAt(after, zone) == clock {
		return after
	}
	return before
}
