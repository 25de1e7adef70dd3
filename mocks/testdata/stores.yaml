# Integer ids under an odd name, envelopes, pages, a nested collection whose keys the client chooses, and an action.
swagger: "2.0"
info: {title: Stores, version: "1"}
basePath: /api
consumes: [application/json]
produces: [application/json]
paths:
  /stores:
    get:
      parameters:
        - {name: page, in: query, type: integer}
        - {name: per_page, in: query, type: integer}
        - {name: name, in: query, type: string, allowEmptyValue: true}
      responses:
        200:
          description: A page.
          schema:
            type: object
            properties: {results: {type: array, items: {$ref: "#/definitions/Store"}}, total: {type: integer}}
    post:
      parameters: [{name: body, in: body, schema: {$ref: "#/definitions/Wrapped"}}]
      responses: {201: {$ref: "#/responses/Store"}}
  /stores/{store_id}:
    parameters: [{$ref: "#/parameters/store"}]
    get:
      responses: {200: {$ref: "#/responses/Store"}}
    patch:
      parameters: [{name: body, in: body, schema: {$ref: "#/definitions/Store"}}]
      responses: {200: {$ref: "#/responses/Store"}}
  /stores/{store_id}/orders:
    parameters: [{$ref: "#/parameters/store"}]
    get:
      responses: {200: {description: All., schema: {type: array, items: {$ref: "#/definitions/Order"}}}}
    post:
      parameters: [{name: body, in: body, schema: {$ref: "#/definitions/Order"}}]
      responses: {201: {$ref: "#/responses/Order"}}
  /stores/{store_id}/orders/{code}:
    parameters: [{$ref: "#/parameters/store"}, {$ref: "#/parameters/code"}]
    get:
      responses: {200: {$ref: "#/responses/Order"}}
    delete:
      responses: {204: {description: Gone.}}
  /stores/{store_id}/orders/{code}/void:
    parameters: [{$ref: "#/parameters/store"}, {$ref: "#/parameters/code"}]
    post:
      responses: {200: {$ref: "#/responses/Order"}}
parameters:
  store: {name: store_id, in: path, required: true, type: integer}
  code: {name: code, in: path, required: true, type: string}
responses:
  Store: {description: The store., schema: {$ref: "#/definitions/Wrapped"}}
  Order: {description: The order., schema: {$ref: "#/definitions/Order"}}
definitions:
  Wrapped: {type: object, properties: {store: {$ref: "#/definitions/Store"}}}
  Store:
    type: object
    properties: {StoreID: {type: integer, readOnly: true}, name: {type: string}, rent: {type: number}}
  Order:
    type: object
    required: [code]
    properties: {code: {type: string}, storeId: {type: integer}, state: {type: string, enum: [open, void]}}
