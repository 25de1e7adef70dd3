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
      - path: harness/internal/prose/reply/(spanish|portuguese|french|german)\.go # These hold no English.
        linters: [misspell]
      - source: 'doc:"' # A struct tag cannot be broken into lines.
        linters: [lll]
      - text: unknown `embed` tag option # Our JSON library has that option, and the standard one does not.
        linters: [staticcheck]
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
    # The packages stand in layers, listed here from the bottom. Each may allow only packages of lower layers.
    depguard:
      rules:
        layer1:
          files:
            - "**/harness/internal/rates/*.go"
            - "**/harness/internal/run/listen/*.go"
            - "**/harness/internal/run/saves/*.go"
            - "**/harness/source/*.go"
            - "**/internal/naming/*.go"
            - "**/internal/parallel/*.go"
            - "**/internal/schemas/*.go"
            - "**/internal/sse/*.go"
            - "!$test"
          list-mode: lax
          deny: &upward
            - pkg: example.com/baton
              desc: a package imports only from lower layers
        layer2:
          files:
            - "**/harness/trace/*.go"
            - "**/internal/value/*.go"
            - "!$test"
          list-mode: lax
          deny: *upward
          allow:
            - example.com/baton/harness/source$
            - example.com/baton/internal/naming$
        layer3:
          files:
            - "**/harness/internal/git/*.go"
            - "**/harness/internal/observe/chat/*.go"
            - "**/harness/internal/prose/amounts/*.go"
            - "**/harness/internal/prose/tokens/*.go"
            - "**/harness/result/*.go"
            - "**/internal/secrets/*.go"
            - "**/mocks/internal/shape/*.go"
            - "**/openapi/*.go"
            - "!$test"
          list-mode: lax
          deny: *upward
          allow:
            - example.com/baton/harness/source$
            - example.com/baton/harness/trace$
            - example.com/baton/internal/naming$
            - example.com/baton/internal/schemas$
            - example.com/baton/internal/sse$
            - example.com/baton/internal/value$
        layer4:
          files:
            - "**/harness/internal/compare/*.go"
            - "**/harness/internal/config/project/*.go"
            - "**/harness/internal/prose/claims/*.go"
            - "**/harness/relay/task/*.go"
            - "**/mocks/*.go"
            - "!$test"
          list-mode: lax
          deny: *upward
          allow:
            - example.com/baton/harness/internal/prose/amounts$
            - example.com/baton/harness/internal/prose/tokens$
            - example.com/baton/harness/internal/rates$
            - example.com/baton/harness/result$
            - example.com/baton/harness/source$
            - example.com/baton/harness/trace$
            - example.com/baton/internal/naming$
            - example.com/baton/internal/value$
            - example.com/baton/mocks/internal/shape$
            - example.com/baton/openapi$
        layer5:
          files:
            - "**/harness/internal/author/yaml/*.go"
            - "**/harness/internal/observe/transcript/*.go"
            - "**/harness/internal/prose/reply/*.go"
            - "**/harness/internal/redact/*.go"
            - "**/harness/internal/run/intercept/*.go"
            - "!$test"
          list-mode: lax
          deny: *upward
          allow:
            - example.com/baton/harness/internal/config/project$
            - example.com/baton/harness/internal/observe/chat$
            - example.com/baton/harness/internal/prose/claims$
            - example.com/baton/harness/internal/prose/tokens$
            - example.com/baton/harness/result$
            - example.com/baton/harness/trace$
            - example.com/baton/internal/naming$
            - example.com/baton/internal/secrets$
            - example.com/baton/internal/value$
            - example.com/baton/openapi$
        layer6:
          files:
            - "**/harness/internal/author/discover/*.go"
            - "**/harness/internal/judge/provenance/*.go"
            - "**/harness/internal/observe/spans/*.go"
            - "**/harness/internal/observe/watch/*.go"
            - "**/harness/internal/run/agent/*.go"
            - "!$test"
          list-mode: lax
          deny: *upward
          allow:
            - example.com/baton/harness/internal/config/project$
            - example.com/baton/harness/internal/observe/chat$
            - example.com/baton/harness/internal/observe/transcript$
            - example.com/baton/harness/internal/prose/amounts$
            - example.com/baton/harness/internal/prose/claims$
            - example.com/baton/harness/internal/prose/reply$
            - example.com/baton/harness/result$
            - example.com/baton/harness/trace$
            - example.com/baton/internal/naming$
            - example.com/baton/internal/secrets$
            - example.com/baton/internal/sse$
            - example.com/baton/internal/value$
        layer7:
          files:
            - "**/harness/internal/judge/snapshot/*.go"
            - "**/harness/internal/observe/logs/*.go"
            - "**/harness/internal/run/hop/*.go"
            - "**/harness/internal/run/lane/*.go"
            - "!$test"
          list-mode: lax
          deny: *upward
          allow:
            - example.com/baton/harness/internal/config/project$
            - example.com/baton/harness/internal/judge/provenance$
            - example.com/baton/harness/internal/observe/chat$
            - example.com/baton/harness/internal/observe/spans$
            - example.com/baton/harness/internal/observe/transcript$
            - example.com/baton/harness/internal/run/agent$
            - example.com/baton/harness/trace$
            - example.com/baton/internal/naming$
            - example.com/baton/internal/parallel$
            - example.com/baton/internal/secrets$
            - example.com/baton/internal/value$
        layer8:
          files:
            - "**/harness/internal/golden/*.go"
            - "**/harness/internal/judge/rules/*.go"
            - "!$test"
          list-mode: lax
          deny: *upward
          allow:
            - example.com/baton/harness/internal/config/project$
            - example.com/baton/harness/internal/judge/provenance$
            - example.com/baton/harness/internal/judge/snapshot$
            - example.com/baton/harness/internal/observe/chat$
            - example.com/baton/harness/internal/prose/claims$
            - example.com/baton/harness/internal/prose/reply$
            - example.com/baton/harness/internal/redact$
            - example.com/baton/harness/result$
            - example.com/baton/harness/trace$
            - example.com/baton/internal/naming$
            - example.com/baton/internal/secrets$
            - example.com/baton/internal/value$
        layer9:
          files:
            - "**/harness/contract/*.go"
            - "**/harness/internal/audit/*.go"
            - "**/harness/internal/baseline/*.go"
            - "**/harness/internal/config/scenario/*.go"
            - "**/harness/internal/report/*.go"
            - "**/harness/internal/run/gateway/*.go"
            - "**/harness/internal/workflow/*.go"
            - "!$test"
          list-mode: lax
          deny: *upward
          allow:
            - example.com/baton/harness/internal/compare$
            - example.com/baton/harness/internal/config/project$
            - example.com/baton/harness/internal/golden$
            - example.com/baton/harness/internal/judge/provenance$
            - example.com/baton/harness/internal/judge/rules$
            - example.com/baton/harness/internal/judge/snapshot$
            - example.com/baton/harness/internal/observe/chat$
            - example.com/baton/harness/internal/observe/logs$
            - example.com/baton/harness/internal/observe/spans$
            - example.com/baton/harness/internal/observe/transcript$
            - example.com/baton/harness/internal/prose/reply$
            - example.com/baton/harness/internal/rates$
            - example.com/baton/harness/internal/redact$
            - example.com/baton/harness/relay/task$
            - example.com/baton/harness/result$
            - example.com/baton/harness/trace$
            - example.com/baton/internal/naming$
            - example.com/baton/internal/parallel$
            - example.com/baton/internal/secrets$
            - example.com/baton/internal/value$
            - example.com/baton/mocks$
            - example.com/baton/openapi$
        layer10:
          files:
            - "**/harness/internal/run/engine/*.go"
            - "**/harness/relay/internal/store/*.go"
            - "!$test"
          list-mode: lax
          deny: *upward
          allow:
            - example.com/baton/harness/internal/baseline$
            - example.com/baton/harness/internal/config/project$
            - example.com/baton/harness/internal/config/scenario$
            - example.com/baton/harness/internal/golden$
            - example.com/baton/harness/internal/judge/rules$
            - example.com/baton/harness/internal/judge/snapshot$
            - example.com/baton/harness/internal/observe/chat$
            - example.com/baton/harness/internal/observe/watch$
            - example.com/baton/harness/internal/prose/reply$
            - example.com/baton/harness/internal/redact$
            - example.com/baton/harness/internal/run/agent$
            - example.com/baton/harness/internal/run/gateway$
            - example.com/baton/harness/internal/run/hop$
            - example.com/baton/harness/internal/run/intercept$
            - example.com/baton/harness/internal/run/lane$
            - example.com/baton/harness/internal/workflow$
            - example.com/baton/harness/relay/task$
            - example.com/baton/harness/result$
            - example.com/baton/harness/source$
            - example.com/baton/harness/trace$
            - example.com/baton/internal/naming$
            - example.com/baton/internal/parallel$
            - example.com/baton/internal/secrets$
            - example.com/baton/internal/value$
            - example.com/baton/mocks$
            - example.com/baton/openapi$
        layer11:
          files:
            - "**/harness/*.go"
            - "**/harness/internal/author/*.go"
            - "**/harness/relay/*.go"
            - "!$test"
          list-mode: lax
          deny: *upward
          allow:
            - example.com/baton/harness/internal/author/yaml$
            - example.com/baton/harness/internal/baseline$
            - example.com/baton/harness/internal/config/project$
            - example.com/baton/harness/internal/config/scenario$
            - example.com/baton/harness/internal/golden$
            - example.com/baton/harness/internal/judge/rules$
            - example.com/baton/harness/internal/judge/snapshot$
            - example.com/baton/harness/internal/observe/chat$
            - example.com/baton/harness/internal/observe/transcript$
            - example.com/baton/harness/internal/redact$
            - example.com/baton/harness/internal/report$
            - example.com/baton/harness/internal/run/agent$
            - example.com/baton/harness/internal/run/engine$
            - example.com/baton/harness/internal/run/hop$
            - example.com/baton/harness/internal/workflow$
            - example.com/baton/harness/relay/internal/store$
            - example.com/baton/harness/relay/task$
            - example.com/baton/harness/result$
            - example.com/baton/harness/trace$
            - example.com/baton/internal/naming$
            - example.com/baton/internal/secrets$
            - example.com/baton/internal/value$
        layer12:
          files:
            - "**/harness/internal/author/coverage/*.go"
            - "**/harness/internal/author/diff/*.go"
            - "**/harness/internal/author/learn/*.go"
            - "**/harness/internal/author/starter/*.go"
            - "!$test"
          list-mode: lax
          deny: *upward
          allow:
            - example.com/baton/harness/internal/audit$
            - example.com/baton/harness/internal/author$
            - example.com/baton/harness/internal/author/discover$
            - example.com/baton/harness/internal/author/yaml$
            - example.com/baton/harness/internal/config/project$
            - example.com/baton/harness/internal/config/scenario$
            - example.com/baton/harness/internal/git$
            - example.com/baton/harness/internal/golden$
            - example.com/baton/harness/internal/judge/provenance$
            - example.com/baton/harness/internal/judge/rules$
            - example.com/baton/harness/internal/judge/snapshot$
            - example.com/baton/harness/internal/observe/chat$
            - example.com/baton/harness/internal/observe/transcript$
            - example.com/baton/harness/internal/redact$
            - example.com/baton/harness/internal/report$
            - example.com/baton/harness/internal/run/engine$
            - example.com/baton/harness/internal/run/gateway$
            - example.com/baton/harness/result$
            - example.com/baton/harness/trace$
            - example.com/baton/internal/naming$
            - example.com/baton/internal/secrets$
            - example.com/baton/internal/value$
            - example.com/baton/mocks$
            - example.com/baton/openapi$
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
