package main

import (
	"slices"
	"testing"
)

func TestRatesAndTimesBothBecomeSpeeds(t *testing.T) {
	rows, err := readRows("| `other` | ms | 1 | 1 | x |\n\n| Benchmark | Unit | Tandem | Peer | The peer is |\n|---|---|---|---|---|\n" +
		"| `rate` | steps/s | 3,000 | 1,500 | CUDA `particles` |\n| `time` | ms | 4 | 1 | CUB |\n\n| `later` | ms | 1 | 1 | x |\n")
	if want := []row{{"rate", "CUDA particles", 2}, {"time", "CUB", 0.25}}; err != nil || !slices.Equal(rows, want) {
		t.Errorf("the rows are %v, with the error %v", rows, err)
	}
	if _, err := readRows("no table"); err == nil {
		t.Error("a page without the table gives no error")
	}
}
