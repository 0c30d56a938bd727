# A small API for trying "make new … OPENAPI=": two reads and two writes.
openapi: 3.1.0
info: {title: Library, version: "1"}
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  parameters:
    id: {name: id, in: path, required: true, schema: {type: integer}}
  schemas:
    Book:
      type: object
      required: [title]
      properties:
        id: {type: integer, readOnly: true}
        title: {type: string}
        author: {type: string}
  responses:
    Book:
      description: A book
      content: {application/json: {schema: {$ref: "#/components/schemas/Book"}}}
paths:
  /books:
    get:
      operationId: listBooks
      summary: List the books
      parameters:
        - {name: author, in: query, schema: {type: string}}
        - {name: page, in: query, schema: {type: integer, minimum: 1}}
      responses:
        "200":
          description: One page of books
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Book"}}}}
    post:
      operationId: addBook
      summary: Add a book
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Book"}}}
      responses:
        "201": {$ref: "#/components/responses/Book"}
  /books/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: getBook
      summary: Show a book
      responses:
        "200": {$ref: "#/components/responses/Book"}
    delete:
      operationId: deleteBook
      summary: Delete a book
      responses:
        "204": {description: Deleted}
