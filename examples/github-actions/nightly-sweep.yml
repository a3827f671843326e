# Hunts for races in a test suite every night, and in the tests that a pull request's kernels touch.
# Copy it to .github/workflows/, and set SUITE and BUILD. It needs:
#
#   - a self-hosted Linux runner that has ttfleet installed and reaches the coordinator;
#   - the variable TTFLEET_SERVER, such as https://lab-head:7570;
#   - the secret TTFLEET_TOKEN, from "ttfleet token create github-sweeps", used by this workflow alone;
#   - tests/known-races.txt, which may be empty.
#
# A pull request's code runs on the lab's hosts, so those from forks are left out. The run fails for a new finding.
name: Sweep

on:
  schedule:
    - cron: "0 22 * * *"
  pull_request:
    paths: ["**/kernels/**", "tt_metal/hw/**", "tt_metal/third_party/tt_llk"]

permissions:
  contents: read

jobs:
  sweep:
    if: github.event_name == 'schedule' || github.event.pull_request.head.repo.full_name == github.repository
    runs-on: [self-hosted, linux]
    timeout-minutes: 720
    env:
      TTFLEET_SERVER: ${{ vars.TTFLEET_SERVER }}
      SUITE: tests/ttnn/unit_tests/operations/data_movement
      BUILD: ./build_metal.sh
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          submodules: recursive
          persist-credentials: false

      - name: Sweep
        shell: bash
        env:
          TTFLEET_TOKEN: ${{ secrets.TTFLEET_TOKEN }}
          BASE: ${{ github.event.pull_request.base.sha }}
        run: |
          flags=(--each=test --known=tests/known-races.txt --build="$BUILD" --out="$RUNNER_TEMP/sweep")
          if [ -n "$BASE" ]; then flags+=(--budget=15m --changed-since="$BASE"); else flags+=(--budget=8h); fi
          ttfleet sweep "${flags[@]}" -- pytest "$SUITE"

      # A job goes on when the command that waits for it is stopped.
      - name: Free the boards
        if: cancelled()
        shell: bash
        env:
          TTFLEET_TOKEN: ${{ secrets.TTFLEET_TOKEN }}
        run: ttfleet cancel "$(jq -r .id "$RUNNER_TEMP/sweep/perturb_report.json")"

      - name: Show the report
        if: always()
        shell: bash
        run: |
          report=$RUNNER_TEMP/sweep/perturb_report.md
          if [ -f "$report" ]; then cat "$report" >>"$GITHUB_STEP_SUMMARY"; fi

      # It has perturb_report.xml, for whatever reads JUnit files.
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: sweep
          path: ${{ runner.temp }}/sweep
          if-no-files-found: ignore
