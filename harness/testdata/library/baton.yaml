# Unlike the reference project in every way that should not matter: integer ids, camelCase, a list of
# ids, replies in prose, OpenAPI 3.1, an API key, a base path and lists in an envelope.
version: 1
apis:
  library: {spec: library.yaml}
agents:
  desk: {run: librarian desk}
  lending: {run: librarian lending}
contracts:
  loan:
    from: desk
    to: lending
    ids: [request.memberId, request.holdIds]
    prose: [note]
