version: "2"

run:
  allow-serial-runners: true

linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - gocritic
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
    - wastedassign
  settings:
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
        # These return the error that they record or amend, for chaining.
        - (*tandem/internal/fault.List).Inputf
        - (*tandem/internal/fault.Error).At
        - (*tandem/internal/fault.Error).Try
        - (*tandem/internal/fault.Error).Suggest
    gocritic:
      disabled-checks:
        - dupSubExpr # fires on the code that cgo generates
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    rules:
      # Files are written through internal/files/output, which checks Close. The rest are only read.
      - linters: [errcheck]
        source: '^\s*defer [\w.]+\.Close\(\)'

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
