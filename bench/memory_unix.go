//go:build unix

package main

import (
	"log"
	"os"
	"runtime"
	"syscall"
)

// peakMemory returns the bytes that the largest of a process and its children held.
// Linux starts a child's figure at its parent's, so this process must be the smaller.
func peakMemory(state *os.ProcessState) float64 {
	peak := state.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS == "darwin" {
		return float64(peak)
	}
	if _, idle := new(workspace).run("true"); peak <= idle.SysUsage().(*syscall.Rusage).Maxrss {
		log.Fatal("the memory of the benchmark hides that of twsrun")
	}
	return float64(peak) * 1024
}
