# An API whose records have a key that is not named like an id, and ids that the caller chooses.
openapi: 3.0.3
paths:
  /items/{sku}:
    get: {operationId: getItem, responses: {200: &item {content: {application/json: {schema: {properties: {sku: {type: string}, price: {type: integer}}}}}}}}
    put: {operationId: putItem, requestBody: *item, responses: {200: *item}}
  /orders:
    post:
      operationId: createOrder
      requestBody: &order {content: {application/json: {schema: {properties: {id: {type: string}, size: {type: integer}, idempotency_key: {type: string}}}}}}
      responses: {201: *order}
  /orders/{id}:
    get: {operationId: getOrder, responses: {200: *order}}
