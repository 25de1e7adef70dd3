# A small payments API in Stripe's style: form bodies with brackets, cursor pages in an envelope,
# references named without "_id", and one error object under the default response.
openapi: 3.0.0
info: {title: Payments, version: '1'}
servers: [{url: 'https://payments.example/'}]
security: [{bearer: []}]
paths:
  /v1/customers:
    get:
      parameters:
        - {name: email, in: query, schema: {type: string}}
        - {name: limit, in: query, schema: {type: integer}}
        - {name: starting_after, in: query, schema: {type: string}}
      responses:
        '200':
          description: A page of customers.
          content:
            application/json:
              schema:
                type: object
                required: [object, data, has_more, url]
                properties:
                  object: {type: string, enum: [list]}
                  data: {type: array, items: {$ref: '#/components/schemas/customer'}}
                  has_more: {type: boolean}
                  url: {type: string, pattern: ^/v1/customers}
        default: {$ref: '#/components/responses/error'}
    post:
      requestBody:
        content:
          application/x-www-form-urlencoded:
            encoding:
              metadata: {style: deepObject, explode: true}
              preferred_locales: {style: deepObject, explode: true}
            schema:
              type: object
              additionalProperties: false
              properties:
                name: {type: string}
                email: {type: string}
                balance: {type: integer}
                preferred_locales: {type: array, items: {type: string}}
                metadata:
                  anyOf:
                    - {type: object, additionalProperties: {type: string}}
                    - {type: string, enum: ['']}
      responses:
        '200': {$ref: '#/components/responses/customer'}
        default: {$ref: '#/components/responses/error'}
  /v1/customers/{customer}:
    get:
      parameters: [{name: customer, in: path, required: true, schema: {type: string}}]
      responses:
        '200': {$ref: '#/components/responses/customer'}
        default: {$ref: '#/components/responses/error'}
  /v1/charges/{charge}:
    get:
      parameters: [{name: charge, in: path, required: true, schema: {type: string}}]
      responses:
        '200':
          description: The charge.
          content: {application/json: {schema: {$ref: '#/components/schemas/charge'}}}
        default: {$ref: '#/components/responses/error'}
  /v1/refunds:
    post:
      requestBody:
        content:
          application/x-www-form-urlencoded:
            schema:
              type: object
              additionalProperties: false
              properties:
                charge: {type: string}
                amount: {type: integer}
                reason: {type: string, enum: [duplicate, fraudulent]}
      responses:
        '200': {$ref: '#/components/responses/refund'}
        default: {$ref: '#/components/responses/error'}
  /v1/refunds/{refund}:
    get:
      parameters: [{name: refund, in: path, required: true, schema: {type: string}}]
      responses:
        '200': {$ref: '#/components/responses/refund'}
        default: {$ref: '#/components/responses/error'}
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
  responses:
    customer:
      description: The customer.
      content: {application/json: {schema: {$ref: '#/components/schemas/customer'}}}
    refund:
      description: The refund.
      content: {application/json: {schema: {$ref: '#/components/schemas/refund'}}}
    error:
      description: What went wrong.
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties:
              error:
                type: object
                required: [type]
                properties:
                  type: {type: string, enum: [api_error, card_error, idempotency_error, invalid_request_error]}
                  code: {type: string}
                  message: {type: string}
                  param: {type: string}
  schemas:
    customer:
      type: object
      required: [id, object, created]
      properties:
        id: {type: string}
        object: {type: string, enum: [customer]}
        created: {type: integer, format: unix-time}
        name: {type: string, nullable: true}
        email: {type: string, nullable: true}
        balance: {type: integer}
        preferred_locales: {type: array, nullable: true, items: {type: string}}
        metadata: {type: object, additionalProperties: {type: string}}
    charge:
      type: object
      required: [id, object, amount]
      properties:
        id: {type: string}
        object: {type: string, enum: [charge]}
        amount: {type: integer}
    refund:
      type: object
      required: [id, object, amount]
      properties:
        id: {type: string}
        object: {type: string, enum: [refund]}
        amount: {type: integer}
        reason: {type: string, nullable: true}
        charge:
          nullable: true
          anyOf: [{type: string}, {$ref: '#/components/schemas/charge'}]
