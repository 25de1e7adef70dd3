openapi: 3.0.3
info:
  title: Baton tasks
  version: "1"
  description: >-
    The durable task that a workflow's agents share. A role's token shows only the fields that the
    role may read, and changes only those that it may write. The operator's token starts and steers tasks.
security:
  - token: []
paths:
  /health:
    get:
      operationId: getHealth
      summary: Ask whether this server can do its work. It needs no token.
      security: []
      responses:
        "200": {$ref: "#/components/responses/Health"}
        "503": {$ref: "#/components/responses/Health"}
  /tasks:
    get:
      operationId: listTasks
      summary: List tasks, ordered by id (operator). An empty page is the last.
      parameters:
        - {name: status, in: query, schema: {$ref: "#/components/schemas/Status"}}
        - {name: after, in: query, description: The last task_id of the page before., schema: {type: string}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
      responses:
        "200":
          description: A page of tasks.
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/Task"}}
        default: {$ref: "#/components/responses/Refusal"}
    post:
      operationId: startTask
      summary: Start a task (operator). A task_id that exists returns that task, and starts nothing.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [workflow]
              properties:
                workflow: {type: string}
                task_id: {$ref: "#/components/schemas/Key"}
                input: {type: object, description: Added to the first role's packet and to no other.}
                fields: {$ref: "#/components/schemas/Fields"}
      responses:
        "200": {$ref: "#/components/responses/Task"}
        default: {$ref: "#/components/responses/Refusal"}
  /tasks/{task_id}:
    parameters: [{$ref: "#/components/parameters/task_id"}]
    get:
      operationId: getTask
      summary: Read a task.
      responses:
        "200": {$ref: "#/components/responses/Task"}
        default: {$ref: "#/components/responses/Refusal"}
    patch:
      operationId: updateTask
      summary: Change fields, all or none. The answer is 409 if one of them changed after `version`.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [version, fields]
              properties:
                version: {type: integer, minimum: 1, description: The version of the task that the writer read.}
                fields: {$ref: "#/components/schemas/Fields"}
      responses:
        "200": {$ref: "#/components/responses/Task"}
        default: {$ref: "#/components/responses/Refusal"}
  /tasks/{task_id}/fields/{field}:
    parameters:
      - $ref: "#/components/parameters/task_id"
      - {name: field, in: path, required: true, schema: {type: string}, example: entities.customer_id}
    get:
      operationId: getField
      summary: Read one field or section.
      responses:
        "200": {$ref: "#/components/responses/Value"}
        default: {$ref: "#/components/responses/Refusal"}
  /tasks/{task_id}/artifacts/{ref}:
    parameters:
      - $ref: "#/components/parameters/task_id"
      - name: ref
        in: path
        required: true
        description: KEY@VERSION, or KEY for the latest version.
        schema: {type: string, pattern: '^[\w.-]+(@[0-9]+)?$'}
    get:
      operationId: getArtifact
      summary: Read an artifact's content. A version never changes.
      responses:
        "200": {$ref: "#/components/responses/Value"}
        default: {$ref: "#/components/responses/Refusal"}
  /tasks/{task_id}/memory/{key}:
    parameters:
      - $ref: "#/components/parameters/task_id"
      - {name: key, in: path, required: true, schema: {$ref: "#/components/schemas/Key"}}
    get:
      operationId: recall
      summary: Read long-term memory, which all tasks share.
      responses:
        "200": {$ref: "#/components/responses/Value"}
        default: {$ref: "#/components/responses/Refusal"}
    put:
      operationId: remember
      summary: Write long-term memory. The answer is 409 unless the key is still at `version`, which is 0 for a new key.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Value"}
      responses:
        "200": {$ref: "#/components/responses/Value"}
        default: {$ref: "#/components/responses/Refusal"}
  /tasks/{task_id}/episodes:
    parameters: [{$ref: "#/components/parameters/task_id"}]
    get:
      operationId: searchEpisodes
      summary: Search the goals and outcomes of this workflow's finished tasks. Up to ten come back, best first.
      parameters:
        - {name: q, in: query, required: true, schema: {type: string}}
      responses:
        "200":
          description: The episodes that hold any of the words.
          content:
            application/json:
              schema:
                type: array
                items:
                  type: object
                  required: [task_id]
                  properties:
                    task_id: {type: string}
                    goal: {type: string}
                    summary: {type: string}
        default: {$ref: "#/components/responses/Refusal"}
  /tasks/{task_id}/history:
    parameters: [{$ref: "#/components/parameters/task_id"}]
    get:
      operationId: getHistory
      summary: Read the audit record of each hop, oldest first (operator).
      responses:
        "200":
          description: The hops.
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/Hop"}}
        default: {$ref: "#/components/responses/Refusal"}
  /tasks/{task_id}/approve:
    parameters: [{$ref: "#/components/parameters/task_id"}]
    post:
      operationId: approveTask
      summary: Grant or deny an approval (operator). The answer is 409 if the task has moved on since `version`.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [approval]
              properties:
                approval: {type: string}
                deny: {type: boolean}
                by: {type: string, maxLength: 200, description: "Who decided, for the history."}
                version: {type: integer, minimum: 1, description: The version that the person looked at.}
      responses:
        "200": {$ref: "#/components/responses/Task"}
        default: {$ref: "#/components/responses/Refusal"}
  /tasks/{task_id}/skip:
    parameters: [{$ref: "#/components/parameters/task_id"}]
    post:
      operationId: skipRerun
      summary: Go on with the earlier reply of the `once` role that the task waits to run again (operator).
      responses:
        "200": {$ref: "#/components/responses/Task"}
        default: {$ref: "#/components/responses/Refusal"}
  /tasks/{task_id}/pause:
    parameters: [{$ref: "#/components/parameters/task_id"}]
    post:
      operationId: pauseTask
      summary: Start no further hop until the task is resumed (operator).
      responses:
        "200": {$ref: "#/components/responses/Task"}
        default: {$ref: "#/components/responses/Refusal"}
  /tasks/{task_id}/resume:
    parameters: [{$ref: "#/components/parameters/task_id"}]
    post:
      operationId: resumeTask
      summary: Carry on with a paused, waiting or failed task (operator).
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                answer: {type: string, description: Given to the role that asked.}
      responses:
        "200": {$ref: "#/components/responses/Task"}
        default: {$ref: "#/components/responses/Refusal"}
  /tasks/{task_id}/cancel:
    parameters: [{$ref: "#/components/parameters/task_id"}]
    post:
      operationId: cancelTask
      summary: End the task for good, and stop its agents (operator).
      responses:
        "200": {$ref: "#/components/responses/Task"}
        default: {$ref: "#/components/responses/Refusal"}
components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: "`baton token ROLE` prints one."}
  parameters:
    task_id: {name: task_id, in: path, required: true, schema: {type: string, pattern: '^[\w.-]+$'}}
  responses:
    Health:
      description: The status is ok, or with 503 it is stopping or store_unreachable.
      content:
        application/json:
          schema:
            type: object
            required: [status]
            properties:
              status: {enum: [ok, stopping, store_unreachable]}
    Task:
      description: The task, as this token may see it.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Task"}
    Value:
      description: A value, with the version to name when writing it.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Value"}
    Refusal:
      description: >-
        400 a bad request; 401 no valid token; 403 outside the role; 404 no such thing;
        409 a conflict, or a task that has ended; 413 a body over 4 MiB.
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties:
              error: {type: string}
  schemas:
    Status: {type: string, enum: [running, paused, waiting, failed, done, cancelled]}
    Approval:
      type: object
      required: [name, granted, by, version]
      properties:
        name: {type: string}
        granted: {type: boolean}
        by: {type: string}
        at: {type: string, format: date-time}
        version: {type: integer}
        roles: {type: array, items: {type: string}, description: The roles whose hops it is bound to.}
    Key: {type: string, pattern: '^\w[\w.-]{0,199}$'}
    Value:
      type: object
      additionalProperties: false
      required: [version, value]
      properties:
        version: {type: integer, minimum: 0}
        value: {nullable: true}
    Fields:
      type: object
      description: A write leaves alone what it does not name, and null removes a field.
      additionalProperties: false
      properties:
        goal: {type: string, nullable: true}
        entities: {type: object}
        decisions: {type: array, items: {}, description: A write adds the items that are new.}
        constraints: {type: object, description: A change by the operator reruns the stages that read it.}
        approvals: {type: object, description: Only the operator writes these.}
        open_questions: {type: array, items: {}, nullable: true}
        actions_taken: {type: array, items: {}, description: A write adds the items that are new.}
        artifacts: {type: object, description: "Content when written, and a reference such as draft@2 when read."}
        working: {type: object, description: "Working memory, which is emptied when the task ends."}
    Task:
      type: object
      required: [schema_version, task_id, workflow, version, status, fields, hops]
      properties:
        schema_version: {type: integer, enum: [1]}
        task_id: {type: string}
        workflow: {type: string}
        version: {type: integer}
        status: {$ref: "#/components/schemas/Status"}
        reason: {type: string, description: Why it waits or has failed (operator).}
        fields: {$ref: "#/components/schemas/Fields"}
        result: {description: The last reply of a task that is done (operator).}
        hops: {type: integer}
        next:
          type: array
          description: The hops that are under way or still to be made (operator).
          items:
            type: object
            required: [handoff_id, to]
            properties:
              handoff_id: {type: string}
              to: {type: string}
              summary: {type: string}
              running: {type: boolean}
        approval_history:
          type: array
          description: Every approval that was granted or denied (operator).
          items: {$ref: "#/components/schemas/Approval"}
    Hop:
      type: object
      required: [number, task_id, handoff_id, to, status, started, seconds, deliveries, bytes, packet]
      properties:
        number: {type: integer}
        task_id: {type: string}
        handoff_id: {type: string}
        from: {type: string}
        to: {type: string}
        status: {enum: [ok, asked, failed, cancelled]}
        started: {type: string, format: date-time}
        seconds: {type: number}
        deliveries: {type: integer, description: More than 1 after a crash or a retry.}
        bytes: {type: integer}
        packet: {type: object}
        reply: {}
        approval: {$ref: "#/components/schemas/Approval"}
        stopped: {type: boolean, description: A cancel stopped the agent before it replied.}
        wrote: {type: array, items: {type: string}}
        findings: {type: array, items: {type: object}}
