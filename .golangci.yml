version: "2"

linters:
  default: standard
  enable:
    - errorlint
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
  exclusions:
    rules:
      # Plumbing is deprecated for other modules. This one is built on it.
      - linters: [staticcheck]
        text: "SA1019: .* is deprecated: This is plumbing"
  settings:
    misspell:
      locale: UK
      mode: restricted # comments only: code must spell names such as NO_COLOR as others do
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: exported

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
