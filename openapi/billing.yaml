openapi: 3.0.3
info:
  title: Billing
  version: "1.0"
  description: Subscriptions, their invoices and charges, and refunds. Amounts are in cents.
servers:
  - url: https://billing.example.com/v1

paths:
  /subscriptions:
    get:
      operationId: listSubscriptions
      summary: List subscriptions
      security: [{oauth: [billing.read]}]
      parameters:
        - {name: customer_id, in: query, schema: {type: string}}
        - {name: status, in: query, schema: {$ref: "#/components/schemas/SubscriptionStatus"}}
      responses:
        "200":
          description: The records that match every filter.
          content:
            application/json:
              schema:
                type: object
                required: [data]
                properties:
                  data: {type: array, items: {$ref: "#/components/schemas/Subscription"}}
        default: {$ref: "#/components/responses/Error"}
  /subscriptions/{subscription_id}:
    parameters: [{name: subscription_id, in: path, required: true, schema: {type: string}}]
    get:
      operationId: getSubscription
      summary: Read one subscription
      security: [{oauth: [billing.read]}]
      responses:
        "200":
          description: The subscription.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Subscription"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/Error"}
    patch:
      operationId: updateSubscription
      summary: Change the plan, or cancel
      security: [{oauth: [billing.write]}]
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/SubscriptionChange"}
      responses:
        "200":
          description: The changed subscription.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Subscription"}
        "400": {$ref: "#/components/responses/Invalid"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/Error"}
  /invoices:
    get:
      operationId: listInvoices
      summary: List invoices
      security: [{oauth: [billing.read]}]
      parameters:
        - {name: customer_id, in: query, schema: {type: string}}
        - {name: subscription_id, in: query, schema: {type: string}}
        - {name: period, in: query, schema: {type: string}}
        - {name: status, in: query, schema: {$ref: "#/components/schemas/InvoiceStatus"}}
      responses:
        "200":
          description: The records that match every filter.
          content:
            application/json:
              schema:
                type: object
                required: [data]
                properties:
                  data: {type: array, items: {$ref: "#/components/schemas/Invoice"}}
        default: {$ref: "#/components/responses/Error"}
  /invoices/{invoice_id}:
    parameters: [{name: invoice_id, in: path, required: true, schema: {type: string}}]
    get:
      operationId: getInvoice
      summary: Read one invoice
      security: [{oauth: [billing.read]}]
      responses:
        "200":
          description: The invoice.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Invoice"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/Error"}
  /charges:
    get:
      operationId: listCharges
      summary: List attempts to collect an invoice
      security: [{oauth: [billing.read]}]
      parameters:
        - {name: customer_id, in: query, schema: {type: string}}
        - {name: invoice_id, in: query, schema: {type: string}}
        - {name: status, in: query, schema: {$ref: "#/components/schemas/ChargeStatus"}}
      responses:
        "200":
          description: The records that match every filter.
          content:
            application/json:
              schema:
                type: object
                required: [data]
                properties:
                  data: {type: array, items: {$ref: "#/components/schemas/Charge"}}
        default: {$ref: "#/components/responses/Error"}
  /charges/{charge_id}:
    parameters: [{name: charge_id, in: path, required: true, schema: {type: string}}]
    get:
      operationId: getCharge
      summary: Read one charge
      security: [{oauth: [billing.read]}]
      responses:
        "200":
          description: The charge.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Charge"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/Error"}
  /refunds:
    get:
      operationId: listRefunds
      summary: List refunds
      security: [{oauth: [billing.read]}]
      parameters:
        - {name: customer_id, in: query, schema: {type: string}}
        - {name: invoice_id, in: query, schema: {type: string}}
      responses:
        "200":
          description: The records that match every filter.
          content:
            application/json:
              schema:
                type: object
                required: [data]
                properties:
                  data: {type: array, items: {$ref: "#/components/schemas/Refund"}}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: createRefund
      summary: Pay back all or part of an invoice
      security: [{oauth: [billing.write]}]
      parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Refund"}
      responses:
        "201":
          description: The new refund.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Refund"}
        "400": {$ref: "#/components/responses/Invalid"}
        "409": {$ref: "#/components/responses/Conflict"}
        default: {$ref: "#/components/responses/Error"}
  /refunds/{refund_id}:
    parameters: [{name: refund_id, in: path, required: true, schema: {type: string}}]
    get:
      operationId: getRefund
      summary: Read one refund
      security: [{oauth: [billing.read]}]
      responses:
        "200":
          description: The refund.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Refund"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/Error"}
  /policies:
    get:
      operationId: listPolicies
      summary: List refund policies
      security: [{oauth: [billing.read]}]
      parameters:
        - {name: plan, in: query, schema: {type: string}}
      responses:
        "200":
          description: The records that match every filter.
          content:
            application/json:
              schema:
                type: object
                required: [data]
                properties:
                  data: {type: array, items: {$ref: "#/components/schemas/Policy"}}
        default: {$ref: "#/components/responses/Error"}

