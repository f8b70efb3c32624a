# Both hooks check the whole pack, because any change can break a path or a command that it names.
- id: agentpack
  name: agentpack lint
  description: Check the handoff pack as it is staged. A stale STATE.md is only a warning here.
  entry: agentpack lint --staged
  language: golang
  pass_filenames: false
  always_run: true
  verbose: true # or a passing hook would hide its warnings
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
- id: agentpack-push
  name: agentpack lint
  description: Check the handoff pack in what is being pushed, as CI will.
  entry: agentpack lint --pushed
  language: golang
  pass_filenames: false
  always_run: true
  stages: [pre-push]
  minimum_pre_commit_version: "3.2.0"
