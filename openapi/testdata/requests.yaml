openapi: 3.0.3
info: {title: Every way to write a request, version: '1'}
paths:
  /query:
    get:
      parameters:
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 100, default: 10}}
        - {name: active, in: query, schema: {type: boolean}}
        - {name: zip, in: query, schema: {type: string}}
        - {name: blank, in: query, allowEmptyValue: true, schema: {type: integer}}
        - {name: status, in: query, schema: {type: array, items: {enum: [open, paid]}}}
        - {name: commas, in: query, explode: false, schema: {$ref: '#/components/schemas/Numbers'}}
        - {name: spaces, in: query, style: spaceDelimited, schema: {$ref: '#/components/schemas/Numbers'}}
        - {name: pipes, in: query, style: pipeDelimited, schema: {$ref: '#/components/schemas/Numbers'}}
        - {name: point, in: query, schema: {$ref: '#/components/schemas/Point'}}
        - {name: pairs, in: query, explode: false, schema: {$ref: '#/components/schemas/Point'}}
        - {name: 'page[size]', in: query, schema: {type: integer}}
        - {name: 'ids[]', in: query, schema: {$ref: '#/components/schemas/Numbers'}}
        - name: created
          in: query
          style: deepObject
          schema: {anyOf: [{type: object, properties: {gte: {type: integer}}}, {type: integer}]}
        - {name: where, in: query, content: {application/json: {schema: {$ref: '#/components/schemas/Point'}}}}
        - {name: plain, in: query, content: {text/plain: {schema: {type: string}}}}
  /headers:
    get:
      parameters:
        - {name: X-Shard, in: header, required: true, schema: {type: integer}}
        - {name: X-List, in: header, schema: {$ref: '#/components/schemas/Numbers'}}
        - {name: Accept, in: header, required: true, schema: {type: string}}
        - {name: seat, in: cookie, schema: {type: integer}}
  /simple/{id}:
    parameters: [{name: id, in: path, schema: {type: string}}]
    get:
      parameters: [{name: id, in: path, schema: {type: integer, format: int64}}]
  /label/{ids}:
    get:
      parameters: [{name: ids, in: path, style: label, explode: true, schema: {$ref: '#/components/schemas/Numbers'}}]
  /matrix/{ids}/{point}:
    get:
      parameters:
        - {name: ids, in: path, style: matrix, explode: true, schema: {$ref: '#/components/schemas/Numbers'}}
        - {name: point, in: path, style: matrix, explode: true, schema: {$ref: '#/components/schemas/Point'}}
  /matrix/{id}:
    get:
      parameters: [{name: id, in: path, style: matrix, schema: {type: string}}]
  /orders:
    post:
      operationId: createOrder
      requestBody:
        required: true
        content:
          application/json; charset=utf-8: &order {schema: {$ref: '#/components/schemas/Order'}}
          application/*+json: *order
          multipart/form-data: *order
          application/x-www-form-urlencoded:
            <<: *order
            encoding: {sizes: {explode: false}, memo: {contentType: application/json}}
  /pets:
    post:
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Pet'}}}}
  /either:
    post:
      requestBody:
        content:
          application/json:
            schema: {oneOf: [{required: [email]}, {required: [phone]}]}
  /notes:
    post:
      requestBody:
        content:
          text/plain: {schema: {type: string, maxLength: 5}}
          application/xml: {schema: {$ref: '#/components/schemas/Point'}}
components:
  schemas:
    Numbers: {type: array, items: {type: integer}}
    Point: {type: object, required: [x], properties: {x: {type: integer}, y: {type: integer}}}
    Stored: {properties: {id: {type: string, readOnly: true}, secret: {type: string, writeOnly: true}}}
    Complete: {required: [id, name]}
    Order:
      allOf:
        - $ref: '#/components/schemas/Stored'
        - $ref: '#/components/schemas/Complete'
        - type: object
          properties:
            name: {type: string}
            memo: {type: string, nullable: true}
            at: {$ref: '#/components/schemas/Point', nullable: true}
            due: {type: string, format: date}
            code: {type: string, pattern: '^(?!tmp)[a-z]+$'}
            serial: {type: integer, maximum: 9007199254740993}
            price: {type: number, multipleOf: 0.01, minimum: 0, exclusiveMinimum: true}
            sizes: {$ref: '#/components/schemas/Numbers'}
            tags: {anyOf: [{type: array, items: {type: string}}, {type: string, enum: ['']}]}
            file: {type: string, format: binary}
            counts: {type: object, additionalProperties: {type: integer}}
            items:
              type: array
              items:
                type: object
                additionalProperties: false
                properties: {sku: {type: string}, quantity: {type: integer}}
    Pet:
      type: object
      required: [kind]
      oneOf: [{$ref: '#/components/schemas/Cat'}, {$ref: '#/components/schemas/Dog'}]
      discriminator: {propertyName: kind, mapping: {cat: '#/components/schemas/Cat'}}
    Cat: {allOf: [{$ref: '#/components/schemas/Pet'}, {properties: {lives: {type: integer}}}]}
    Dog: {allOf: [{$ref: '#/components/schemas/Pet'}, {properties: {tricks: {type: integer}}}]}
