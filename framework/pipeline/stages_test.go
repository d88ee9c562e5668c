package pipeline

import (
	"reflect"
	"testing"
)

func TestStepsRunInTheMiddleUnlessItIsGiven(t *testing.T) {
	for keys, want := range map[string][4]string{ // outside a build, before, middle, after
		`steps = ["a"]`:                                 {"a", "", "a", ""},
		`steps = ["a"]` + "\n" + `after = ["b"]`:        {"a", "", "a", "b"},
		`steps = ["a"]` + "\n" + `before = ["a"]`:       {"a", "a", "a", ""},
		`steps = ["a"]` + "\n" + `middle = ["b"]`:       {"a", "", "b", ""},
		`steps = ["a"]` + "\n" + `middle = []`:          {"a", "", "", ""},
		`steps = []` + "\n" + `after = ["b"]`:           {"", "", "", "b"},
		`before = ["a"]` + "\n" + `after = ["b"]`:       {"a,b", "a", "", "b"},
		`before = ["a"]` + "\n" + `middle = ["b", "c"]`: {"a,b,c", "a", "b,c", ""},
	} {
		config, err := Decode("test", []byte("[pipelines.p]\n"+keys))
		if err != nil {
			t.Fatal(err)
		}
		p := config.Pipelines["p"]
		before, middle, after := p.Stages()
		if got := [4]string{Format(p.Steps), Format(before), Format(middle), Format(after)}; got != want {
			t.Errorf("%s:\ngot %q, want %q", keys, got, want)
		}
		again, err := Decode("encoded", config.Encode())
		if err != nil || !reflect.DeepEqual(again, config) {
			t.Errorf("%s changed on its way through (%v)\n%s", keys, err, config.Encode())
		}
	}
}