components:
  securitySchemes:
    oauth:
      type: oauth2
      flows:
        clientCredentials:
          tokenUrl: https://billing.example.com/oauth/token
          scopes:
            billing.read: Read every billing record.
            billing.write: Issue refunds and change subscriptions.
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
    SubscriptionStatus: {type: string, enum: [active, past_due, canceled]}
    Subscription:
      type: object
      required: [id, customer_id, plan, status]
      properties:
        id: {type: string, readOnly: true, example: sub_100}
        customer_id: {type: string}
        plan: {type: string, example: team}
        status: {$ref: "#/components/schemas/SubscriptionStatus"}
    SubscriptionChange:
      type: object
      additionalProperties: false
      properties:
        plan: {type: string}
        status: {$ref: "#/components/schemas/SubscriptionStatus"}
    InvoiceStatus: {type: string, enum: [paid, open, void]}
    Invoice:
      type: object
      required: [id, customer_id, subscription_id, period, amount_cents, status]
      properties:
        id: {type: string, readOnly: true, example: inv_10}
        customer_id: {type: string}
        subscription_id: {type: string}
        period: {type: string, description: The billing cycle., pattern: '^\d{4}-\d{2}$', example: 2026-01}
        amount_cents: {type: integer, minimum: 0}
        currency: {type: string, default: usd}
        status: {$ref: "#/components/schemas/InvoiceStatus"}
    ChargeStatus: {type: string, enum: [succeeded, failed, disputed]}
    Charge:
      type: object
      required: [id, customer_id, invoice_id, amount_cents, status]
      properties:
        id: {type: string, readOnly: true, example: ch_10}
        customer_id: {type: string}
        invoice_id: {type: string}
        amount_cents: {type: integer, minimum: 0}
        status: {$ref: "#/components/schemas/ChargeStatus"}
    Refund:
      type: object
      additionalProperties: false
      required: [id, customer_id, invoice_id, amount_cents]
      properties:
        id: {type: string, readOnly: true, example: re_10}
        customer_id: {type: string, minLength: 1, example: cus_1234}
        invoice_id: {type: string, minLength: 1}
        amount_cents: {type: integer, minimum: 1}
        reason: {type: string, enum: [duplicate, goodwill, fraud]}
        method: {type: string, enum: [card, credit]}
        status: {type: string, readOnly: true, enum: [succeeded, pending], default: succeeded}
    Policy:
      type: object
      required: [id, plan, max_refunds, max_refund_cents]
      properties:
        id: {type: string, readOnly: true, example: pol_10}
        plan: {type: string}
        max_refunds: {type: integer, minimum: 0, description: How many refunds one customer may get.}
        max_refund_cents: {type: integer, minimum: 0, description: The most that one ticket may pay back.}
