openapi: 3.1.0
info: {title: Library, version: "2"}
servers: [{url: "https://library.test/api/v2"}]
security: [{key: []}]
paths:
  /members:
    get:
      operationId: findMembers
      parameters:
        - {name: email, in: query, schema: {type: string}}
        - {name: fullName, in: query, schema: {type: string}}
      responses:
        "200":
          description: The members.
          content:
            application/json:
              schema:
                type: object
                properties: {items: {type: array, items: {$ref: "#/components/schemas/Member"}}}
  /members/{memberId}:
    get:
      operationId: getMember
      parameters: [{name: memberId, in: path, required: true, schema: {type: integer}}]
      responses:
        "200":
          description: The member.
          content: {application/json: {schema: {$ref: "#/components/schemas/Member"}}}
  /holds:
    get:
      operationId: findHolds
      parameters: [{name: memberId, in: query, schema: {type: integer}}]
      responses:
        "200":
          description: The holds.
          content:
            application/json:
              schema:
                type: object
                properties: {items: {type: array, items: {$ref: "#/components/schemas/Hold"}}}
  /holds/{holdId}:
    get:
      operationId: getHold
      parameters: [{name: holdId, in: path, required: true, schema: {type: integer}}]
      responses:
        "200":
          description: The hold.
          content: {application/json: {schema: {$ref: "#/components/schemas/Hold"}}}
  /loans:
    post:
      operationId: createLoan
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Loan"}}}
      responses:
        "201":
          description: The loan.
          content: {application/json: {schema: {$ref: "#/components/schemas/Loan"}}}
components:
  securitySchemes:
    key: {type: apiKey, in: header, name: X-Api-Key}
  schemas:
    Member:
      type: object
      properties:
        memberId: {type: integer}
        fullName: {type: string}
        email: {type: [string, "null"]}
    Hold:
      type: object
      properties:
        holdId: {type: integer}
        memberId: {type: integer}
        title: {type: string}
    Loan:
      type: object
      required: [days]
      properties:
        loanId: {type: integer, readOnly: true}
        memberId: {type: integer}
        holdIds: {type: array, items: {type: integer}}
        days: {type: integer}
