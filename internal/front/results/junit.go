package results

import (
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"

	"tandem/internal/files/output"
)

type junitReport struct {
	XMLName xml.Name `xml:"testsuites"`
	totals
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	totals
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Time    seconds       `xml:"time,attr"`
	Failure *junitFailure `xml:"failure"`
}

// junitFailure holds all of a case's failures, since many readers show only one element.
type junitFailure struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

type totals struct {
	Tests    int     `xml:"tests,attr"`
	Failures int     `xml:"failures,attr"`
	Time     seconds `xml:"time,attr"`
}

func (t *totals) add(c Case) {
	t.Tests++
	t.Time += seconds(c.Seconds)
	if c.failed() {
		t.Failures++
	}
}

// seconds prints without an exponent, which JUnit's schema does not allow.
type seconds float64

func (s seconds) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "%.3f", float64(s)), nil }

// WriteJUnit writes the cases as JUnit XML, with a suite for each scene.
func WriteJUnit(path string, cases []Case) error {
	var report junitReport
	for _, c := range cases {
		i := slices.IndexFunc(report.Suites, func(s junitSuite) bool { return s.Name == c.Scene })
		if i < 0 {
			i = len(report.Suites)
			report.Suites = append(report.Suites, junitSuite{Name: c.Scene})
		}
		entry := junitCase{Name: c.Name, Class: c.Scene, Time: seconds(c.Seconds)}
		if c.failed() {
			headline, _, _ := strings.Cut(c.Failures[0], "\n")
			entry.Failure = &junitFailure{Message: headline, Text: strings.Join(c.Failures, "\n")}
		}
		suite := &report.Suites[i]
		suite.Cases = append(suite.Cases, entry)
		suite.add(c)
		report.add(c)
	}
	return output.Write(path, func(w io.Writer) error {
		text, err := xml.MarshalIndent(report, "", "  ")
		if err != nil {
			return err
		}
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
		return err
	})
}
