# Starts a bisect from the Actions tab, and shows its report as the run's summary.
# Copy it to .github/workflows/ in the repository to search. It needs:
#
#   - a self-hosted Linux runner that has ttfleet installed and reaches the coordinator;
#   - the variable TTFLEET_SERVER, such as https://lab-head:7570;
#   - the secret TTFLEET_TOKEN, from "ttfleet token create github-REPOSITORY", used by this workflow alone.
#
# Whoever can start it can run commands on the lab's hosts. The run fails unless it finds one culprit.
name: Bisect

on:
  workflow_dispatch:
    inputs:
      good:
        description: A commit, a tag or origin/BRANCH at which the test passes
        required: true
      bad:
        description: One at which it fails; HEAD is the branch chosen above
        default: HEAD
      command:
        description: The test
        required: true
      build:
        description: The build, if it needs one
      threshold:
        description: For a slowdown, the samples per second below which a commit is bad
      flaky:
        description: The test fails only now and then
        type: boolean
        default: false

permissions:
  contents: read

# One at a time, so that "last" below is never another run's job. GitHub keeps one more waiting; a newer one
# takes its place.
concurrency: ttfleet-bisect

jobs:
  bisect:
    runs-on: [self-hosted, linux]
    timeout-minutes: 1380
    env:
      TTFLEET_SERVER: ${{ vars.TTFLEET_SERVER }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false

      - name: Bisect
        shell: bash
        # Inputs arrive as variables. Pasted into the script, they would run on the runner.
        env:
          TTFLEET_TOKEN: ${{ secrets.TTFLEET_TOKEN }}
          GOOD: ${{ inputs.good }}
          BAD: ${{ inputs.bad }}
          COMMAND: ${{ inputs.command }}
          BUILD: ${{ inputs.build }}
          THRESHOLD: ${{ inputs.threshold }}
          FLAKY: ${{ inputs.flaky }}
        run: |
          flags=(--good="$GOOD" --bad="${BAD:-HEAD}" --command="$COMMAND" --log-dir="$RUNNER_TEMP/bisect")
          if [ -n "$BUILD" ]; then flags+=(--build="$BUILD"); fi
          if [ -n "$THRESHOLD" ]; then flags+=(--threshold="$THRESHOLD"); fi
          if [ "$FLAKY" = true ]; then flags+=(--flaky); fi
          ttfleet bisect "${flags[@]}"

      # A job goes on when the command that waits for it is stopped.
      - name: Free the boards
        if: cancelled()
        env:
          TTFLEET_TOKEN: ${{ secrets.TTFLEET_TOKEN }}
        run: ttfleet cancel last

      - name: Show the report
        if: always()
        shell: bash
        run: |
          report=$RUNNER_TEMP/bisect/bisect_report.md
          # A summary takes at most 1 MiB.
          if [ -f "$report" ]; then head -c 1000000 "$report" >>"$GITHUB_STEP_SUMMARY"; fi

      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: bisect
          path: ${{ runner.temp }}/bisect
          if-no-files-found: ignore
