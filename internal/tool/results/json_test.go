package results

import (
	"encoding/json"
	"fmt"
	"os"
	"testing"
)

// addFields adds the path and type of each value inside a decoded JSON value.
func addFields(fields map[string]bool, path string, value any) {
	fields[fmt.Sprintf("%s %T", path, value)] = true
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			addFields(fields, path+"."+key, inner)
		}
	case []any:
		for _, inner := range value {
			addFields(fields, path+"[]", inner)
		}
	}
}

func fieldsOf(t *testing.T, text []byte, err error) map[string]bool {
	t.Helper()
	var value any
	if err == nil {
		err = json.Unmarshal(text, &value)
	}
	if err != nil {
		t.Fatal(err)
	}
	fields := map[string]bool{}
	addFields(fields, "", value)
	return fields
}

// Scripts read the JSON, so later versions must go on writing each field of testdata/format1.json.
func TestJSONKeepsItsFields(t *testing.T) {
	sets, err := Load([]string{"testdata/format1-history.txt", "testdata/format1-history.txt"})
	if err != nil {
		t.Fatal(err)
	}
	text, err := compare(t, sets...).Render("json")
	got := fieldsOf(t, text, err)
	text, err = os.ReadFile("testdata/format1.json")
	for field := range fieldsOf(t, text, err) {
		if !got[field] {
			t.Errorf("%s is gone", field)
		}
	}
}
