//go:build unix

package main

import (
	"os"
	"runtime"
	"syscall"
)

// peakMemory returns the bytes that the largest of a process and its children held.
func peakMemory(state *os.ProcessState) float64 {
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS == "darwin" {
		return peak
	}
	return peak * 1024
}
