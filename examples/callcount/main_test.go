package main

import (
	"testing"

	"github.com/llpass/llpass/framework/passtest"
)

func TestPass(t *testing.T) { passtest.Run(t, Pass, "testdata") }
