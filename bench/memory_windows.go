package main

import (
	"log"
	"os"
)

func peakMemory(*os.ProcessState) float64 {
	log.Fatal("Windows does not tell the peak memory of a process that has ended; leave out growth with -run")
	return 0
}
