openapi: 3.0.3
info:
  title: CRM
  version: "1.0"
  description: Customers, their support tickets, and the notes and emails on each ticket.
servers:
  - url: https://crm.example.com/v1

paths:
  /customers:
    get:
      operationId: searchCustomers
      summary: Search customers; names are not unique
      security: [{oauth: [crm.read]}]
      parameters:
        - {name: name, in: query, schema: {type: string}}
        - {name: email, in: query, schema: {type: string}}
      responses:
        "200":
          description: The records that match every filter.
          content:
            application/json:
              schema:
                type: object
                required: [data]
                properties:
                  data: {type: array, items: {$ref: "#/components/schemas/Customer"}}
        default: {$ref: "#/components/responses/Error"}
  /customers/{customer_id}:
    parameters: [{name: customer_id, in: path, required: true, schema: {type: string}}]
    get:
      operationId: getCustomer
      summary: Read one customer
      security: [{oauth: [crm.read]}]
      responses:
        "200":
          description: The customer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Customer"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/Error"}
    patch:
      operationId: updateCustomer
      summary: Change contact details
      security: [{oauth: [crm.write]}]
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/CustomerChange"}
      responses:
        "200":
          description: The changed customer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Customer"}
        "400": {$ref: "#/components/responses/Invalid"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/Error"}
  /tickets:
    get:
      operationId: listTickets
      summary: List tickets
      security: [{oauth: [crm.read]}]
      parameters:
        - {name: customer_id, in: query, schema: {type: string}}
        - {name: status, in: query, schema: {$ref: "#/components/schemas/TicketStatus"}}
      responses:
        "200":
          description: The records that match every filter.
          content:
            application/json:
              schema:
                type: object
                required: [data]
                properties:
                  data: {type: array, items: {$ref: "#/components/schemas/Ticket"}}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: createTicket
      summary: Open a ticket
      security: [{oauth: [crm.write]}]
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Ticket"}
      responses:
        "201":
          description: The new ticket.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Ticket"}
        "400": {$ref: "#/components/responses/Invalid"}
        "409": {$ref: "#/components/responses/Conflict"}
        default: {$ref: "#/components/responses/Error"}
  /tickets/{ticket_id}:
    parameters: [{name: ticket_id, in: path, required: true, schema: {type: string}}]
    get:
      operationId: getTicket
      summary: Read one ticket
      security: [{oauth: [crm.read]}]
      responses:
        "200":
          description: The ticket.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Ticket"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/Error"}
    patch:
      operationId: updateTicket
      summary: Move a ticket along
      security: [{oauth: [crm.write]}]
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/TicketChange"}
      responses:
        "200":
          description: The changed ticket.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Ticket"}
        "400": {$ref: "#/components/responses/Invalid"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/Error"}
  /notes:
    get:
      operationId: listNotes
      summary: List internal notes
      security: [{oauth: [crm.read]}]
      parameters:
        - {name: ticket_id, in: query, schema: {type: string}}
      responses:
        "200":
          description: The records that match every filter.
          content:
            application/json:
              schema:
                type: object
                required: [data]
                properties:
                  data: {type: array, items: {$ref: "#/components/schemas/Note"}}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: addNote
      summary: Add an internal note to a ticket
      security: [{oauth: [crm.write]}]
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Note"}
      responses:
        "201":
          description: The new note.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Note"}
        "400": {$ref: "#/components/responses/Invalid"}
        "409": {$ref: "#/components/responses/Conflict"}
        default: {$ref: "#/components/responses/Error"}
  /emails:
    get:
      operationId: listEmails
      summary: List sent emails
      security: [{oauth: [crm.read]}]
      parameters:
        - {name: ticket_id, in: query, schema: {type: string}}
        - {name: customer_id, in: query, schema: {type: string}}
      responses:
        "200":
          description: The records that match every filter.
          content:
            application/json:
              schema:
                type: object
                required: [data]
                properties:
                  data: {type: array, items: {$ref: "#/components/schemas/Email"}}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: sendEmail
      summary: Email a customer about a ticket
      security: [{oauth: [crm.email]}]
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Email"}
      responses:
        "201":
          description: The new email.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Email"}
        "400": {$ref: "#/components/responses/Invalid"}
        "409": {$ref: "#/components/responses/Conflict"}
        default: {$ref: "#/components/responses/Error"}

components:
  securitySchemes:
    oauth:
      type: oauth2
      flows:
        clientCredentials:
          tokenUrl: https://crm.example.com/oauth/token
          scopes:
            crm.read: Read every CRM record.
            crm.write: "Change customers, tickets and notes."
            crm.email: Email customers.
  parameters:
    IdempotencyKey:
      name: Idempotency-Key
      in: header
      description: A request that repeats a key gets the first answer again, and changes nothing.
      schema: {type: string, maxLength: 255}
  responses:
    Invalid:
      description: The request breaks this description.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Error"}
    NotFound:
      description: No record has this id.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Error"}
    Conflict:
      description: The idempotency key was used for another request.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Error"}
    Error:
      description: No valid token (401), a missing scope (403), or a passing fault (429, 5xx).
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Error"}
  schemas:
    Error:
      type: object
      required: [error]
      properties:
        error:
          type: object
          required: [message]
          properties:
            code: {type: string}
            message: {type: string}
    Customer:
      type: object
      required: [id, name, email]
      properties:
        id: {type: string, readOnly: true, example: cus_1234}
        name: {type: string}
        email: {type: string, format: email}
        phone: {type: string}
        tax_number: {type: string}
        refund_method: {type: string, enum: [card, credit]}
    CustomerChange:
      type: object
      additionalProperties: false
      properties:
        name: {type: string}
        email: {type: string, format: email}
        phone: {type: string}
    TicketStatus: {type: string, enum: [open, pending, solved], default: open}
    Approval:
      type: string
      description: What a team lead has said about paying money back.
      enum: [pending, granted, denied]
      default: pending
    Ticket:
      type: object
      additionalProperties: false
      required: [id, customer_id, subject]
      properties:
        id: {type: string, readOnly: true, example: tkt_10}
        customer_id: {type: string, minLength: 1}
        subject: {type: string}
        message: {type: string, description: The customer's own words.}
        category: {type: string, enum: [other, billing]}
        status: {$ref: "#/components/schemas/TicketStatus"}
        approval: {$ref: "#/components/schemas/Approval"}
    TicketChange:
      type: object
      additionalProperties: false
      properties:
        category: {type: string, enum: [other, billing]}
        status: {$ref: "#/components/schemas/TicketStatus"}
        approval: {$ref: "#/components/schemas/Approval"}
    Note:
      type: object
      additionalProperties: false
      required: [id, ticket_id, text]
      properties:
        id: {type: string, readOnly: true, example: note_10}
        ticket_id: {type: string, minLength: 1}
        text: {type: string, minLength: 1}
    Email:
      type: object
      additionalProperties: false
      required: [id, customer_id, ticket_id, subject, text]
      properties:
        id: {type: string, readOnly: true, example: em_10}
        customer_id: {type: string, minLength: 1}
        ticket_id: {type: string, minLength: 1}
        subject: {type: string}
        text: {type: string}
