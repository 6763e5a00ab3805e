name: optbench gate
description: Fail a change that makes Go benchmarks, or solvers on a suite, worse than its base
branding: {icon: activity, color: blue}

inputs:
  base:
    description: The revision whose merge base to compare with. The default is the base of the pull request, or the commit before the push.
  exact-base:
    description: Whether to compare with that revision itself, and not with the merge base
    default: "false"
  packages:
    description: The packages whose benchmarks run, parted by spaces. The default is ./...
  bench:
    description: Only the benchmarks that match one of these patterns, one on each line, as for go test
  tags:
    description: Build tags, as for go test
  build:
    description: Shell commands to run first in each side's copy, for generated code and native libraries
  share:
    description: Untracked files and folders that both sides use in place, one on each line. All else is copied.
  accept:
    description: The rows whose change was meant, one on each line
  suite:
    description: Run this suite of solvers, and not Go benchmarks
  thresholds:
    description: The least changes that count, one on each line, such as time=10%
  shard:
    description: Run part i/n
  arguments:
    description: More arguments for optbench, one on each line
  working-directory:
    description: The folder in which to run
    default: .
  fail-on-undecided:
    description: Whether the step fails when something could not be examined
    default: "true"
  token:
    description: Used only to fetch the base, if the checkout lacks it and has kept no credentials. It needs to read contents.
    default: ${{ github.token }}

outputs:
  verdict:
    description: pass, regressed, undecided or error
    value: ${{ steps.judge.outputs.verdict || steps.base.outputs.verdict }}
  junit:
    description: The path of the verdict as JUnit XML
    value: ${{ steps.judge.outputs.junit }}

# Inputs reach the scripts through the environment, so that none is ever read as code.
runs:
  using: composite
  steps:
    - id: install
      name: Build optbench
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/action/install.sh"
    - id: base
      name: Fetch the base
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE: ${{ inputs.base }}
        EXACT: ${{ inputs.exact-base }}
        EVENT: ${{ github.event_name }}
        TOKEN: ${{ inputs.token }}
        PULL_HEAD: ${{ github.event.pull_request.head.sha }}
        EVENT_BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/base.sh"
    - id: judge
      name: Judge the change against its base
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        GATE_PROGRAM: ${{ steps.install.outputs.program }}
        GATE_BASE: ${{ steps.base.outputs.commit }}
        GATE_PACKAGES: ${{ inputs.packages }}
        GATE_BENCH: ${{ inputs.bench }}
        GATE_TAGS: ${{ inputs.tags }}
        GATE_BUILD: ${{ inputs.build }}
        GATE_SHARE: ${{ inputs.share }}
        GATE_ACCEPT: ${{ inputs.accept }}
        GATE_EXACT_BASE: ${{ inputs.exact-base }}
        GATE_SUITE: ${{ inputs.suite }}
        GATE_THRESHOLDS: ${{ inputs.thresholds }}
        GATE_SHARD: ${{ inputs.shard }}
        GATE_ARGUMENTS: ${{ inputs.arguments }}
        GATE_FAIL_ON_UNDECIDED: ${{ inputs.fail-on-undecided }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/judge.sh"
