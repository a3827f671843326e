# A bisect's JSON report.  What is marked "pins" says nothing in a bisect with neither pins nor a revert.
$schema: https://json-schema.org/draft/2020-12/schema
$defs:
  Report:
    type: object
    required: [id, state, outcome, culprit, candidates, chain, probes]
    properties:
      job: {type: string}
      id: {type: string, description: The same as job.}
      kind: {const: bisect}
      name: {type: string}
      state: {$ref: "fleet.yaml#/$defs/JobState"}
      outcome: {$ref: "#/$defs/Outcome"}
      reason: {type: [string, "null"], description: Why it has that outcome., examples: [first-bad, hidden, contradiction]}
      message: {type: string}
      culprit: {type: [string, "null"], description: "The innermost commit: the largest step of a metric, or the one that broke all the tests that have a culprit."}
      candidates: {$ref: "fleet.yaml#/$defs/Texts", description: The commits that are still suspected.}
      chain: {type: array, items: {$ref: "#/$defs/Link"}, description: "Each level's culprit, outermost first."}
      clean_builds: {type: boolean, description: Whether the answer was confirmed from clean builds.}
      confidence: {type: [number, "null"]}
      effect:
        type: [object, "null"]
        properties:
          good_failure_rate: {type: number}
          bad_failure_rate: {type: number}
          change: {type: number, description: "Of the metric, as a fraction."}
      warnings: {$ref: "fleet.yaml#/$defs/Texts"}
      simulated: {type: boolean}
      simulator: {type: [string, 'null'], description: ttsim if the results come from it.}
      method: {type: string, enum: [plain, flaky, calibrated]}
      find: {type: string, enum: [break, fix]}
      good: {type: string, description: The older end.}
      bad: {type: string, description: The newer end.}
      commits: {type: integer}
      steps: {type: array, items: {$ref: "#/$defs/Step"}, description: "Only with a metric: every step that was found, oldest first."}
      tests: {type: array, items: {$ref: "#/$defs/Test"}, description: "Only with each or tests: all but those that pass at the bad end."}
      totals: {$ref: "#/$defs/Totals"}
      ranges: {type: array, items: {$ref: "#/$defs/Range"}, description: One for each search.}
      probes: {type: array, items: {$ref: "#/$defs/Probe"}}
      page: {$ref: "fleet.yaml#/$defs/Page"}
      stages: {type: array, items: {$ref: "#/$defs/Stage"}, description: Pins.}
      failed_builds: {type: array, items: {$ref: "#/$defs/FailedBuild"}, description: Pins.}
      fixer:
        type: object
        description: Pins.
        properties:
          calls: {type: integer}
          saved: {type: integer, description: Commits that were mended with no call of their own.}
          seconds: {type: number}

  Outcome: {type: [string, "null"], enum: [found, ambiguous, no-culprit, inconclusive, null], description: Null while it runs.}
  Step:
    type: object
    required: [commit, change]
    properties:
      commit: {type: string}
      change: {type: [number, "null"], description: "A fraction of its parent's value; null if no board measured both."}
      chain: {type: array, items: {$ref: "#/$defs/Link"}}
  Test:
    type: object
    required: [id, outcome, culprit, chain]
    properties:
      id: {type: string}
      outcome: {type: string, enum: [searching, found, ambiguous, inconclusive, already-broken, new, flaky, untestable, not-selected]}
      culprit: {type: [string, "null"]}
      chain: {type: array, items: {$ref: "#/$defs/Link"}}
      flaky: {type: boolean, description: Whether it was searched by its failure rate.}
      message: {type: string}
      stages: {type: array, items: {type: integer}, description: The indexes of the stages that ran it.}
  Link:
    type: object
    required: [repo, commit]
    properties:
      repo: {type: string}
      commit: {type: string}
      author: {type: string}
      date: {type: string, format: date-time}
      subject: {type: string}
      pin_move: {type: string, enum: [none, forward, diverged, backward, unrelated, version, unreadable], description: Pins.}
  Totals:
    type: object
    description: Summed over hosts and boards.
    properties:
      probes: {type: integer}
      runs: {type: integer}
      commits: {type: integer}
      builds: {type: integer}
      checkout_seconds: {type: number}
      build_seconds: {type: number}
      test_seconds: {type: number}
  Range:
    type: object
    properties:
      repo: {type: string}
      metric:
        type: object
        properties:
          pattern: {type: string}
          threshold: {type: number}
          better: {type: string, enum: [higher, lower]}
          min_change: {type: number}
      commits:
        type: array
        description: From the good end to the bad.
        items: {type: object, properties: {commit: {type: string}, subject: {type: string}}}
      candidates: {$ref: "fleet.yaml#/$defs/Texts"}
      verdicts: {type: object, additionalProperties: {type: string}, description: What the search holds of each commit that it has tested.}
  Built:
    type: object
    description: Pins. How a commit was built.
    properties:
      stage: {type: integer, description: An index into stages and ranges.}
      rung:
        type: string
        enum: [as-is, parent, uplift, commit-patch, neighbour-patch, error-patch, uplift-changes, hand-patch, fixer, held-fixed]
      outer: {type: string, description: The commit that was built around it.}
      patches: {$ref: "fleet.yaml#/$defs/Texts"}
      reverted: {type: boolean}
  Probe:
    allOf: [{$ref: "#/$defs/Built"}]
    required: [id, commit, verdict]
    properties:
      id: {type: string}
      commit: {type: string}
      repo: {type: string, description: Pins.}
      board: {type: [string, "null"]}
      host: {type: [string, "null"]}
      verdict: {type: string, enum: [good, bad, untestable, measured]}
      runs: {type: integer}
      failures: {type: integer}
      values: {type: array, items: {type: number}}
      reason: {type: [string, "null"]}
      attempt: {type: string}
      log: {type: [string, "null"], description: A route.}
      started: {type: [string, "null"], format: date-time}
      test_started: {type: [string, "null"], format: date-time}
      checkout_seconds: {type: number}
      build_seconds: {type: number}
      test_seconds: {type: number}
      left: {type: integer, description: The commits still suspected after it.}
  Stage:
    type: object
    properties:
      level: {type: integer}
      repo: {type: string}
      purpose: {type: string, enum: [search, ends, swap, control]}
      method: {type: string, enum: [plain, flaky, calibrated]}
      good: {type: string}
      bad: {type: string}
      commits: {type: integer}
      outcome: {$ref: "#/$defs/Outcome"}
      totals: {$ref: "#/$defs/Totals"}
      failed_build_seconds: {type: number}
      fixer_seconds: {type: number}
  FailedBuild:
    allOf: [{$ref: "#/$defs/Built"}]
    properties:
      commit: {type: string}
      signature: {type: string, description: Of its errors.}
      reason: {type: string}
      attempt: {type: string}
      started: {type: string, format: date-time}
      seconds: {type: number}
