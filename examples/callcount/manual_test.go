package main

import (
	"bytes"
	"os"
	"testing"
)

func TestTheManualShowsThisFile(t *testing.T) {
	code, err := os.ReadFile("main.go")
	if err != nil {
		t.Fatal(err)
	}
	page, err := os.ReadFile("../../docs/module-passes.md")
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Contains(page, code) {
		t.Error("docs/module-passes.md has another main.go")
	}
}
