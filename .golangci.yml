version: "2"
run:
  tests: true
linters:
  default: standard
  enable:
    - errorlint
    - forbidigo
    - gochecknoinits
    - gocritic
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    forbidigo:
      forbid:
        - pattern: ^rapid\.(Make)?Check$
          msg: use seeded.Check, so that every machine tries the same cases
    nolintlint:
      require-explanation: true
      require-specific: true
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable:
    - gofmt
