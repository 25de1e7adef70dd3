openapi: 3.1.0
info:
  title: Handoffs
  version: "1"
  description: >-
    Four common shapes of handoff, each with its reply. A contract takes one up with `preset:`.
    Every object may hold more fields than are listed. No id is required here: a contract lists
    its own under `ids`.
paths: {}
components:
  schemas:
    TaskHandoff:
      description: "The preset `task`: what is settled, what is allowed, and what is still open."
      type: object
      required: [task_id, from_agent, to_agent, entities, decisions, constraints, open_questions, summary]
      properties:
        task_id: {$ref: "#/components/schemas/Text"}
        from_agent: {$ref: "#/components/schemas/Text"}
        to_agent: {$ref: "#/components/schemas/Text"}
        entities: {type: object, description: "The ids of the records that the task is about."}
        decisions:
          type: array
          items:
            type: object
            required: [decision, value, basis]
            properties:
              decision: {$ref: "#/components/schemas/Text"}
              value: {description: What was decided.}
              basis: {$ref: "#/components/schemas/Text"}
        constraints:
          type: object
          description: Limits, approvals, and what has been done already.
          required: [actions_taken]
          properties:
            actions_taken: {$ref: "#/components/schemas/Actions"}
            human_approval_granted: {type: boolean}
        open_questions:
          description: Required even when empty, so that "none" differs from "forgotten".
          $ref: "#/components/schemas/Texts"
        summary: {$ref: "#/components/schemas/Text"}

    TaskReply:
      type: object
      required: [status]
      properties:
        status: {enum: [ok, failed, rejected, needs_input, needs_human]}
        summary: {type: string}
        questions: {$ref: "#/components/schemas/Texts"}
        actions_taken: {$ref: "#/components/schemas/Actions"}

    Packet:
      description: "The preset `packet`: one bounded subgoal, sent by a supervisor that awaits a Return."
      type: object
      required:
        [schema_version, run_id, handoff_id, from_agent, to_agent, subgoal, constraints, inputs, success_fields, max_turns]
      properties:
        schema_version: {$ref: "#/components/schemas/Version"}
        run_id: {$ref: "#/components/schemas/Text"}
        handoff_id: {$ref: "#/components/schemas/Text"}
        from_agent: {$ref: "#/components/schemas/Text"}
        to_agent: {$ref: "#/components/schemas/Text"}
        subgoal: {$ref: "#/components/schemas/Text"}
        constraints: {$ref: "#/components/schemas/Texts"}
        inputs:
          type: object
          required: [entity_ids, user_goal_digest]
          properties:
            entity_ids: {type: [object, array]}
            user_goal_digest:
              description: What the user wants, and what they do not.
              $ref: "#/components/schemas/Text"
        artifact_refs: {$ref: "#/components/schemas/References"}
        success_fields:
          description: The fields that an `ok` Return must fill.
          $ref: "#/components/schemas/Texts"
        max_turns: {type: integer, minimum: 1}

    Return:
      type: object
      required: [schema_version, status, summary]
      properties:
        schema_version: {$ref: "#/components/schemas/Version"}
        status: {enum: [ok, failed, needs_human]}
        summary: {$ref: "#/components/schemas/Text"}
        artifacts:
          type: [object, array]
          properties:
            sources: {$ref: "#/components/schemas/References"}
        artifact_refs: {$ref: "#/components/schemas/References"}
        errors: {type: array}
        recommended_next: {description: "Advice to the supervisor, which alone routes."}

    SupportContext:
      description: "The preset `support`: a conversation so far, in place of its transcript."
      type: object
      required: [context_summary, customer_state, decision_trail, provenance]
      properties:
        context_summary: {$ref: "#/components/schemas/Text"}
        customer_state:
          type: object
          properties:
            verified_facts: {type: [object, array]}
            pending_items: {type: array}
        decision_trail:
          type: array
          items:
            type: [object, string]
            required: [decision, basis]
            properties:
              decision: {$ref: "#/components/schemas/Text"}
              basis: {$ref: "#/components/schemas/Text"}
        tool_cache:
          description: Responses that the receiver need not fetch again.
          type: [object, array]
        provenance:
          description: For the name of each fact, the agent that produced it.
          type: object
          additionalProperties: {$ref: "#/components/schemas/Text"}

    TaskMessage:
      description: "The preset `message`: a task that its receiver must acknowledge."
      type: object
      required: [handoff_type, from_agent, to_agent, task, goal, context, constraints, timestamp]
      properties:
        handoff_type: {$ref: "#/components/schemas/Text"}
        from_agent: {$ref: "#/components/schemas/Text"}
        to_agent: {$ref: "#/components/schemas/Text"}
        task: {$ref: "#/components/schemas/Text"}
        goal: {$ref: "#/components/schemas/Text"}
        context: {type: [object, string]}
        constraints: {type: [object, array]}
        timestamp: {type: [string, number]}

    Acknowledgement:
      type: object
      required: [acknowledged]
      properties:
        acknowledged: {const: true}
        status: {enum: [ok, failed, rejected, needs_input, needs_human]}
        summary: {type: string}
        questions: {$ref: "#/components/schemas/Texts"}

    Text: {type: string, pattern: '\S'}
    Texts: {type: array, items: {$ref: "#/components/schemas/Text"}}
    Version: {type: [string, number]}
    Actions: {type: array, items: {type: [string, object]}}
    References: {type: array, uniqueItems: true}
