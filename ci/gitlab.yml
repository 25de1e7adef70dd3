# Include this file, and give both jobs an image or a before_script that has baton and your agents.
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
