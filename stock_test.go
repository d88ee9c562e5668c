package llpass

import "testing"

func TestStockIsConsistent(t *testing.T) {
	if err := Stock().Check(); err != nil {
		t.Fatal(err)
	}
}
