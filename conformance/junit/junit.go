// Package junit writes verdicts as JUnit XML, which CI systems display.
package junit

import (
	"encoding/xml"
	"fmt"
	"io"
)

// Suite is a named group of cases.
type Suite struct {
	Name  string `xml:"name,attr"`
	Cases []Case `xml:"testcase"`
}

// Case is one verdict. It passed unless Failure or Skipped is set.
type Case struct {
	Class   string   `xml:"classname,attr"`
	Name    string   `xml:"name,attr"`
	Failure *Message `xml:"failure"`
	Skipped *Message `xml:"skipped"`
}

// Message is a reason in one line, and its details.
type Message struct {
	Summary string `xml:"message,attr"`
	Details string `xml:",chardata"`
}

type counts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Skipped  int `xml:"skipped,attr"`
}

func (n *counts) add(cases []Case) {
	for _, c := range cases {
		n.Tests++
		if c.Failure != nil {
			n.Failures++
		} else if c.Skipped != nil {
			n.Skipped++
		}
	}
}

// Write writes one document that holds the suites.
func Write(w io.Writer, suites ...Suite) error {
	type counted struct {
		Suite
		counts
	}
	var doc struct {
		XMLName xml.Name `xml:"testsuites"`
		counts
		Suites []counted `xml:"testsuite"`
	}
	for _, s := range suites {
		suite := counted{Suite: s}
		suite.add(s.Cases)
		doc.add(s.Cases)
		doc.Suites = append(doc.Suites, suite)
	}
	text, err := xml.MarshalIndent(doc, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	return err
}
