# When the nightly run fails, finds the commit that broke each of its tests, and posts them as an issue.
# Copy it to .github/workflows/, and set the nightly's name, REPORTS, COMMAND and BUILD. It needs:
#
#   - a nightly that uploads pytest's --junitxml files as artefacts;
#   - a self-hosted Linux runner that has ttfleet, gh and jq installed and reaches the coordinator;
#   - the variable TTFLEET_SERVER, such as https://lab-head:7570;
#   - the secret TTFLEET_TOKEN, from "ttfleet token create github-nightly", used by this workflow alone.
name: Bisect the nightly

on:
  workflow_run:
    workflows: [Nightly]
    types: [completed]

permissions:
  contents: read
  actions: read
  issues: write

jobs:
  bisect:
    # A scheduled run is of the default branch, so no fork's code reaches the lab.
    if: github.event.workflow_run.conclusion == 'failure' && github.event.workflow_run.event == 'schedule'
    runs-on: [self-hosted, linux]
    timeout-minutes: 1380
    env:
      TTFLEET_SERVER: ${{ vars.TTFLEET_SERVER }}
      RUN: ${{ github.event.workflow_run.id }}
      WORKFLOW: ${{ github.event.workflow_run.workflow_id }}
      BAD: ${{ github.event.workflow_run.head_sha }}
      REPORTS: test-reports-*
      COMMAND: pytest tests/
      BUILD: ./build_metal.sh
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false

      - name: Find the failures and the last green run
        shell: bash
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh run download "$RUN" --repo "$GITHUB_REPOSITORY" --pattern "$REPORTS" --dir "$RUNNER_TEMP/nightly"
          gh api "repos/$GITHUB_REPOSITORY/actions/workflows/$WORKFLOW/runs?status=success&event=schedule" |
            jq -er --argjson run "$RUN" '[.workflow_runs[] | select(.id < $run)][0].head_sha' >"$RUNNER_TEMP/good"

      - name: Bisect
        shell: bash
        env:
          TTFLEET_TOKEN: ${{ secrets.TTFLEET_TOKEN }}
        # Exit code 1 means that some test has no answer, which the report says.
        run: |
          ttfleet bisect --good="$(cat "$RUNNER_TEMP/good")" --bad="$BAD" --failed-in="$RUNNER_TEMP/nightly" \
            --command="$COMMAND" --build="$BUILD" --log-dir="$RUNNER_TEMP/bisect" || [ $? = 1 ]

      # After a timeout, the report still has the culprits that were found by then.
      - name: Post the summary
        if: always()
        shell: bash
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          report=$RUNNER_TEMP/bisect/bisect_report.md
          [ -f "$report" ] || exit 0
          # A summary takes at most 1 MiB, and an issue 65,536 characters.
          head -c 1000000 "$report" >>"$GITHUB_STEP_SUMMARY"
          head -c 65000 "$report" | jq -Rs --arg title "What broke nightly run $RUN" '{title: $title, body: .}' |
            gh api --silent "repos/$GITHUB_REPOSITORY/issues" --input -

      # A job goes on when the command that waits for it is stopped.
      - name: Free the boards
        if: cancelled()
        shell: bash
        env:
          TTFLEET_TOKEN: ${{ secrets.TTFLEET_TOKEN }}
        run: ttfleet cancel "$(jq -r .id "$RUNNER_TEMP/bisect/bisect_report.json")"

      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: bisect
          path: ${{ runner.temp }}/bisect
          if-no-files-found: ignore
