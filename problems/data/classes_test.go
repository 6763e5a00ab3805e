package data

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestClassesOfAnySpelling(t *testing.T) {
	for _, c := range [][2]string{
		{"no", "yes"}, {"FALSE", "TRUE"}, {"B", "M"}, {"<=50K", ">50K"}, {"-", "+"}, {"ham", "spam"}, {"control", "case"}, {"nein", "ja"},
		{"not_fraud", "fraud"}, {"unhappy", "happy"}, {"none", "mild"}, {"0", "event"}, {"normal", "positive"}, {"A", "a"}, {"cat", "dog"},
	} {
		for _, form := range []string{"u,y\n1,%[2]s\n2,%[1]s\n3,%[2]s\n", "u y\n1 '%[2]s'\n2 %[1]s\n3 '%[2]s'\n", "%[2]s 1:1\n%[1]s\n%[2]s 1:3\n"} {
			text := fmt.Sprintf(form, c[0], c[1])
			set, err := parse(text, Selection{}.forModel("", twoClasses))
			if err != nil || !cmp.Equal(set.B, []float64{1, -1, 1}) || !cmp.Equal(set.Classes, c[:]) {
				t.Errorf("%q: got %+v, %v", text, set, err)
			}
		}
	}
	set, err := parse("u,y\n1,Yes\n2,NO\n3,yes\n4,no\n", Selection{}.forModel("", twoClasses))
	if err != nil || !cmp.Equal(set.B, []float64{1, -1, 1, -1}) {
		t.Errorf("mixed letter case: got %+v, %v", set, err)
	}
}

func TestClassFaults(t *testing.T) {
	for text, want := range map[string]string{
		"u,y\n1,a\n2,b\n3,a\n4,c\n":    `5: this loss needs two classes, but the labels include "a", "b" and "c"`,
		"u,y\n1,0\n2,x\n3,1\n":         `3: this loss needs two classes`,
		"u,y\n1,a\n2,a\n":              `every label is "a"`,
		"u,y\n1,a\n2,\n3,a\n":          `every label is "a"`,
		"u,y\n1,a\n2,None\n3,b\n4,a\n": `"a", "None" and "b"; for more, give --loss multinomial`,
		"a 1:1\nb 1:2\nc 1:3\n":        "3: this loss needs two classes",
		"Title\n1 1:1\n1 1:2\n1 1:3\n": `1: the label "Title"`,
	} {
		if _, err := parse(text, Selection{}.forModel("", twoClasses)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
