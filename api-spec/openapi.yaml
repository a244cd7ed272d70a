openapi: 3.1.0
info:
  title: Gabo
  version: 0.1.0
  description: An OpenLineage server. Percent-encode each name that stands in a path.
servers:
- url: /
paths:
  /api/v1/lineage:
    post:
      tags:
      - Events
      summary: RecordEvent
      description: Record one OpenLineage event, plain or gzip. 201 means committed and visible.
      operationId: ApiV1LineageRecordEvent
      responses:
        '201':
          description: The event is stored.
          headers: {}
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '408':
          $ref: '#/components/responses/TooSlow'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnknownEncoding'
        '422':
          $ref: '#/components/responses/NoEvent'
        '503':
          $ref: '#/components/responses/Unavailable'
      deprecated: false
      security:
      - token:
        - ingest
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              description: An OpenLineage run, job or dataset event.
              externalDocs:
                url: https://openlineage.io/spec/2-0-2/OpenLineage.json
  /api/v1/lineage/batch:
    post:
      tags:
      - Events
      summary: RecordEvents
      description: Record an array of events. The answer lists those refused; the others are committed.
      operationId: ApiV1LineageBatchRecordEvents
      responses:
        '200':
          description: What became of each event.
          headers: {}
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BatchAnswer'
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '408':
          $ref: '#/components/responses/TooSlow'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnknownEncoding'
        '422':
          $ref: '#/components/responses/NoEvent'
        '503':
          $ref: '#/components/responses/Unavailable'
      deprecated: false
      security:
      - token:
        - ingest
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: array
              items:
                type: object
                description: An OpenLineage run, job or dataset event.
                externalDocs:
                  url: https://openlineage.io/spec/2-0-2/OpenLineage.json
  /healthz:
    get:
      tags:
      - Operations
      summary: GetHealth
      description: Whether the process answers. It does not depend on the database.
      operationId: HealthzGetHealth
      responses:
        '200':
          description: Request fulfilled, document follows
          headers: {}
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
      deprecated: false
      security: []
  /metrics:
    get:
      tags:
      - Operations
      summary: GetMetrics
      description: Metrics in Prometheus's text format.
      operationId: MetricsGetMetrics
      responses:
        '200':
          description: Request fulfilled, document follows
          headers: {}
          content:
            text/plain:
              schema:
                type: string
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '503':
          $ref: '#/components/responses/Unavailable'
      deprecated: false
      security:
      - token:
        - read
  /readyz:
    get:
      tags:
      - Operations
      summary: GetReadiness
      description: Whether the database answers too.
      operationId: ReadyzGetReadiness
      responses:
        '200':
          description: Request fulfilled, document follows
          headers: {}
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
        '503':
          $ref: '#/components/responses/Unavailable'
      deprecated: false
      security: []
components:
  schemas:
    BatchAnswer:
      properties:
        status:
          type: string
          enum:
          - success
          - partial_success
        summary:
          $ref: '#/components/schemas/BatchSummary'
        failed_events:
          items:
            $ref: '#/components/schemas/FailedEvent'
          type: array
      type: object
      required:
      - failed_events
      - status
      - summary
      title: BatchAnswer
    BatchSummary:
      properties:
        received:
          type: integer
        successful:
          type: integer
        failed:
          type: integer
        retriable:
          type: integer
        non_retriable:
          type: integer
      type: object
      required:
      - failed
      - non_retriable
      - received
      - retriable
      - successful
      title: BatchSummary
    FailedEvent:
      properties:
        index:
          type: integer
        reason:
          type: string
        retriable:
          type: boolean
      type: object
      required:
      - index
      - reason
      - retriable
      title: FailedEvent
    Failure:
      title: Failure
      description: Why a request failed. `near` holds names close to one that was not found.
      type: object
      properties:
        code:
          type: integer
        message:
          type: string
        near:
          type: array
          items:
            type: string
          default: []
      required:
      - code
      - message
    Health:
      properties:
        status:
          type: string
      type: object
      required:
      - status
      title: Health
    Problems:
      title: Problems
      description: What is wrong with the input, one line a problem.
      type: object
      properties:
        errors:
          type: array
          items:
            type: string
      required:
      - errors
  securitySchemes:
    token:
      type: http
      scheme: bearer
  responses:
    Invalid:
      description: The input is wrong.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Problems'
    Unauthorized:
      description: The token is missing, unknown, expired or revoked.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Failure'
    Forbidden:
      description: The token lacks the scope, or may not write the namespace.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Failure'
    NotFound:
      description: Nothing has that name.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Failure'
    TooSlow:
      description: The body did not arrive in time.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Failure'
    TooLarge:
      description: The body is over the limit.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Failure'
    UnknownEncoding:
      description: The body is compressed, but not with gzip.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Failure'
    NoEvent:
      description: The JSON is sound, but is no event.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Problems'
    Unavailable:
      description: Overload or no database. Wait for `Retry-After` seconds.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/Failure'
