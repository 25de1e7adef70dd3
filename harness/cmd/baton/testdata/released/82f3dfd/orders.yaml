openapi: 3.0.3
info: {title: Orders, version: "1"}
paths:
  /refunds:
    post:
      operationId: createRefund
      requestBody: {content: {application/json: {schema: {properties: {order_id: {type: string}}}}}}
      responses: {"201": {description: Made}}
