name: Baton
description: Run one shard of a Baton project, or merge the shards' reports.
inputs:
  shard:
    description: "The part to run, as I/N. Its JSON report is uploaded for the merge."
    default: 1/1
  merge:
    description: "With true, run nothing. Merge the uploaded reports, annotate the pull request and write its summary."
    default: "false"
  config:
    description: The project's file.
    default: baton.yaml
  name:
    description: What the artifacts' names start with. Give each project of a workflow its own.
    default: baton
runs:
  using: composite
  steps:
    - uses: actions/setup-go@v5
      with:
        go-version: "1.26"
        cache: false
    - name: Build Baton
      shell: bash
      run: CGO_ENABLED=0 go build -C "$GITHUB_ACTION_PATH/../.." -tags grpcnotrace -o "$RUNNER_TEMP/baton/" ./harness/cmd/baton

    - name: Run the shard
      id: shard
      if: inputs.merge != 'true'
      shell: bash
      env:
        SHARD: ${{ inputs.shard }}
        CONFIG: ${{ inputs.config }}
      run: |
        echo "index=${SHARD%/*}" >> "$GITHUB_OUTPUT"
        "$RUNNER_TEMP/baton/baton" test --config "$CONFIG" --shard "$SHARD" --json-report "$RUNNER_TEMP/shards/${SHARD%/*}.json"
    - if: ${{ !cancelled() && inputs.merge != 'true' }}
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.name }}-shard-${{ steps.shard.outputs.index }}
        path: ${{ runner.temp }}/shards
        overwrite: true

    - if: inputs.merge == 'true'
      uses: actions/download-artifact@v4
      with:
        pattern: ${{ inputs.name }}-shard-*
        path: ${{ runner.temp }}/shards
        merge-multiple: true
    - name: Merge the shards
      if: inputs.merge == 'true'
      shell: bash
      run: >-
        "$RUNNER_TEMP/baton/baton" merge "$RUNNER_TEMP"/shards/*.json --github-annotations -
        --markdown-report "$GITHUB_STEP_SUMMARY" --html-report "$RUNNER_TEMP/report.html"
    - if: ${{ !cancelled() && inputs.merge == 'true' }}
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.name }}-report
        path: ${{ runner.temp }}/report.html
        overwrite: true
