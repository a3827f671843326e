# A sweep's JSON report and overview, and the reports of its follow-ups.
$schema: https://json-schema.org/draft/2020-12/schema
$defs:
  Report:
    type: object
    description: The formats json and overview. The overview has totals and heat_map in place of points, and cuts long lists.
    required: [job, kind, state, outcome, findings, baselines]
    properties:
      job: {type: string}
      id: {type: string, description: The same as job.}
      kind: {const: sweep}
      name: {type: string}
      state: {$ref: "fleet.yaml#/$defs/JobState"}
      outcome: {$ref: "#/$defs/Outcome"}
      message: {type: string}
      simulated: {type: boolean}
      simulator: {type: [string, 'null'], description: ttsim if the results come from it.}
      findings: {type: array, items: {$ref: "#/$defs/Finding"}}
      notes: {$ref: "fleet.yaml#/$defs/Texts", description: What qualifies the outcome.}
      inert: {type: boolean, description: No count changed any compiled code.}
      fast_dispatch_only: {type: boolean, description: The undelayed test fails only under fast dispatch.}
      rate_ruled_out: {type: number, description: "If nothing reproduced: the failure rate that a clean point rules out."}
      sources:
        type: array
        items:
          type: object
          properties: {ref: {type: string}, repo: {type: string}, commit: {type: string}, path: {type: string}}
      dispatch: {type: string, enum: [slow, fast]}
      hooks: {type: string, enum: [auto, manual]}
      actors:
        type: array
        items:
          type: object
          properties:
            name: {type: string}
            role: {type: string, enum: [unpack, math, pack, reader, writer]}
            file: {type: string}
            status: {type: string, enum: [done, pending, stopped]}
      coverage:
        type: array
        description: What automatic hooks reached of each actor.
        items:
          type: object
          properties:
            ref: {type: string}
            actor: {type: string}
            sites: {type: integer, description: How many are swept.}
            not_compiled: {$ref: "fleet.yaml#/$defs/Texts", description: The sites that its binaries lack.}
            same_address: {$ref: "fleet.yaml#/$defs/TextByName", description: The site that is swept in place of each of these.}
            refusals:
              type: array
              items:
                type: object
                properties: {name: {type: string}, file: {type: string}, line: {type: integer}, reason: {type: string}}
            missing_headers: {$ref: "fleet.yaml#/$defs/Texts", description: Those that could not be followed.}
      escalations:
        type: object
        properties:
          tried: {type: array, items: {$ref: "#/$defs/Escalation"}}
          not_tried: {type: array, items: {$ref: "#/$defs/Escalation"}}
          possible: {type: array, items: {$ref: "#/$defs/Escalation"}, description: Those not tried that its hooks allow.}
      boards: {type: array, items: {$ref: "fleet.yaml#/$defs/UsedBoard"}}
      baselines: {type: array, items: {$ref: "#/$defs/Control"}}
      controls: {type: array, items: {$ref: "#/$defs/Control"}}
      confirmations: {type: array, items: {$ref: "#/$defs/Confirmation"}}
      points: {type: array, items: {$ref: "#/$defs/Point"}}
      page: {$ref: "fleet.yaml#/$defs/Page"}
      totals:
        type: object
        description: The whole sweep's numbers, whatever the lists leave out.
        properties:
          points: {type: integer}
          rows: {type: integer}
          findings: {type: integer}
          controls: {type: integer}
          confirmations: {type: integer}
          looks: {type: object, additionalProperties: {type: integer}, description: "The points that are clean, hang and so on."}
      heat_map:
        type: object
        properties:
          several_archs: {type: boolean, description: Whether a point's id ends in /ARCH.}
          rows: {type: array, items: {$ref: "#/$defs/Row"}}
          samples: {type: array, items: {$ref: "#/$defs/Measurement"}, description: The distinct measurements.}
      each: {const: test, description: "Only a suite has this and the keys below. Its points and baselines are empty."}
      tests: {type: array, items: {$ref: "#/$defs/Test"}}
      kernels: {type: array, items: {$ref: "#/$defs/Kernels"}}
      runs: {type: integer, description: The delayed ones.}
      out_of_budget: {type: boolean}
      changed_since: {type: string}
      count_order: {$ref: "#/$defs/Counts", description: "In the overview: the order in which a site gets its counts."}
      compiled_runs: {type: integer}
      maps: {type: array, items: {$ref: "#/$defs/Map"}, description: "In the overview: those of the most pressing tests."}
  Test:
    type: object
    required: [id, outcome, runs]
    properties:
      id: {type: string, description: Its pytest node id.}
      arch: {type: string}
      outcome: {type: string, enum: [finding, known, unconfirmed, hangs, fails-undelayed, not-hooked, not-reached, skipped, clean, unchanged]}
      runs: {type: integer, description: The delayed ones.}
      reason: {type: string}
      kernels: {type: integer, description: An index into kernels.}
      drift: {type: string, enum: [compared, varies, no-output]}
      time: {type: string, description: "What it took of the boards, in ISO 8601."}
      covered: {type: string, description: "What was covered, and what that rules out."}
  Kernels:
    type: object
    description: What the tests that run the same compiled kernels have covered together.
    properties:
      number: {type: integer}
      arch: {type: string}
      test: {type: string, description: "The one on which its points are replayed: the first with a failure, or else the cheapest."}
      files: {$ref: "fleet.yaml#/$defs/Texts"}
      sites: {type: integer}
      sites_tried: {type: integer, description: Those that passed at all of these counts.}
      counts: {type: integer}
      earlier_counts: {type: integer, description: How many of them earlier sweeps tried.}
      least_runs: {type: integer}
      window: {type: integer, description: The narrowest window of counts that holds a tried one.}
      notes: {$ref: "fleet.yaml#/$defs/Texts"}
  Map:
    type: object
    description: The heat map of one entry of kernels. Each site of a set has had the first of count_order, a count a round.
    properties:
      kernels: {type: integer}
      sets:
        type: array
        items:
          type: object
          properties:
            delays: {$ref: "#/$defs/Delays"}
            rounds: {type: integer}
            sites: {$ref: "fleet.yaml#/$defs/Texts"}
            partial: {$ref: "fleet.yaml#/$defs/Texts", description: The sites that missed some rounds.}
            failures:
              type: array
              items:
                allOf: [{$ref: "#/$defs/Tally"}]
                properties: {site: {type: string}, count: {type: integer}, board: {type: string}, unit: {type: string}}
  Rows:
    type: object
    description: A page of the overview, which holds only points with their confirmations, or a suite's maps.
    properties:
      maps: {type: array, items: {$ref: "#/$defs/Map"}}
      points: {type: array, items: {$ref: "#/$defs/Point"}}
      page: {$ref: "fleet.yaml#/$defs/Page"}
  FollowUp:
    type: object
    description: A replay has failures, baseline and points. A minimization has original, smallest and steps.
    required: [job, kind, action, parent, state, outcome, point]
    properties:
      job: {type: string}
      name: {type: string}
      id: {type: string, description: The same as job.}
      kind: {const: sweep}
      action: {type: string, enum: [replay, minimize]}
      parent: {type: string}
      state: {$ref: "fleet.yaml#/$defs/JobState"}
      outcome: {$ref: "#/$defs/Outcome"}
      message: {type: string}
      simulated: {type: boolean}
      simulator: {type: [string, 'null'], description: ttsim if the results come from it.}
      point: {type: string}
      arch: {type: string}
      boards: {type: array, items: {$ref: "fleet.yaml#/$defs/UsedBoard"}}
      failures: {$ref: "#/$defs/Rate"}
      baseline: {$ref: "#/$defs/Tally"}
      points: {type: array, items: {$ref: "#/$defs/Point"}}
      page: {$ref: "fleet.yaml#/$defs/Page"}
      original: {$ref: "#/$defs/Rate", description: Before anything shrank.}
      smallest:
        type: object
        properties:
          count: {type: integer}
          parameters: {$ref: "fleet.yaml#/$defs/TextByName"}
          patches: {$ref: "fleet.yaml#/$defs/Texts"}
          kind: {$ref: "#/$defs/Symptom"}
          failures: {$ref: "#/$defs/Rate"}
          baseline: {$ref: "#/$defs/Rate"}
      steps:
        type: array
        items:
          type: object
          properties:
            round: {type: integer}
            change: {type: string}
            count: {type: integer}
            rate: {$ref: "#/$defs/Rate"}
            fate: {type: string, enum: [kept, holds, rate-fell, fails-without-the-delay, invalid, conflicts-with-the-hook-or-a-patch]}

  Outcome: {type: [string, "null"], enum: [reproduced, nothing-reproduced, incomplete, invalid, null], description: Null while it runs.}
  Symptom: {type: string, enum: [mismatch, nan, hang, error, drift, masking]}
  Escalation: {type: string, enum: [coarse, pairs, cores]}
  Delays: {type: string, enum: [live, compiled], description: How it was measured. A report of 0.1.0 lacks it.}
  Counts: {type: array, items: {type: integer}}
  Rate:
    type: object
    properties:
      failures: {type: integer}
      runs: {type: integer}
      rate: {type: number}
      interval: {type: array, items: {type: number}, description: The ends of the 95% interval.}
  Tally:
    type: object
    properties:
      runs: {type: integer, description: The run that hung included.}
      mismatches: {type: integer}
      nans: {type: integer}
      hangs: {type: integer}
      errors: {type: integer, description: Crashes.}
      drifts: {type: integer, description: "Runs that passed, with other output than an undelayed run."}
  Delay:
    type: object
    description: All but actor and position stand only where they apply.
    required: [actor, position]
    properties:
      actor: {type: string}
      position: {type: string}
      filler: {type: string}
      placement: {type: string}
      unit: {type: string, enum: [nops, cycles]}
      core: {type: object, properties: {x: {type: integer}, y: {type: integer}}}
  Place:
    allOf: [{$ref: "#/$defs/Delay"}]
    properties:
      arch: {type: string}
      ref: {type: string}
      delays: {$ref: "#/$defs/Delays"}
      with:
        description: A second delay.
        allOf: [{$ref: "#/$defs/Delay"}]
        properties: {count: {type: integer}}
  Measurement:
    allOf: [{$ref: "#/$defs/Tally"}]
    required: [status, runs, mismatches, nans, hangs, board]
    properties:
      status: {type: string, enum: [done, pending, skipped, invalid]}
      board: {type: [string, "null"]}
      reason: {type: string, description: Unless it is done.}
      injection: {type: string, enum: [verified, unchanged, not-verified], description: "How its compiled code compares with the baseline's, or whether its live hook ran."}
  Point:
    description: A point's first valid measurement.
    allOf: [{$ref: "#/$defs/Place"}, {$ref: "#/$defs/Measurement"}]
    required: [id, count]
    properties:
      id: {type: string, examples: ["math:start:37"]}
      count: {type: integer}
      jit_cache: {type: string, description: The JIT's own statistics.}
      confirmations: {type: array, items: {$ref: "#/$defs/Confirmation"}, description: Only in a page of the overview.}
  Finding:
    description: Counts that fresh runs have confirmed to differ from the baseline.
    allOf: [{$ref: "#/$defs/Place"}]
    required: [kind, counts, only_on]
    properties:
      kind: {$ref: "#/$defs/Symptom"}
      counts: {$ref: "#/$defs/Counts"}
      only_on: {$ref: "fleet.yaml#/$defs/Texts", description: "Its boards, if others were tried and stayed clean."}
      shown_on: {$ref: "fleet.yaml#/$defs/Texts"}
      clean_on: {$ref: "fleet.yaml#/$defs/Texts"}
      edges: {type: array, items: {type: string, enum: [lower, upper]}, description: The ends of the range that the window touches.}
      point: {type: string, description: The one that differs most.}
      confirmed_on: {$ref: "fleet.yaml#/$defs/Texts", description: The boards whose runs are summed in confirmation and baseline.}
      confirmation: {$ref: "#/$defs/Rate"}
      baseline: {$ref: "#/$defs/Rate"}
      evidence: {type: string, description: A line of its log.}
      compiled:
        type: [object, "null"]
        description: The best count with plain NOPs in the source. Null if no count nearby fails that way, or none has been tried yet.
        properties: {count: {type: integer}, failures: {type: integer}, runs: {type: integer}}
      cured_by:
        type: array
        description: Second delays that make the failure go away, the most telling first.
        items:
          allOf: [{$ref: "#/$defs/Delay"}]
          properties: {count: {type: integer}}
      cures_tried: {type: integer, description: At how many sites a second delay was tried.}
      explanation: {$ref: "fleet.yaml#/$defs/Texts", description: The same in sentences.}
      id: {type: string, description: "In a suite, as are the keys below: its site, as a file of known findings lists it."}
      tests: {$ref: "fleet.yaml#/$defs/Texts", description: The node ids that show it.}
      test: {type: string, description: The one that confirmed it.}
      kernels: {type: integer, description: That test's index into kernels.}
      also_at: {$ref: "fleet.yaml#/$defs/Texts", description: Other sites whose failures its cure cures too.}
      known: {type: boolean}
  Control:
    description: One board's runs with no delay.
    allOf: [{$ref: "#/$defs/Tally"}]
    properties:
      id: {type: string}
      kind: {type: string, enum: [baseline, guard, fast-dispatch]}
      ref: {type: string}
      arch: {type: string}
      board: {type: string}
      sick: {type: boolean, description: It fails far more often than the other boards.}
      delays: {$ref: "#/$defs/Delays"}
      reason: {type: string}
  Confirmation:
    description: Fresh runs of a point on one board.
    allOf: [{$ref: "#/$defs/Tally"}]
    properties:
      point: {type: string}
      board: {type: string}
      baseline: {$ref: "#/$defs/Tally"}
      shown: {type: array, items: {$ref: "#/$defs/Symptom"}}
      decided: {type: boolean}
  Row:
    description: A row of the heat map.
    allOf: [{$ref: "#/$defs/Place"}]
    properties:
      series: {type: string, description: "A point's id is SERIES:COUNT."}
      after: {type: integer, description: The points that come before it.}
      points: {type: integer}
      step: {type: integer, description: The points in a cell.}
      counts: {$ref: "#/$defs/Counts", description: The count that each cell shows.}
      cells: {$ref: "#/$defs/Counts", description: Each cell's index in samples.}
      from: {$ref: "#/$defs/Counts", description: "Each cell's lowest count, where step is above 1."}
      to: {$ref: "#/$defs/Counts", description: "Each cell's highest count, where step is above 1."}
      done: {$ref: "#/$defs/Counts", description: "How many of each cell's points are done, where step is above 1."}
