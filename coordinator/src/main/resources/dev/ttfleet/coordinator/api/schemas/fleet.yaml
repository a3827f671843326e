# The bodies of openapi.yaml, but for reports and job files. Fields and values are only ever added.
$schema: https://json-schema.org/draft/2020-12/schema
$defs:
  Error:
    type: object
    required: [error]
    properties:
      error: {type: string, description: "What is wrong, where, and how to mend it."}
  Texts: {type: array, items: {type: string}}
  TextByName: {type: object, additionalProperties: {type: string}}
  JobState: {type: string, enum: [queued, running, paused, finished, failed, cancelled]}
  Role: {type: string, enum: [admin, user, viewer, agent]}

  Job:
    type: object
    required: [id, kind, name, user, state, message, submitted, progress, running, revision, report_files]
    properties:
      id: {type: string, examples: [12-k3fq]}
      kind: {type: string, examples: [sweep, bisect, matrix]}
      name: {type: string}
      user: {type: string, description: The name of the token that submitted it.}
      state: {$ref: "#/$defs/JobState"}
      message: {type: string, description: "Its conclusion, why it failed, why it waits, or what it is doing."}
      outcome: {type: [string, "null"], description: "The report's outcome, once there is one."}
      exit_code: {type: [integer, "null"], description: What ttfleet wait exits with.}
      submitted: {type: string, format: date-time}
      ended: {type: [string, "null"], format: date-time}
      progress:
        type: object
        properties:
          done: {type: integer}
          total: {type: integer, description: The present estimate.}
          noun: {type: string, description: "What is counted, in the plural."}
          stage: {type: string}
          findings: {$ref: "#/$defs/Texts", description: A line for each.}
          plan: {$ref: "#/$defs/Texts", description: "What a sweep found to do: its kernels, their sites and the likely time."}
      seconds_left: {type: [integer, "null"], description: An estimate.}
      running: {type: integer, description: Its attempts that run or build now.}
      revision: {type: integer, description: Rises whenever the report may have changed.}
      report_files: {$ref: "#/$defs/TextByName", description: The file name of each report format.}
      parent: {type: [string, "null"], description: The job that it follows up.}
      action: {type: [string, "null"], description: "`replay` or `minimize` for a job about one point of its parent."}
      priority: {type: integer}
  DryRun:
    type: object
    required: [kind, name, size, noun, details]
    properties:
      kind: {type: string}
      name: {type: string}
      size: {type: integer, description: The number of what noun names.}
      noun: {type: string, examples: [points]}
      details: {$ref: "#/$defs/Texts"}
  Attempt:
    type: object
    required: [id, number, host, boards, assigned, counted]
    properties:
      id: {type: string, description: JOB.NUMBER}
      number: {type: integer, format: int64, description: "Rises, with a large gap after a restore."}
      unit: {type: [string, "null"], description: The unit's key; null for a build.}
      host: {type: string}
      boards: {$ref: "#/$defs/Texts"}
      assigned: {type: string, format: date-time}
      outcome:
        type: [string, "null"]
        enum: [completed, invalid, build-failed, untestable, host-fault, board-fault, lost, returned, null]
        description: Null while it is open.
      reason: {type: [string, "null"]}
      counted: {type: boolean, description: Whether its result is the one that the report uses.}
  Artefact:
    type: object
    required: [attempt, unit, counted, path, bytes]
    properties:
      attempt: {type: integer, format: int64}
      unit: {type: string}
      counted: {type: boolean}
      path: {type: string, description: From the tree's root.}
      bytes: {type: integer, format: int64}
  Page:
    type: object
    description: Present where limit or after was given.
    properties:
      total: {type: integer, description: The rows of the whole list.}
      next: {type: [integer, "null"], description: The next value of after.}

  Board:
    type: object
    required: [id, serial, host, type, arch, state, reason]
    properties:
      id: {type: string, description: "The serial, or SERIAL/ASIC for a chip of a Galaxy."}
      serial: {type: string}
      host: {type: string}
      type: {type: string, examples: [n150]}
      arch: {type: string, examples: [wormhole]}
      state: {type: string, enum: [idle, busy, resetting, quarantined, drained, reserved, offline]}
      reason: {type: [string, "null"]}
      firmware: {type: [string, "null"]}
      simulated: {type: boolean}
      job: {type: [string, "null"], description: The job whose unit it runs.}
      unit: {type: [string, "null"]}
      temperature: {type: [number, "null"], description: In degrees Celsius.}
      clock_mhz: {type: [integer, "null"]}
      hangs: {type: integer}
      resets: {type: integer, description: The failed ones included.}
      failed_resets: {type: integer}
      reserved_by: {type: [string, "null"]}
      reserved_until: {type: [string, "null"], format: date-time}
      lent: {type: boolean, description: Whether its reservation has begun.}
      drained: {type: boolean, description: Another state can hide this.}
      pci: {$ref: "#/$defs/Texts", description: "Its chips' addresses, as TT_VISIBLE_DEVICES takes them."}
      nodes: {type: array, items: {type: integer}, description: Its numbers under /dev/tenstorrent.}
  Host:
    type: object
    required: [name, connected, guest, boards]
    properties:
      name: {type: string}
      connected: {type: boolean}
      reason: {type: [string, "null"], description: Why it takes no work.}
      guest: {type: boolean}
      leaves: {type: [string, "null"], format: date-time, description: When a guest with a deadline stops its work.}
      boards: {type: integer}
      cpu_seats: {type: integer}
      attempts: {type: integer, description: The units and builds that it runs or holds.}
      why_no_board: {type: [string, "null"]}
  LogPart:
    type: object
    required: [attempt, from, to, failed]
    properties:
      attempt: {type: string}
      run: {type: string, description: "Such as run 3 or warm-up 1. What follows the last run has none."}
      verdict: {type: string}
      failed: {type: boolean}
      from: {type: integer}
      to: {type: integer}
  UsedBoard:
    type: object
    description: A board that a job ran on.
    properties:
      id: {type: string}
      serial: {type: string}
      host: {type: string}
      type: {type: string}
      arch: {type: string}
      firmware: {type: string}
      simulated: {type: boolean}

  Patch:
    type: object
    required: [id, origin, by, created, errors, files]
    properties:
      id: {type: integer}
      origin: {type: string, enum: [fixer, hand]}
      by: {type: string, description: "The attempt whose fixer made it, or the user who added it."}
      created: {type: string, format: date-time}
      signature: {type: string, description: Of the errors that it mends. One without is tried on any error.}
      commit: {type: string, description: The dependency's commit that it was made for.}
      errors: {$ref: "#/$defs/Texts"}
      files: {$ref: "#/$defs/Texts"}
      diff: {type: string, description: Left out of lists.}
  Token:
    type: object
    required: [name, role, created]
    properties:
      name: {type: string}
      role: {$ref: "#/$defs/Role"}
      created: {type: string, format: date-time}
      revoked: {type: string, format: date-time}
      expires: {type: string, format: date-time}
      token: {type: string, description: Only in the reply that made it.}
  Lack:
    type: object
    required: [missing, shallow]
    properties:
      missing: {$ref: "#/$defs/Texts", description: The offered objects that the mirror lacks.}
      shallow: {$ref: "#/$defs/Texts", description: Its commits whose parents it lacks.}

  Enrolment:
    type: object
    required: [protocol, host, public_key]
    properties:
      protocol: {type: integer, description: Must be the coordinator's.}
      host: {type: string}
      public_key: {type: string, description: In PEM form.}
      release: {type: string, description: "The agent's version, for messages."}
  Admission:
    type: object
    description: Good until the coordinator stops.
    properties:
      cluster: {type: string, description: "The cluster's name, which is a secret."}
      cluster_host: {type: string}
      cluster_port: {type: integer}
      certificate: {type: string, description: "For the agent's key, in PEM form."}
      authority: {type: string, description: "The coordinator's CA, in PEM form."}
      names: {$ref: "#/$defs/Texts", description: Those in the coordinator's certificate.}
      pass: {type: string, description: Goes with each message on the bus.}
      token_lasts: {type: string, format: duration, description: "How much longer the token is valid, if it expires."}
  Bearings:
    type: object
    properties:
      protocol: {type: integer}
      cluster_host: {type: string}
      cluster_port: {type: integer}
      bus_port: {type: integer}
      caller: {type: string, description: The address that the request came from.}
      time: {type: string, format: date-time}
  DialBack:
    type: object
    required: [cluster_port, bus_port]
    properties:
      cluster_port: {type: integer, minimum: 1, maximum: 65535}
      bus_port: {type: integer, minimum: 1, maximum: 65535}
  DialBackAnswer:
    type: object
    properties:
      address: {type: string}
      cluster_port: {$ref: "#/$defs/Knock"}
      bus_port: {$ref: "#/$defs/Knock"}
  Knock: {type: string, enum: [open, refused, silent, unreachable]}
  Submodule:
    type: object
    properties:
      name: {type: string}
      path: {type: string}
      checkout:
        type: object
        properties:
          repo: {type: string}
          mirror: {type: string}
          commit: {type: string}
