package bench

import (
	"encoding/xml"
	"strings"
	"time"
)

type junitSuites struct {
	XMLName xml.Name     `xml:"testsuites"`
	Suites  []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Time     float64     `xml:"time,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr"`
	Line    int           `xml:"line,attr,omitempty"`
	Time    float64       `xml:"time,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func problemOf(text string) *junitProblem {
	first, _, _ := strings.Cut(text, "\n")
	return &junitProblem{Message: first, Text: text}
}

// seconds has no exponent when it is printed, which some readers refuse.
func seconds(d time.Duration) float64 { return d.Round(time.Millisecond).Seconds() }

// JUnit returns a report in JUnit's XML. A file that could not be run counts as one case in error.
func JUnit(suites []Suite) ([]byte, error) {
	var report junitSuites
	for _, suite := range suites {
		out := junitSuite{Name: suite.File, Time: seconds(suite.Took)}
		for _, result := range suite.Results {
			class, name, _ := strings.Cut(result.Name, "/")
			c := junitCase{Name: name, Class: class, File: suite.File, Line: result.Origin.Line, Time: seconds(result.Took)}
			if len(result.Failures) > 0 {
				c.Failure = problemOf(strings.Join(result.Failures, "\n"))
				out.Failures++
			}
			out.Cases = append(out.Cases, c)
		}
		if suite.Err != nil {
			out.Cases = append(out.Cases, junitCase{Name: suite.File, Class: suite.File, File: suite.File, Error: problemOf(suite.Err.Error())})
			out.Errors++
		}
		out.Tests = len(out.Cases)
		report.Suites = append(report.Suites, out)
	}
	text, err := xml.MarshalIndent(report, "", "  ")
	return []byte(xml.Header + string(text) + "\n"), err
}
