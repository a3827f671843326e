openapi: 3.1.0
info:
  title: ttfleet
  version: "1"
  description: >-
    The routes of a ttfleet coordinator. Fields and values are only ever added, so a client must accept ones that it does
    not know. Each route names the least role that may use it: an admin may do what a user may, and a user what a viewer
    may. An agent's token works under /agent alone. The pages, this file and its schemas are served with no token.
  license: {name: Apache-2.0, identifier: Apache-2.0}
servers: [{url: /}]

paths:
  /healthz:
    get:
      operationId: health
      summary: Answers once the coordinator is ready.
      security: []
      responses:
        "200":
          description: It is.
          content:
            application/json:
              schema:
                type: object
                required: [status]
                properties:
                  status: {const: ok}
        default: {$ref: "#/components/responses/Error"}

  /metrics:
    get:
      operationId: metrics
      summary: The whole fleet's series.
      security: []
      responses:
        "200":
          description: Prometheus text.
          content:
            text/plain: {}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/whoami:
    get:
      operationId: whoami
      summary: The caller's token.
      security: [{token: [viewer]}]
      responses:
        "200":
          description: Its name and role.
          content:
            application/json:
              schema:
                type: object
                required: [name, role]
                properties:
                  name: {type: string}
                  role: {$ref: "schemas/fleet.yaml#/$defs/Role"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/jobs:
    post:
      operationId: submitJob
      summary: Starts a job.
      description: It answers once the source is fetched and the job is on disk. The content type is ignored.
      security: [{token: [user]}]
      parameters:
        - {name: dry_run, in: query, description: Only checks the file., schema: {type: boolean, default: false}}
        - {name: file, in: query, description: "What errors call the file, and the job's default name.", schema: {type: string}}
        - {name: base, in: query, description: The folder on the coordinator from which relative repository paths count., schema: {type: string}}
        - {name: ttsim, in: query, description: "Run on simulator boards, whatever type of board the job names.", schema: {type: boolean}}
        - {name: sent, in: query, description: "JSON with replaces, repo, commit and refs. The uploaded commit stands for the source.", schema: {type: string}}
      requestBody:
        required: true
        content:
          application/yaml: {schema: {$ref: schemas/job.json}}
          application/json: {schema: {$ref: schemas/job.json}}
      responses:
        "200":
          description: "What it would do, for dry_run."
          content:
            application/json: {schema: {$ref: "schemas/fleet.yaml#/$defs/DryRun"}}
        "201": {$ref: "#/components/responses/Job"}
        default: {$ref: "#/components/responses/Error"}
    get:
      operationId: listJobs
      summary: "Jobs, newest first."
      security: [{token: [viewer]}]
      parameters:
        - {name: limit, in: query, description: "By default 50, or all open ones.", schema: {type: integer, minimum: 1, maximum: 10000}}
        - {name: open, in: query, description: Only those that have not ended., schema: {type: boolean, default: false}}
        - {name: q, in: query, description: "Words that must all be in the id, kind, name, user, state, outcome, message or time (2026-01-31 09:30).", schema: {type: string}}
        - {name: utc_offset, in: query, description: The minutes by which that time is ahead of UTC., schema: {type: integer, default: 0}}
        - {name: parent, in: query, description: Only the follow-ups of the job with this whole id., schema: {type: string}}
      responses:
        "200":
          description: The jobs.
          content:
            application/json: {schema: {type: array, items: {$ref: "schemas/fleet.yaml#/$defs/Job"}}}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/jobs/{job}:
    get:
      operationId: getJob
      summary: One job.
      security: [{token: [viewer]}]
      parameters: [{$ref: "#/components/parameters/job"}]
      responses:
        "200": {$ref: "#/components/responses/Job"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/jobs/{job}/cancel:
    post:
      operationId: cancelJob
      summary: "Ends a job of the caller's, or for an admin anybody's. Safe to repeat."
      security: [{token: [user]}]
      parameters: [{$ref: "#/components/parameters/job"}]
      responses:
        "200": {$ref: "#/components/responses/Job"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/jobs/{job}/pause:
    post:
      operationId: pauseJob
      summary: "Lets what has started finish, and starts no more."
      security: [{token: [user]}]
      parameters: [{$ref: "#/components/parameters/job"}]
      responses:
        "200": {$ref: "#/components/responses/Job"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/jobs/{job}/resume:
    post:
      operationId: resumeJob
      summary: Goes on with a paused job.
      security: [{token: [user]}]
      parameters: [{$ref: "#/components/parameters/job"}]
      responses:
        "200": {$ref: "#/components/responses/Job"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/jobs/{job}/report:
    get:
      operationId: getReport
      summary: The report so far.
      security: [{token: [viewer]}]
      parameters:
        - {$ref: "#/components/parameters/job"}
        - {name: format, in: query, description: A key of the job's report_files., schema: {type: string, default: json}}
        - {name: after, in: query, description: "For json and overview. Passes over so many points, probes or cells.", schema: {type: integer, minimum: 0}}
        - {name: limit, in: query, description: Keeps so many of them., schema: {type: integer, minimum: 1}}
      responses:
        "200":
          description: The report.
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "schemas/sweep.yaml#/$defs/Report"
                  - $ref: "schemas/sweep.yaml#/$defs/Rows"
                  - $ref: "schemas/sweep.yaml#/$defs/FollowUp"
                  - $ref: "schemas/bisect.yaml#/$defs/Report"
                  - $ref: "schemas/matrix.yaml#/$defs/Report"
            text/markdown: {}
            text/csv: {}
            text/html: {}
            text/plain: {}
            application/xml: {}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/jobs/{job}/attempts:
    get:
      operationId: listAttempts
      summary: "Every try at a unit or a build, whether or not it counted."
      security: [{token: [viewer]}]
      parameters:
        - {$ref: "#/components/parameters/job"}
        - {name: after, in: query, description: Only those with a higher number., schema: {type: integer, minimum: 0, default: 0}}
        - {name: limit, in: query, description: The most to list., schema: {type: integer, minimum: 1, maximum: 10000, default: 1000}}
      responses:
        "200":
          description: In the order of their numbers.
          content:
            application/json: {schema: {type: array, items: {$ref: "schemas/fleet.yaml#/$defs/Attempt"}}}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/jobs/{job}/logs:
    get:
      operationId: getJobLogs
      summary: "The logs of its builds, tests and resets."
      security: [{token: [viewer]}]
      parameters:
        - {$ref: "#/components/parameters/job"}
        - {name: attempt, in: query, description: Only the attempt of this number., schema: {type: integer, minimum: 1}}
        - {name: unit, in: query, description: Only this unit or point; or else all whose keys start with it. An escalation has its parent's too., schema: {type: string}}
        - {name: from, in: query, description: With attempt. Where a part of its log starts., schema: {type: integer, minimum: 0}}
        - {name: to, in: query, description: Where that part ends., schema: {type: integer, minimum: 0}}
        - {$ref: "#/components/parameters/timestamps"}
        - {$ref: "#/components/parameters/max_bytes"}
      responses:
        "200": {$ref: "#/components/responses/Logs"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/jobs/{job}/log-parts:
    get:
      operationId: listLogParts
      summary: "Where each run lies in those logs, for up to 10,000 runs."
      security: [{token: [viewer]}]
      parameters:
        - {$ref: "#/components/parameters/job"}
        - {name: attempt, in: query, description: As for the logs., schema: {type: integer, minimum: 1}}
        - {name: unit, in: query, description: As for the logs., schema: {type: string}}
      responses:
        "200":
          description: In order.
          content:
            application/json: {schema: {type: array, items: {$ref: "schemas/fleet.yaml#/$defs/LogPart"}}}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/jobs/{job}/failed-builds:
    get:
      operationId: listFailedBuilds
      summary: The latest 100 attempts at a build that failed.
      security: [{token: [viewer]}]
      parameters: [{$ref: "#/components/parameters/job"}]
      responses:
        "200":
          description: The latest first.
          content:
            application/json: {schema: {type: array, items: {$ref: "schemas/fleet.yaml#/$defs/Attempt"}}}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/jobs/{job}/file:
    get:
      operationId: getJobFile
      summary: "Its job file, for its writer or an admin."
      security: [{token: [user]}]
      parameters: [{$ref: "#/components/parameters/job"}]
      responses:
        "200":
          description: With the parameters that it was submitted with.
          content:
            application/json:
              schema:
                type: object
                required: [text, parameters]
                properties:
                  text: {type: string}
                  parameters: {type: object, additionalProperties: {type: string}}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/jobs/{job}/attempts/{attempt}/log:
    get:
      operationId: getAttemptLog
      summary: "One log, as stored so far."
      security: [{token: [viewer]}]
      parameters:
        - {$ref: "#/components/parameters/job"}
        - {$ref: "#/components/parameters/attempt"}
        - {name: offset, in: query, description: The byte to start at., schema: {type: integer, minimum: 0, default: 0}}
      responses:
        "200":
          description: Each line starts with its time and a space.
          content:
            text/plain: {}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/jobs/{job}/artefacts:
    get:
      operationId: listArtefacts
      summary: The files that its runs brought back.
      security: [{token: [viewer]}]
      parameters: [{$ref: "#/components/parameters/job"}]
      responses:
        "200":
          description: The files.
          content:
            application/json: {schema: {type: array, items: {$ref: "schemas/fleet.yaml#/$defs/Artefact"}}}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/jobs/{job}/attempts/{attempt}/artefact:
    get:
      operationId: getArtefact
      summary: One of those files.
      security: [{token: [viewer]}]
      parameters:
        - {$ref: "#/components/parameters/job"}
        - {$ref: "#/components/parameters/attempt"}
        - {$ref: "#/components/parameters/path"}
      responses:
        "200":
          description: Its bytes.
          content:
            application/octet-stream: {}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/jobs/{job}/follow-ups/{action}:
    post:
      operationId: followUp
      summary: "Starts a job, the caller's, that goes on from a sweep."
      security: [{token: [user]}]
      parameters:
        - {$ref: "#/components/parameters/job"}
        - {name: action, in: path, required: true, description: What to do., schema: {type: string, enum: [replay, minimize, escalate]}}
      requestBody:
        content:
          application/json:
            schema:
              description: replay takes point, runs and board; minimize point, parameters and patches; escalate the rest.
              type: object
              properties:
                point: {type: string, description: "By default, the first finding's best."}
                runs: {type: integer, minimum: 1, maximum: 100000, default: 50}
                board: {type: string}
                parameters: {$ref: "schemas/job.json#/definitions/parameters"}
                patches: {type: array, items: {$ref: "schemas/job.json#/definitions/patch"}}
                steps: {type: array, items: {$ref: "schemas/job.json#/definitions/escalation"}}
                max_pairs: {type: integer, minimum: 1, maximum: 100000}
                cores: {type: array, items: {$ref: "schemas/job.json#/definitions/core"}}
      responses:
        "201": {$ref: "#/components/responses/Job"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/jobs/{job}/diff:
    get:
      operationId: getPointDiff
      summary: What a point of a sweep changes in the kernels.
      security: [{token: [viewer]}]
      parameters:
        - {$ref: "#/components/parameters/job"}
        - {name: point, in: query, required: true, description: Its id., schema: {type: string}}
      responses:
        "200":
          description: A unified diff.
          content:
            application/json: {schema: {type: object, required: [diff], properties: {diff: {type: string}}}}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/jobs/{job}/export:
    post:
      operationId: exportJob
      summary: A patch and a script that reproduce a sweep's point without ttfleet.
      security: [{token: [viewer]}]
      parameters: [{$ref: "#/components/parameters/job"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                point: {type: string, description: "By default, the first finding's best."}
      responses:
        "200":
          description: "Each file's text, by its name."
          content:
            application/json:
              schema:
                type: object
                required: [files]
                properties:
                  files: {$ref: "schemas/fleet.yaml#/$defs/TextByName"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/uploads/offer:
    post:
      operationId: offerObjects
      summary: Asks which git objects a mirror lacks.
      security: [{token: [user]}]
      parameters:
        - {name: repo, in: query, required: true, description: "A URL, or upload://ID/NAME for a project that has none.", schema: {type: string}}
      requestBody:
        required: true
        content:
          text/plain: {schema: {type: string, description: "Up to 100,000 object ids, one a line."}}
      responses:
        "200":
          description: What to send.
          content:
            application/json: {schema: {$ref: "schemas/fleet.yaml#/$defs/Lack"}}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/uploads:
    post:
      operationId: uploadPack
      summary: "Takes a git pack of up to 4 GiB into a mirror, if its commits are whole."
      security: [{token: [user]}]
      parameters:
        - {name: repo, in: query, required: true, description: "A URL, or upload://ID/NAME for a project that has none.", schema: {type: string}}
        - {name: commits, in: query, required: true, description: "The commits to keep, with commas between.", schema: {type: string}}
        - {name: shallow, in: query, description: Those that come without parents., schema: {type: string}}
        - {name: parent, in: query, description: The repository whose submodule this is., schema: {type: string}}
        - {name: path, in: query, description: The submodule's path there., schema: {type: string}}
      requestBody:
        content:
          application/octet-stream: {}
      responses:
        "200":
          description: They are kept.
          content:
            application/json:
              schema:
                type: object
                required: [commits]
                properties:
                  commits: {$ref: "schemas/fleet.yaml#/$defs/Texts"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/hosts:
    get:
      operationId: listHosts
      summary: "The hosts, but for guests that have left."
      security: [{token: [viewer]}]
      responses:
        "200":
          description: By name.
          content:
            application/json: {schema: {type: array, items: {$ref: "schemas/fleet.yaml#/$defs/Host"}}}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/boards:
    get:
      operationId: listBoards
      summary: The fleet's boards.
      security: [{token: [viewer]}]
      responses:
        "200":
          description: The boards.
          content:
            application/json: {schema: {type: array, items: {$ref: "schemas/fleet.yaml#/$defs/Board"}}}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/boards/{board}/drain:
    post:
      operationId: drainBoard
      summary: "Lets it finish its unit, and gives it no more."
      security: [{token: [admin]}]
      parameters: [{$ref: "#/components/parameters/board"}]
      responses:
        "200": {$ref: "#/components/responses/Board"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/boards/{board}/undrain:
    post:
      operationId: undrainBoard
      summary: Puts it back to work.
      security: [{token: [admin]}]
      parameters: [{$ref: "#/components/parameters/board"}]
      responses:
        "200": {$ref: "#/components/responses/Board"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/boards/{board}/reset:
    post:
      operationId: resetBoard
      summary: Asks its agent to reset it.
      security: [{token: [admin]}]
      parameters: [{$ref: "#/components/parameters/board"}]
      responses:
        "200": {$ref: "#/components/responses/Board"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/boards/{board}/reserve:
    post:
      operationId: reserveBoard
      summary: "Sets it aside for the caller, whose it is once lent is true. A repeat sets a new end."
      security: [{token: [user]}]
      parameters: [{$ref: "#/components/parameters/board"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                duration: {type: string, default: 1h, description: At most 7d.}
      responses:
        "200": {$ref: "#/components/responses/Board"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/boards/{board}/release:
    post:
      operationId: releaseBoard
      summary: "Ends the caller's reservation, or for an admin anybody's. Safe to repeat."
      security: [{token: [user]}]
      parameters: [{$ref: "#/components/parameters/board"}]
      responses:
        "200": {$ref: "#/components/responses/Board"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/boards/{board}/logs:
    get:
      operationId: getBoardLogs
      summary: The logs of its resets.
      security: [{token: [viewer]}]
      parameters:
        - {$ref: "#/components/parameters/board"}
        - {$ref: "#/components/parameters/timestamps"}
        - {$ref: "#/components/parameters/max_bytes"}
      responses:
        "200": {$ref: "#/components/responses/Logs"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/patches:
    get:
      operationId: listPatches
      summary: The cache of patches that mend builds.
      security: [{token: [viewer]}]
      responses:
        "200":
          description: Newest first.
          content:
            application/json: {schema: {type: array, items: {$ref: "schemas/fleet.yaml#/$defs/Patch"}}}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: addPatch
      summary: Adds one.
      security: [{token: [user]}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [diff]
              properties:
                diff: {type: string, description: A git diff of the repository that holds the pin.}
                signature: {type: string, description: Tries it only on these errors; 12 digits from a report.}
                commit: {type: string, description: Tries it first on this commit of the dependency.}
      responses:
        "201": {$ref: "#/components/responses/Patch"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/patches/{id}:
    get:
      operationId: getPatch
      summary: "One, with its diff."
      security: [{token: [viewer]}]
      parameters:
        - {name: id, in: path, required: true, description: The patch's number., schema: {type: integer}}
      responses:
        "200": {$ref: "#/components/responses/Patch"}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: dropPatch
      summary: Drops one.
      security: [{token: [user]}]
      parameters:
        - {name: id, in: path, required: true, description: The patch's number., schema: {type: integer}}
      responses:
        "200": {$ref: "#/components/responses/Patch"}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/tokens:
    get:
      operationId: listTokens
      summary: "All tokens, without their secrets."
      security: [{token: [admin]}]
      responses:
        "200":
          description: By name.
          content:
            application/json: {schema: {type: array, items: {$ref: "schemas/fleet.yaml#/$defs/Token"}}}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: createToken
      summary: Makes a token.
      security: [{token: [admin]}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name, role]
              properties:
                name: {type: string, pattern: "^[A-Za-z0-9][A-Za-z0-9._@-]{0,63}$"}
                role: {$ref: "schemas/fleet.yaml#/$defs/Role"}
                expires_in: {type: string, description: "A time such as 12h. Without it, the token never expires."}
      responses:
        "201":
          description: "With the token itself, only this once."
          content:
            application/json: {schema: {$ref: "schemas/fleet.yaml#/$defs/Token"}}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/tokens/{name}:
    delete:
      operationId: revokeToken
      summary: "Revokes one, unless it is the last admin token. Safe to repeat."
      security: [{token: [admin]}]
      parameters:
        - {name: name, in: path, required: true, description: The token's name., schema: {type: string}}
      responses:
        "200":
          description: The token.
          content:
            application/json: {schema: {$ref: "schemas/fleet.yaml#/$defs/Token"}}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/agent/bridge:
    get:
      operationId: bridge
      summary: A WebSocket on which a guest makes the calls that other agents make on the bus.
      security: [{token: [agent]}]
      responses:
        "101": {description: The WebSocket is open.}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/agent/enrol:
    post:
      operationId: enrol
      summary: Gives the cluster's address and a certificate for the bus.
      description: "An agent of an older protocol gets 426, and one of a newer protocol 409."
      security: [{token: [agent]}]
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "schemas/fleet.yaml#/$defs/Enrolment"}}
      responses:
        "200":
          description: The agent may join.
          content:
            application/json: {schema: {$ref: "schemas/fleet.yaml#/$defs/Admission"}}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/agent/bearings:
    get:
      operationId: getBearings
      summary: What a host needs to test its ports without joining.
      security: [{token: [agent]}]
      responses:
        "200":
          description: The bearings.
          content:
            application/json: {schema: {$ref: "schemas/fleet.yaml#/$defs/Bearings"}}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/agent/dial-back:
    post:
      operationId: dialBack
      summary: Connects to two ports of the caller's own address.
      security: [{token: [agent]}]
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "schemas/fleet.yaml#/$defs/DialBack"}}
      responses:
        "200":
          description: What came of each try.
          content:
            application/json: {schema: {$ref: "schemas/fleet.yaml#/$defs/DialBackAnswer"}}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/agent/git/{mirror}/info/refs:
    get:
      operationId: advertiseRefs
      summary: The first step of git's smart protocol.
      security: [{token: [agent]}]
      parameters:
        - {$ref: "#/components/parameters/mirror"}
        - {name: service, in: query, required: true, description: Nothing can be pushed., schema: {const: git-upload-pack}}
      responses:
        "200":
          description: The mirror's refs.
          content:
            application/x-git-upload-pack-advertisement: {}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/agent/git/{mirror}/git-upload-pack:
    post:
      operationId: fetchPack
      summary: The second step. Any commit can be fetched by its id.
      security: [{token: [agent]}]
      parameters: [{$ref: "#/components/parameters/mirror"}]
      requestBody:
        required: true
        content:
          application/x-git-upload-pack-request: {}
      responses:
        "200":
          description: A pack.
          content:
            application/x-git-upload-pack-result: {}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/agent/submodules/{mirror}/{commit}:
    get:
      operationId: listSubmodules
      summary: "A commit's direct submodules, once they are mirrored."
      security: [{token: [agent]}]
      parameters:
        - {$ref: "#/components/parameters/mirror"}
        - {name: commit, in: path, required: true, description: A full id., schema: {type: string}}
      responses:
        "200":
          description: The submodules.
          content:
            application/json: {schema: {type: array, items: {$ref: "schemas/fleet.yaml#/$defs/Submodule"}}}
        default: {$ref: "#/components/responses/Error"}

  /api/v1/agent/lfs/{mirror}/{commit}/{oid}:
    get:
      operationId: getLfsObject
      summary: "One of a commit's Git LFS files, once the coordinator has fetched it."
      security: [{token: [agent]}]
      parameters:
        - {$ref: "#/components/parameters/mirror"}
        - {name: commit, in: path, required: true, description: A full id., schema: {type: string}}
        - {name: oid, in: path, required: true, description: The SHA-256 in its pointer., schema: {type: string}}
      responses:
        "200":
          description: Its bytes.
          content:
            application/octet-stream: {}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/agent/artefacts/{job}/{attempt}:
    post:
      operationId: sendArtefact
      summary: "Stores an artefact of an attempt, unless it has one of that path."
      security: [{token: [agent]}]
      parameters:
        - {$ref: "#/components/parameters/job"}
        - {$ref: "#/components/parameters/attempt"}
        - {$ref: "#/components/parameters/path"}
      requestBody:
        required: true
        content:
          application/octet-stream: {}
      responses:
        "201":
          description: It is on disk.
          content:
            application/json:
              schema:
                type: object
                required: [path]
                properties:
                  path: {type: string}
        default: {$ref: "#/components/responses/Error"}

components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  parameters:
    job: {name: job, in: path, required: true, description: "An id, its number alone, or last for the caller's latest.", schema: {type: string}}
    attempt: {name: attempt, in: path, required: true, description: Its number., schema: {type: integer, format: int64}}
    board: {name: board, in: path, required: true, description: "Its id, URL-encoded. A Galaxy chip's has a slash.", schema: {type: string}}
    mirror: {name: mirror, in: path, required: true, description: A checkout's mirror., schema: {type: string}}
    path: {name: path, in: query, required: true, description: The artefact's path in the tree., schema: {type: string}}
    timestamps: {name: timestamps, in: query, description: Starts each line with its time., schema: {type: boolean, default: false}}
    max_bytes: {name: max_bytes, in: query, description: A longer log loses its middle., schema: {type: integer, minimum: 1000}}
  responses:
    Error:
      description: A 4xx or 5xx.
      content: {application/json: {schema: {$ref: "schemas/fleet.yaml#/$defs/Error"}}}
    Job:
      description: The job.
      content: {application/json: {schema: {$ref: "schemas/fleet.yaml#/$defs/Job"}}}
    Board:
      description: The board afterwards.
      content: {application/json: {schema: {$ref: "schemas/fleet.yaml#/$defs/Board"}}}
    Patch:
      description: The patch.
      content: {application/json: {schema: {$ref: "schemas/fleet.yaml#/$defs/Patch"}}}
    Logs:
      description: Each log under a line of the form == TITLE ==.
      content: {text/plain: {}}
