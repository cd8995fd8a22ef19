// Package processors holds twsrun's built-in processors. Importing it registers
// them. They are written against package tws like any user's, and are meant to
// be copied.
package processors
