openapi: 3.0.3
info: {title: Billing, version: "1"}
security: [{token: []}]
paths:
  /invoices/{invoice_id}:
    get:
      operationId: getInvoice
      parameters:
        - {name: invoice_id, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: The invoice.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Invoice"}
        "404": {description: No such invoice.}
  /refunds:
    post:
      operationId: createRefund
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Refund"}
      responses:
        "201":
          description: The refund.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Refund"}
        "404": {description: No such invoice.}
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  schemas:
    Invoice:
      type: object
      required: [id, customer_id, amount_cents]
      properties:
        id: {type: string}
        customer_id: {type: string}
        amount_cents: {type: integer}
    Refund:
      type: object
      required: [id, invoice_id, customer_id, amount_cents]
      properties:
        id: {type: string, readOnly: true}
        invoice_id: {type: string}
        customer_id: {type: string}
        amount_cents: {type: integer, minimum: 1}
