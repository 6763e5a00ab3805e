// Package examples holds the generated code of the NIST models and of the tests' own problems.
package examples
