package spec

import _ "embed" // for Schema

// Schema is a JSON Schema, for editors, of solver, loss and problem files.
//
//go:embed schema.json
var Schema string
