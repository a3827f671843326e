# Finds the commit that broke a test, made it flaky or made it slow.
# Change the repository, the two ends and the test to your own, then:
#
#   ttfleet submit bisect.yaml --dry-run     checks the file and counts the commits
#   ttfleet submit bisect.yaml --wait        runs it on the fleet
kind: bisect
name: untilize-regression

source:
  repo: /srv/git/tt-metal        # anything that the coordinator's git can clone

setup: source python_env/bin/activate

build:
  command: ./build_metal.sh && ./create_venv.sh
  # fetch: ./get_ci_artefact.sh  # tried first; the command runs only if this fails

test:
  command: pytest tests/ttnn/unit_tests/operations/test_untilize.py
  timeout: 10m                   # past this, a run is a hang
  # quiet: true                  # for a benchmark: no build on the host beside it

boards: {arch: wormhole}

bisect:
  good: v0.60.0
  bad: main
  # each: test                   # a culprit for each test that fails
  # with: [tests/test_new.py]    # laid over every commit, as the bad end has it
  # bad_if: 'PCC .* too low'     # any other failure is untestable
  # find: fix                    # the older end fails, and the newer one passes
  # first_parent: true           # blame a merge for its whole branch
  # skip: [1a2b3c4d, 5e6f7a8b..9c0d1e2f]
  # on_hang: untestable          # a hang is bad by default
  # on_build_failure: bad        # to find the commit that broke the build

  # If the test fails only now and then:
  # flaky: true

  # If a number got worse. With no threshold, each board is calibrated from the two ends.
  # metric:
  #   pattern: 'Avg. samples per second:\s*\K[0-9.]+'
  #   better: higher
