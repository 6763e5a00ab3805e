version: "2"
linters:
  default: standard
  enable: [errorlint, gocritic, revive, unconvert, unparam, usestdlibvars]
  exclusions:
    generated: disable
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
