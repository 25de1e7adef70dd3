version: "2"

run:
  build-tags: [frameworks]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - lll
    - misspell
    - modernize
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
    - wastedassign
  exclusions:
    presets: [std-error-handling]
    rules:
      - path: harness/internal/reply/(spanish|portuguese|french|german)\.go # These hold no English.
        linters: [misspell]
      - source: 'doc:"' # A struct tag cannot be broken into lines.
        linters: [lll]
  settings:
    lll:
      line-length: 120
      tab-width: 4
    revive:
      rules:
        - name: context-as-argument
        - name: error-return
        - name: exported
          arguments: [disable-checks-on-methods, disable-stuttering-check]
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
    # The packages stand in rows, listed here from the bottom. A package imports only from rows below its own.
    depguard:
      rules:
        names:
          files:
            - "**/internal/naming/*.go"
            - "**/harness/source/*.go"
            - "!$test"
          list-mode: lax
          deny: &upward
            - pkg: example.com/baton
              desc: a package imports only from the rows below its own
        values:
          files:
            - "**/internal/value/*.go"
            - "**/internal/schemas/*.go"
            - "**/harness/trace/*.go"
            - "**/harness/internal/listen/*.go"
            - "!$test"
          list-mode: lax
          deny: *upward
          allow:
            - example.com/baton/internal/naming
            - example.com/baton/harness/source
        descriptions:
          files:
            - "**/openapi/*.go"
            - "**/harness/result/*.go"
            - "**/harness/internal/money/*.go"
            - "!$test"
          list-mode: lax
          deny: *upward
          allow:
            - example.com/baton/internal/naming
            - example.com/baton/harness/source
            - example.com/baton/internal/value
            - example.com/baton/internal/schemas
            - example.com/baton/harness/trace
            - example.com/baton/harness/internal/listen
        formats:
          files:
            - "**/harness/internal/project/*.go"
            - "**/harness/internal/chat/*.go"
            - "**/harness/internal/toolresult/*.go"
            - "!$test"
          list-mode: lax
          deny: *upward
          allow:
            - example.com/baton/internal/naming
            - example.com/baton/harness/source
            - example.com/baton/internal/value
            - example.com/baton/internal/schemas
            - example.com/baton/harness/trace
            - example.com/baton/harness/internal/listen
            - example.com/baton/openapi
            - example.com/baton/harness/result
            - example.com/baton/harness/internal/money
        readers:
          files:
            - "**/harness/internal/reply/*.go"
            - "**/harness/internal/redact/*.go"
            - "!$test"
          list-mode: lax
          deny: *upward
          allow:
            - example.com/baton/internal/naming
            - example.com/baton/harness/source
            - example.com/baton/internal/value
            - example.com/baton/internal/schemas
            - example.com/baton/harness/trace
            - example.com/baton/harness/internal/listen
            - example.com/baton/openapi
            - example.com/baton/harness/result
            - example.com/baton/harness/internal/money
            - example.com/baton/harness/internal/project
            - example.com/baton/harness/internal/chat
            - example.com/baton/harness/internal/toolresult
        parts:
          files:
            - "**/harness/internal/provenance/*.go"
            - "**/harness/internal/agent/*.go"
            - "**/mocks/*.go"
            - "!$test"
          list-mode: lax
          deny: *upward
          allow:
            - example.com/baton/internal/naming
            - example.com/baton/harness/source
            - example.com/baton/internal/value
            - example.com/baton/internal/schemas
            - example.com/baton/harness/trace
            - example.com/baton/harness/internal/listen
            - example.com/baton/openapi
            - example.com/baton/harness/result
            - example.com/baton/harness/internal/money
            - example.com/baton/harness/internal/project
            - example.com/baton/harness/internal/chat
            - example.com/baton/harness/internal/toolresult
            - example.com/baton/harness/internal/reply
            - example.com/baton/harness/internal/redact
            - example.com/baton/mocks/internal
        snapshots:
          files:
            - "**/harness/internal/snapshot/*.go"
            - "!$test"
          list-mode: lax
          deny: *upward
          allow:
            - example.com/baton/internal/naming
            - example.com/baton/harness/source
            - example.com/baton/internal/value
            - example.com/baton/internal/schemas
            - example.com/baton/harness/trace
            - example.com/baton/harness/internal/listen
            - example.com/baton/openapi
            - example.com/baton/harness/result
            - example.com/baton/harness/internal/money
            - example.com/baton/harness/internal/project
            - example.com/baton/harness/internal/chat
            - example.com/baton/harness/internal/toolresult
            - example.com/baton/harness/internal/reply
            - example.com/baton/harness/internal/redact
            - example.com/baton/mocks/internal
            - example.com/baton/harness/internal/provenance
            - example.com/baton/harness/internal/agent
            - example.com/baton/mocks
        rules:
          files:
            - "**/harness/internal/rules/*.go"
            - "!$test"
          list-mode: lax
          deny: *upward
          allow:
            - example.com/baton/internal/naming
            - example.com/baton/harness/source
            - example.com/baton/internal/value
            - example.com/baton/internal/schemas
            - example.com/baton/harness/trace
            - example.com/baton/harness/internal/listen
            - example.com/baton/openapi
            - example.com/baton/harness/result
            - example.com/baton/harness/internal/money
            - example.com/baton/harness/internal/project
            - example.com/baton/harness/internal/chat
            - example.com/baton/harness/internal/toolresult
            - example.com/baton/harness/internal/reply
            - example.com/baton/harness/internal/redact
            - example.com/baton/mocks/internal
            - example.com/baton/harness/internal/provenance
            - example.com/baton/harness/internal/agent
            - example.com/baton/mocks
            - example.com/baton/harness/internal/snapshot
        steps:
          files:
            - "**/harness/internal/golden/*.go"
            - "**/harness/internal/workflow/*.go"
            - "**/harness/contract/*.go"
            - "**/harness/internal/hop/*.go"
            - "!$test"
          list-mode: lax
          deny: *upward
          allow:
            - example.com/baton/internal/naming
            - example.com/baton/harness/source
            - example.com/baton/internal/value
            - example.com/baton/internal/schemas
            - example.com/baton/harness/trace
            - example.com/baton/harness/internal/listen
            - example.com/baton/openapi
            - example.com/baton/harness/result
            - example.com/baton/harness/internal/money
            - example.com/baton/harness/internal/project
            - example.com/baton/harness/internal/chat
            - example.com/baton/harness/internal/toolresult
            - example.com/baton/harness/internal/reply
            - example.com/baton/harness/internal/redact
            - example.com/baton/mocks/internal
            - example.com/baton/harness/internal/provenance
            - example.com/baton/harness/internal/agent
            - example.com/baton/mocks
            - example.com/baton/harness/internal/snapshot
            - example.com/baton/harness/internal/rules
            - example.com/baton/harness/relay/task
        services:
          files:
            - "**/harness/internal/gateway/*.go"
            - "**/harness/internal/intercept/*.go"
            - "**/harness/internal/watch/*.go"
            - "**/harness/internal/session/*.go"
            - "**/harness/relay/*.go"
            - "!$test"
          list-mode: lax
          deny: *upward
          allow:
            - example.com/baton/internal/naming
            - example.com/baton/harness/source
            - example.com/baton/internal/value
            - example.com/baton/internal/schemas
            - example.com/baton/harness/trace
            - example.com/baton/harness/internal/listen
            - example.com/baton/openapi
            - example.com/baton/harness/result
            - example.com/baton/harness/internal/money
            - example.com/baton/harness/internal/project
            - example.com/baton/harness/internal/chat
            - example.com/baton/harness/internal/toolresult
            - example.com/baton/harness/internal/reply
            - example.com/baton/harness/internal/redact
            - example.com/baton/mocks/internal
            - example.com/baton/harness/internal/provenance
            - example.com/baton/harness/internal/agent
            - example.com/baton/mocks
            - example.com/baton/harness/internal/snapshot
            - example.com/baton/harness/internal/rules
            - example.com/baton/harness/relay/task
            - example.com/baton/harness/internal/golden
            - example.com/baton/harness/internal/workflow
            - example.com/baton/harness/contract
            - example.com/baton/harness/internal/hop
            - example.com/baton/harness/relay/internal
        cases:
          files:
            - "**/harness/internal/scenario/*.go"
            - "**/harness/internal/lane/*.go"
            - "**/harness/internal/spans/*.go"
            - "!$test"
          list-mode: lax
          deny: *upward
          allow:
            - example.com/baton/internal/naming
            - example.com/baton/harness/source
            - example.com/baton/internal/value
            - example.com/baton/internal/schemas
            - example.com/baton/harness/trace
            - example.com/baton/harness/internal/listen
            - example.com/baton/openapi
            - example.com/baton/harness/result
            - example.com/baton/harness/internal/money
            - example.com/baton/harness/internal/project
            - example.com/baton/harness/internal/chat
            - example.com/baton/harness/internal/toolresult
            - example.com/baton/harness/internal/reply
            - example.com/baton/harness/internal/redact
            - example.com/baton/mocks/internal
            - example.com/baton/harness/internal/provenance
            - example.com/baton/harness/internal/agent
            - example.com/baton/mocks
            - example.com/baton/harness/internal/snapshot
            - example.com/baton/harness/internal/rules
            - example.com/baton/harness/relay/task
            - example.com/baton/harness/internal/golden
            - example.com/baton/harness/internal/workflow
            - example.com/baton/harness/contract
            - example.com/baton/harness/internal/hop
            - example.com/baton/harness/relay/internal
            - example.com/baton/harness/internal/gateway
            - example.com/baton/harness/internal/intercept
            - example.com/baton/harness/internal/watch
            - example.com/baton/harness/internal/session
            - example.com/baton/harness/relay$
        engine:
          files:
            - "**/harness/internal/engine/*.go"
            - "!$test"
          list-mode: lax
          deny: *upward
          allow:
            - example.com/baton/internal/naming
            - example.com/baton/harness/source
            - example.com/baton/internal/value
            - example.com/baton/internal/schemas
            - example.com/baton/harness/trace
            - example.com/baton/harness/internal/listen
            - example.com/baton/openapi
            - example.com/baton/harness/result
            - example.com/baton/harness/internal/money
            - example.com/baton/harness/internal/project
            - example.com/baton/harness/internal/chat
            - example.com/baton/harness/internal/toolresult
            - example.com/baton/harness/internal/reply
            - example.com/baton/harness/internal/redact
            - example.com/baton/mocks/internal
            - example.com/baton/harness/internal/provenance
            - example.com/baton/harness/internal/agent
            - example.com/baton/mocks
            - example.com/baton/harness/internal/snapshot
            - example.com/baton/harness/internal/rules
            - example.com/baton/harness/relay/task
            - example.com/baton/harness/internal/golden
            - example.com/baton/harness/internal/workflow
            - example.com/baton/harness/contract
            - example.com/baton/harness/internal/hop
            - example.com/baton/harness/relay/internal
            - example.com/baton/harness/internal/gateway
            - example.com/baton/harness/internal/intercept
            - example.com/baton/harness/internal/watch
            - example.com/baton/harness/internal/session
            - example.com/baton/harness/relay$
            - example.com/baton/harness/internal/scenario
            - example.com/baton/harness/internal/lane
            - example.com/baton/harness/internal/spans
        output:
          files:
            - "**/harness/internal/author/*.go"
            - "**/harness/internal/audit/*.go"
            - "**/harness/internal/report/*.go"
            - "!$test"
          list-mode: lax
          deny: *upward
          allow:
            - example.com/baton/internal/naming
            - example.com/baton/harness/source
            - example.com/baton/internal/value
            - example.com/baton/internal/schemas
            - example.com/baton/harness/trace
            - example.com/baton/harness/internal/listen
            - example.com/baton/openapi
            - example.com/baton/harness/result
            - example.com/baton/harness/internal/money
            - example.com/baton/harness/internal/project
            - example.com/baton/harness/internal/chat
            - example.com/baton/harness/internal/toolresult
            - example.com/baton/harness/internal/reply
            - example.com/baton/harness/internal/redact
            - example.com/baton/mocks/internal
            - example.com/baton/harness/internal/provenance
            - example.com/baton/harness/internal/agent
            - example.com/baton/mocks
            - example.com/baton/harness/internal/snapshot
            - example.com/baton/harness/internal/rules
            - example.com/baton/harness/relay/task
            - example.com/baton/harness/internal/golden
            - example.com/baton/harness/internal/workflow
            - example.com/baton/harness/contract
            - example.com/baton/harness/internal/hop
            - example.com/baton/harness/relay/internal
            - example.com/baton/harness/internal/gateway
            - example.com/baton/harness/internal/intercept
            - example.com/baton/harness/internal/watch
            - example.com/baton/harness/internal/session
            - example.com/baton/harness/relay$
            - example.com/baton/harness/internal/scenario
            - example.com/baton/harness/internal/lane
            - example.com/baton/harness/internal/spans
            - example.com/baton/harness/internal/engine
        front-ends:
          files:
            - "**/harness/cmd/baton/*.go"
            - "**/harness/*.go"
            - "!$test"
          list-mode: lax
          deny: *upward
          allow:
            - example.com/baton/internal/naming
            - example.com/baton/harness/source
            - example.com/baton/internal/value
            - example.com/baton/internal/schemas
            - example.com/baton/harness/trace
            - example.com/baton/harness/internal/listen
            - example.com/baton/openapi
            - example.com/baton/harness/result
            - example.com/baton/harness/internal/money
            - example.com/baton/harness/internal/project
            - example.com/baton/harness/internal/chat
            - example.com/baton/harness/internal/toolresult
            - example.com/baton/harness/internal/reply
            - example.com/baton/harness/internal/redact
            - example.com/baton/mocks/internal
            - example.com/baton/harness/internal/provenance
            - example.com/baton/harness/internal/agent
            - example.com/baton/mocks
            - example.com/baton/harness/internal/snapshot
            - example.com/baton/harness/internal/rules
            - example.com/baton/harness/relay/task
            - example.com/baton/harness/internal/golden
            - example.com/baton/harness/internal/workflow
            - example.com/baton/harness/contract
            - example.com/baton/harness/internal/hop
            - example.com/baton/harness/relay/internal
            - example.com/baton/harness/internal/gateway
            - example.com/baton/harness/internal/intercept
            - example.com/baton/harness/internal/watch
            - example.com/baton/harness/internal/session
            - example.com/baton/harness/relay$
            - example.com/baton/harness/internal/scenario
            - example.com/baton/harness/internal/lane
            - example.com/baton/harness/internal/spans
            - example.com/baton/harness/internal/engine
            - example.com/baton/harness/internal/author
            - example.com/baton/harness/internal/audit
            - example.com/baton/harness/internal/report
        goldie:
          files: [$all, "!**/harness/internal/golden/*.go", "!$test"]
          deny:
            - pkg: github.com/sebdah/goldie
              desc: goldie defines flags and obeys the environment, so only package golden may import it

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
