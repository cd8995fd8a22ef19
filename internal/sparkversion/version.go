// Package sparkversion is the one place in Go that knows what differs between versions of Spark: which of them
// has which feature, and what their settings are by default. docs/versions.md is its table.
package sparkversion

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
)

// Version is a release of Spark, without its patch number. The zero value stands for [Default].
type Version struct{ Major, Minor int }

// The versions that twsrun is tested on run from Oldest to Newest.
var (
	Oldest  = Version{3, 5}
	Default = Version{4, 1} // that the recordings and the first goldens come from
	Newest  = Version{4, 3}
)

var spelling = regexp.MustCompile(`^(\d{1,3})\.(\d{1,3})(\D.*)?$`)

// Parse reads a version such as 4.0, 3.5.6 or 4.2.0-preview1. It refuses one that is too old.
func Parse(text string) (Version, error) {
	parts := spelling.FindStringSubmatch(text)
	if parts == nil {
		return Version{}, fmt.Errorf("%q is not a version of Spark; write one such as %s", text, Newest)
	}
	major, _ := strconv.Atoi(parts[1]) // the pattern has checked both
	minor, _ := strconv.Atoi(parts[2])
	if major == 0 || (Version{major, minor}).Before(Oldest) {
		return Version{}, fmt.Errorf("twsrun needs Spark %s or later, and this is %s", Oldest, text)
	}
	return Version{major, minor}, nil
}

// Given reports whether v is more than the zero value.
func (v Version) Given() bool { return v != Version{} }

func (v Version) String() string {
	v = cmp.Or(v, Default)
	return fmt.Sprintf("%d.%d", v.Major, v.Minor)
}

// Before reports whether v is the older one.
func (v Version) Before(other Version) bool {
	v, other = cmp.Or(v, Default), cmp.Or(other, Default)
	return cmp.Or(cmp.Compare(v.Major, other.Major), cmp.Compare(v.Minor, other.Minor)) < 0
}

// Note returns what a user should know about running on this version, or "".
func (v Version) Note() string {
	if !Newest.Before(v) {
		return ""
	}
	return fmt.Sprintf("twsrun has not been tested on Spark %s, and follows the rules of %s", v, Newest)
}
