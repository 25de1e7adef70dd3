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
  key:
    description: >-
      The model provider's key. With it, a stale shard records what has changed, and the merge offers that as a patch.
      It is used only for code from this repository.
    default: ""
  key-variable:
    description: The variable that takes the key.
    default: OPENAI_API_KEY
  name:
    description: What the artifacts' names start with. Give each project of a workflow its own.
    default: baton
runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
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
        status=0
        "$RUNNER_TEMP/baton/baton" test --config "$CONFIG" --shard "$SHARD" \
          --json-report "$RUNNER_TEMP/shards/${SHARD%/*}.json" || status=$?
        echo "status=$status" >> "$GITHUB_OUTPUT"
        exit "$status"
    # The step above has failed the job, which stays red until the patch is committed. The events that are left out
    # here, such as pull_request_target, can have secrets while a fork's code is checked out.
    - name: Record what is stale
      if: >-
        !cancelled() && steps.shard.outputs.status == '4' && inputs.key != '' && (
          contains(fromJSON('["push", "schedule", "workflow_dispatch"]'), github.event_name) ||
          github.event_name == 'pull_request' && github.event.pull_request.head.repo.full_name == github.repository)
      shell: bash
      env:
        SHARD: ${{ inputs.shard }}
        CONFIG: ${{ inputs.config }}
        BATON_MODEL_KEY: ${{ inputs.key }}
        BATON_MODEL_KEY_VARIABLE: ${{ inputs.key-variable }}
      run: PATH=$RUNNER_TEMP/baton:$PATH "$GITHUB_ACTION_PATH/record" "$CONFIG" "$SHARD" "$RUNNER_TEMP/shards"
    - if: ${{ !cancelled() && inputs.merge != 'true' }}
      uses: actions/upload-artifact@v6
      with:
        name: ${{ inputs.name }}-shard-${{ steps.shard.outputs.index }}
        path: ${{ runner.temp }}/shards
        overwrite: true

    - if: inputs.merge == 'true'
      uses: actions/download-artifact@v7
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
    - name: Offer the new recordings
      if: ${{ !cancelled() && inputs.merge == 'true' }}
      shell: bash
      env:
        ARTIFACT: ${{ inputs.name }}-recordings
      run: '"$GITHUB_ACTION_PATH/offer" "$RUNNER_TEMP/shards" "$RUNNER_TEMP/recordings.patch" >> "$GITHUB_STEP_SUMMARY"'
    - if: ${{ !cancelled() && inputs.merge == 'true' }}
      uses: actions/upload-artifact@v6
      with:
        name: ${{ inputs.name }}-recordings
        path: ${{ runner.temp }}/recordings.patch
        if-no-files-found: ignore
        overwrite: true
    - if: ${{ !cancelled() && inputs.merge == 'true' }}
      uses: actions/upload-artifact@v6
      with:
        name: ${{ inputs.name }}-report
        path: ${{ runner.temp }}/report.html
        overwrite: true
