# Include this file, and give its jobs an image or a before_script that has baton and your agents.
# To change the number of machines, override parallel.
baton:
  stage: test
  parallel: 4
  script:
    - baton test --shard "${CI_NODE_INDEX:-1}/${CI_NODE_TOTAL:-1}" --json-report "baton-shards/${CI_NODE_INDEX:-1}.json"
  artifacts:
    when: always
    paths: [baton-shards/]

baton-report:
  stage: test
  needs: [baton]
  when: always
  script:
    - baton merge baton-shards/*.json --junit-report baton.xml --html-report baton.html
  artifacts:
    when: always
    paths: [baton.html]
    reports:
      junit: baton.xml

# If the run is only stale, this records what has changed, and offers that as a patch. The jobs above stay red until it
# is committed. Give the provider's key, such as OPENAI_API_KEY, as a masked variable whose scope is the environment
# baton-record, so that no other job has it. For another provider, override BATON_MODEL_KEY_VARIABLE.
baton-record:
  stage: test
  needs: [{job: baton, optional: true}]
  environment: {name: baton-record, action: prepare}
  variables:
    BATON_MODEL_KEY_VARIABLE: OPENAI_API_KEY
  rules:
    - if: $CI_MERGE_REQUEST_SOURCE_PROJECT_ID && $CI_MERGE_REQUEST_SOURCE_PROJECT_ID != $CI_PROJECT_ID
      when: never # a fork's code
    - when: on_failure
  script:
    - |
      status=0
      baton merge baton-shards/*.json || status=$?
      if [ "$status" = 4 ] && [ -n "$(printenv "$BATON_MODEL_KEY_VARIABLE")" ]; then
        status=0
        baton test --record-changed --html-report baton-recorded.html || status=$?
        git add --all -- golden
        git diff --cached --binary -- golden > baton-recordings.patch
        echo "To take the new answers, download baton-recordings.patch from $CI_JOB_URL/artifacts/browse, and run:"
        echo "  git apply baton-recordings.patch"
      fi
      exit "$status"
  artifacts:
    when: always
    paths: [baton-recordings.patch, baton-recorded.html]
