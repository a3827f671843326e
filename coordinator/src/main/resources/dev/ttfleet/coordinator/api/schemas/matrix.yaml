# A matrix's JSON report.
$schema: https://json-schema.org/draft/2020-12/schema
$defs:
  Report:
    type: object
    required: [id, kind, state, outcome, comparisons, cells]
    properties:
      job: {type: string}
      id: {type: string, description: The same as job.}
      kind: {const: matrix}
      name: {type: string}
      state: {$ref: "fleet.yaml#/$defs/JobState"}
      outcome: {type: [string, "null"], enum: [clean, findings, incomplete, invalid, null], description: Null while it runs.}
      message: {type: string}
      simulated: {type: boolean}
      simulator: {type: [string, 'null'], description: ttsim if the results come from it.}
      sources: {$ref: "fleet.yaml#/$defs/TextByName", description: What each ref was frozen to.}
      compare: {type: [string, "null"], description: The axis that is compared.}
      margin: {type: number, description: As a fraction.}
      metrics: {type: object, additionalProperties: {type: string, enum: [higher, lower]}, description: Which way each is better.}
      boards: {type: array, items: {$ref: "fleet.yaml#/$defs/UsedBoard"}}
      comparisons: {type: array, items: {$ref: "#/$defs/Comparison"}}
      geometric_means: {type: array, items: {$ref: "#/$defs/Comparison"}}
      differing_tests:
        type: array
        description: Those that pass on one side and fail on the other.
        items:
          type: object
          properties:
            params: {$ref: "fleet.yaml#/$defs/TextByName"}
            test: {type: string}
            passes_on: {type: string}
            fails_on: {type: string}
            failures: {type: integer}
            runs: {type: integer}
      cells: {type: array, items: {$ref: "#/$defs/Cell"}}
      page: {$ref: "fleet.yaml#/$defs/Page"}

  Numbers: {type: object, additionalProperties: {type: number}, description: By metric.}
  Verdict: {type: string, enum: [same, better, worse, inconclusive]}
  Comparison:
    type: object
    required: [params, metric, from, to, ratio, verdict]
    properties:
      params: {$ref: "fleet.yaml#/$defs/TextByName", description: The other axes' values.}
      metric: {type: string}
      from: {type: string}
      to: {type: string}
      ratio: {type: [number, "null"], description: "to / from, with runs paired by board."}
      low: {type: [number, "null"], description: The lower end of its 95% interval.}
      high: {type: [number, "null"]}
      pairs: {type: integer}
      verdict: {$ref: "#/$defs/Verdict"}
      from_median: {type: [number, "null"]}
      to_median: {type: [number, "null"]}
      warnings: {$ref: "fleet.yaml#/$defs/Texts"}
      by_arch:
        type: array
        description: Each architecture, judged alone.
        items:
          type: object
          properties:
            arch: {type: string}
            ratio: {type: number}
            low: {type: [number, "null"]}
            high: {type: [number, "null"]}
            pairs: {type: integer}
            verdict: {$ref: "#/$defs/Verdict"}
  Cell:
    type: object
    required: [id, params, runs, failures, distinct_outputs]
    properties:
      id: {type: string}
      params: {$ref: "fleet.yaml#/$defs/TextByName"}
      runs: {type: integer}
      failures: {type: integer}
      hangs: {type: integer}
      skips: {type: integer}
      distinct_outputs: {type: integer}
      differs_by: {type: string, description: "What its outputs go with, such as the host."}
      reason: {type: string, description: Why some of its runs could not be done.}
      medians: {$ref: "#/$defs/Numbers"}
      tests:
        type: object
        description: By test.
        additionalProperties: {type: object, properties: {passes: {type: integer}, failures: {type: integer}}}
      outputs:
        type: array
        description: The commonest first.
        items:
          type: object
          properties: {hash: {type: string}, files: {$ref: "fleet.yaml#/$defs/TextByName"}, runs: {type: integer}}
      diff: {type: string, description: Between two of its outputs.}
      results:
        type: array
        items:
          type: object
          properties:
            run: {type: integer}
            verdict: {type: string, enum: [skip, pass, mismatch, nan, error, compile-error, hang]}
            exit_code: {type: integer}
            evidence: {type: string}
            seconds: {type: number}
            metrics: {$ref: "#/$defs/Numbers"}
            board: {type: string}
            attempt: {type: string}
