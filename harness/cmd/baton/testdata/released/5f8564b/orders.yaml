openapi: 3.0.3
info: {title: Orders, version: "1"}
paths:
  /orders/{order_id}:
    get:
      operationId: getOrder
      parameters: [{name: order_id, in: path, required: true, schema: {type: string}}]
      responses:
        "200":
          description: The order
          content:
            application/json:
              schema:
                required: [id, title, quantity]
                properties:
                  id: {type: string}
                  title: {type: string, example: Garden chair}
                  quantity: {type: integer, example: 12}
  /refunds:
    post:
      operationId: createRefund
      requestBody: {content: {application/json: {schema: {properties: {order_id: {type: string}}}}}}
      responses: {"201": {description: Made}}
