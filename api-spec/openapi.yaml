openapi: 3.1.0
info:
  title: Gabo
  version: 0.1.0
  description: An OpenLineage server. Percent-encode each name that stands in a path.
servers:
- url: /
paths:
  /api/v1/events/lineage:
    get:
      tags:
      - Lineage
      summary: ListEvents
      description: Run events as they were sent, by their own time, from `after` up to `before`.
      operationId: ApiV1EventsLineageListEvents
      parameters:
      - name: before
        in: query
        schema:
          oneOf:
          - type: string
          - type: 'null'
        required: false
        deprecated: false
        allowEmptyValue: false
        allowReserved: false
      - name: after
        in: query
        schema:
          oneOf:
          - type: string
          - type: 'null'
        required: false
        deprecated: false
        allowEmptyValue: false
        allowReserved: false
      - name: sortDirection
        in: query
        schema:
          type: string
          description: '`desc` or `asc`'
          default: desc
        description: '`desc` or `asc`'
        required: false
        deprecated: false
        allowEmptyValue: false
        allowReserved: false
      - name: limit
        in: query
        schema:
          type: integer
          maximum: 2147483647.0
          minimum: 0.0
          default: 100
        required: false
        deprecated: false
        allowEmptyValue: false
        allowReserved: false
      - name: offset
        in: query
        schema:
          type: integer
          maximum: 2147483647.0
          minimum: 0.0
          default: 0
        required: false
        deprecated: false
        allowEmptyValue: false
        allowReserved: false
      responses:
        '200':
          description: Request fulfilled, document follows
          headers: {}
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Events'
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
  /api/v1/jobs:
    get:
      tags:
      - Jobs
      summary: ListAllJobs
      description: The jobs of all namespaces, the most recently active first.
      operationId: ApiV1JobsListAllJobs
      parameters:
      - name: lastRunStates
        in: query
        schema:
          oneOf:
          - items:
              $ref: '#/components/schemas/State'
            type: array
          - type: 'null'
        required: false
        deprecated: false
        allowEmptyValue: false
        allowReserved: false
      - name: limit
        in: query
        schema:
          type: integer
          maximum: 2147483647.0
          minimum: 0.0
          default: 100
        required: false
        deprecated: false
        allowEmptyValue: false
        allowReserved: false
      - name: offset
        in: query
        schema:
          type: integer
          maximum: 2147483647.0
          minimum: 0.0
          default: 0
        required: false
        deprecated: false
        allowEmptyValue: false
        allowReserved: false
      responses:
        '200':
          description: Request fulfilled, document follows
          headers: {}
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Jobs'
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
  /api/v1/jobs/runs/{run_id}:
    get:
      tags:
      - Runs
      summary: GetRun
      description: One run with all its facets, by its id or by a Trino query id.
      operationId: ApiV1JobsRunsRunIdGetRun
      parameters:
      - name: run_id
        in: path
        schema:
          type: string
        required: true
        deprecated: false
      responses:
        '200':
          description: Request fulfilled, document follows
          headers: {}
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Run'
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '503':
          $ref: '#/components/responses/Unavailable'
      deprecated: false
      security:
      - token:
        - read
  /api/v1/jobs/runs/{run_id}/facets:
    get:
      tags:
      - Runs
      summary: GetRunFacets
      description: The facets that a run reported about itself or about its job.
      operationId: ApiV1JobsRunsRunIdFacetsGetRunFacets
      parameters:
      - name: run_id
        in: path
        schema:
          type: string
        required: true
        deprecated: false
      - name: type
        in: query
        schema:
          type: string
          description: '`run` or `job`'
        description: '`run` or `job`'
        required: true
        deprecated: false
        allowEmptyValue: false
        allowReserved: false
      responses:
        '200':
          description: Request fulfilled, document follows
          headers: {}
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RunFacets'
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '503':
          $ref: '#/components/responses/Unavailable'
      deprecated: false
      security:
      - token:
        - read
  /api/v1/lineage:
    get:
      tags:
      - Lineage
      summary: GetLineage
      description: The jobs up to `depth` shared datasets away, in either direction, with their datasets.
      operationId: ApiV1LineageGetLineage
      parameters:
      - name: nodeId
        in: query
        schema:
          type: string
          description: '`dataset:NAMESPACE:NAME` or `job:NAMESPACE:NAME`'
        description: '`dataset:NAMESPACE:NAME` or `job:NAMESPACE:NAME`'
        required: true
        deprecated: false
        allowEmptyValue: false
        allowReserved: false
      - name: depth
        in: query
        schema:
          type: integer
          maximum: 2147483647.0
          minimum: 0.0
          default: 20
        required: false
        deprecated: false
        allowEmptyValue: false
        allowReserved: false
      responses:
        '200':
          description: Request fulfilled, document follows
          headers: {}
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Graph'
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '503':
          $ref: '#/components/responses/Unavailable'
      deprecated: false
      security:
      - token:
        - read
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
  /api/v1/namespaces:
    get:
      tags:
      - Namespaces
      summary: ListNamespaces
      description: Namespaces by name. Deleted ones have `isHidden`.
      operationId: ApiV1NamespacesListNamespaces
      parameters:
      - name: limit
        in: query
        schema:
          type: integer
          maximum: 2147483647.0
          minimum: 0.0
          default: 100
        required: false
        deprecated: false
        allowEmptyValue: false
        allowReserved: false
      - name: offset
        in: query
        schema:
          type: integer
          maximum: 2147483647.0
          minimum: 0.0
          default: 0
        required: false
        deprecated: false
        allowEmptyValue: false
        allowReserved: false
      responses:
        '200':
          description: Request fulfilled, document follows
          headers: {}
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Namespaces'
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
  /api/v1/namespaces/{namespace}:
    get:
      tags:
      - Namespaces
      summary: GetNamespace
      description: One namespace.
      operationId: ApiV1NamespacesGetNamespace
      parameters:
      - name: namespace
        in: path
        schema:
          type: string
        required: true
        deprecated: false
      responses:
        '200':
          description: Request fulfilled, document follows
          headers: {}
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Namespace'
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '503':
          $ref: '#/components/responses/Unavailable'
      deprecated: false
      security:
      - token:
        - read
  /api/v1/namespaces/{namespace}/datasets:
    get:
      tags:
      - Datasets
      summary: ListDatasets
      description: The datasets that have a name in the namespace, by that name.
      operationId: ApiV1NamespacesDatasetsListDatasets
      parameters:
      - name: namespace
        in: path
        schema:
          type: string
        required: true
        deprecated: false
      - name: limit
        in: query
        schema:
          type: integer
          maximum: 2147483647.0
          minimum: 0.0
          default: 100
        required: false
        deprecated: false
        allowEmptyValue: false
        allowReserved: false
      - name: offset
        in: query
        schema:
          type: integer
          maximum: 2147483647.0
          minimum: 0.0
          default: 0
        required: false
        deprecated: false
        allowEmptyValue: false
        allowReserved: false
      responses:
        '200':
          description: Request fulfilled, document follows
          headers: {}
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Datasets'
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '503':
          $ref: '#/components/responses/Unavailable'
      deprecated: false
      security:
      - token:
        - read
  /api/v1/namespaces/{namespace}/datasets/{dataset}:
    get:
      tags:
      - Datasets
      summary: GetDataset
      description: One dataset, by any of its names.
      operationId: ApiV1NamespacesDatasetsGetDataset
      parameters:
      - name: namespace
        in: path
        schema:
          type: string
        required: true
        deprecated: false
      - name: dataset
        in: path
        schema:
          type: string
        required: true
        deprecated: false
      responses:
        '200':
          description: Request fulfilled, document follows
          headers: {}
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Dataset'
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '503':
          $ref: '#/components/responses/Unavailable'
      deprecated: false
      security:
      - token:
        - read
  /api/v1/namespaces/{namespace}/datasets/{dataset}/versions:
    get:
      tags:
      - Datasets
      summary: ListDatasetVersions
      description: A dataset's versions, newest first.
      operationId: ApiV1NamespacesDatasetsVersionsListDatasetVersions
      parameters:
      - name: namespace
        in: path
        schema:
          type: string
        required: true
        deprecated: false
      - name: dataset
        in: path
        schema:
          type: string
        required: true
        deprecated: false
      - name: limit
        in: query
        schema:
          type: integer
          maximum: 2147483647.0
          minimum: 0.0
          default: 100
        required: false
        deprecated: false
        allowEmptyValue: false
        allowReserved: false
      - name: offset
        in: query
        schema:
          type: integer
          maximum: 2147483647.0
          minimum: 0.0
          default: 0
        required: false
        deprecated: false
        allowEmptyValue: false
        allowReserved: false
      responses:
        '200':
          description: Request fulfilled, document follows
          headers: {}
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DatasetVersions'
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '503':
          $ref: '#/components/responses/Unavailable'
      deprecated: false
      security:
      - token:
        - read
  /api/v1/namespaces/{namespace}/datasets/{dataset}/versions/{version}:
    get:
      tags:
      - Datasets
      summary: GetDatasetVersion
      description: One version of a dataset.
      operationId: ApiV1NamespacesDatasetsVersionsGetDatasetVersion
      parameters:
      - name: namespace
        in: path
        schema:
          type: string
        required: true
        deprecated: false
      - name: dataset
        in: path
        schema:
          type: string
        required: true
        deprecated: false
      - name: version
        in: path
        schema:
          type: string
        required: true
        deprecated: false
      responses:
        '200':
          description: Request fulfilled, document follows
          headers: {}
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DatasetVersion'
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '503':
          $ref: '#/components/responses/Unavailable'
      deprecated: false
      security:
      - token:
        - read
  /api/v1/namespaces/{namespace}/jobs:
    get:
      tags:
      - Jobs
      summary: ListJobs
      description: The jobs of one namespace, the most recently active first.
      operationId: ApiV1NamespacesJobsListJobs
      parameters:
      - name: namespace
        in: path
        schema:
          type: string
        required: true
        deprecated: false
      - name: lastRunStates
        in: query
        schema:
          oneOf:
          - items:
              $ref: '#/components/schemas/State'
            type: array
          - type: 'null'
        required: false
        deprecated: false
        allowEmptyValue: false
        allowReserved: false
      - name: limit
        in: query
        schema:
          type: integer
          maximum: 2147483647.0
          minimum: 0.0
          default: 100
        required: false
        deprecated: false
        allowEmptyValue: false
        allowReserved: false
      - name: offset
        in: query
        schema:
          type: integer
          maximum: 2147483647.0
          minimum: 0.0
          default: 0
        required: false
        deprecated: false
        allowEmptyValue: false
        allowReserved: false
      responses:
        '200':
          description: Request fulfilled, document follows
          headers: {}
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Jobs'
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '503':
          $ref: '#/components/responses/Unavailable'
      deprecated: false
      security:
      - token:
        - read
  /api/v1/namespaces/{namespace}/jobs/{job}:
    get:
      tags:
      - Jobs
      summary: GetJob
      description: One job, by its name with or without its parent's, or by the name of one of its queries.
      operationId: ApiV1NamespacesJobsGetJob
      parameters:
      - name: namespace
        in: path
        schema:
          type: string
        required: true
        deprecated: false
      - name: job
        in: path
        schema:
          type: string
        required: true
        deprecated: false
      responses:
        '200':
          description: Request fulfilled, document follows
          headers: {}
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '503':
          $ref: '#/components/responses/Unavailable'
      deprecated: false
      security:
      - token:
        - read
  /api/v1/namespaces/{namespace}/jobs/{job}/runs:
    get:
      tags:
      - Runs
      summary: ListRuns
      description: A job's runs, newest first and without their bulky facets.
      operationId: ApiV1NamespacesJobsRunsListRuns
      parameters:
      - name: namespace
        in: path
        schema:
          type: string
        required: true
        deprecated: false
      - name: job
        in: path
        schema:
          type: string
        required: true
        deprecated: false
      - name: limit
        in: query
        schema:
          type: integer
          maximum: 2147483647.0
          minimum: 0.0
          default: 100
        required: false
        deprecated: false
        allowEmptyValue: false
        allowReserved: false
      - name: offset
        in: query
        schema:
          type: integer
          maximum: 2147483647.0
          minimum: 0.0
          default: 0
        required: false
        deprecated: false
        allowEmptyValue: false
        allowReserved: false
      responses:
        '200':
          description: Request fulfilled, document follows
          headers: {}
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Runs'
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '503':
          $ref: '#/components/responses/Unavailable'
      deprecated: false
      security:
      - token:
        - read
  /api/v1/namespaces/{namespace}/jobs/{job}/versions:
    get:
      tags:
      - Jobs
      summary: ListJobVersions
      description: A job's versions, newest first.
      operationId: ApiV1NamespacesJobsVersionsListJobVersions
      parameters:
      - name: namespace
        in: path
        schema:
          type: string
        required: true
        deprecated: false
      - name: job
        in: path
        schema:
          type: string
        required: true
        deprecated: false
      - name: limit
        in: query
        schema:
          type: integer
          maximum: 2147483647.0
          minimum: 0.0
          default: 100
        required: false
        deprecated: false
        allowEmptyValue: false
        allowReserved: false
      - name: offset
        in: query
        schema:
          type: integer
          maximum: 2147483647.0
          minimum: 0.0
          default: 0
        required: false
        deprecated: false
        allowEmptyValue: false
        allowReserved: false
      responses:
        '200':
          description: Request fulfilled, document follows
          headers: {}
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobVersions'
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '503':
          $ref: '#/components/responses/Unavailable'
      deprecated: false
      security:
      - token:
        - read
  /api/v1/namespaces/{namespace}/jobs/{job}/versions/{version}:
    get:
      tags:
      - Jobs
      summary: GetJobVersion
      description: One version of a job.
      operationId: ApiV1NamespacesJobsVersionsGetJobVersion
      parameters:
      - name: namespace
        in: path
        schema:
          type: string
        required: true
        deprecated: false
      - name: job
        in: path
        schema:
          type: string
        required: true
        deprecated: false
      - name: version
        in: path
        schema:
          type: string
        required: true
        deprecated: false
      responses:
        '200':
          description: Request fulfilled, document follows
          headers: {}
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobVersion'
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '503':
          $ref: '#/components/responses/Unavailable'
      deprecated: false
      security:
      - token:
        - read
  /api/v1/runlineage/upstream:
    get:
      tags:
      - Lineage
      summary: GetUpstreamRuns
      description: A run, the runs that wrote the versions that it read, and so on.
      operationId: ApiV1RunlineageUpstreamGetUpstreamRuns
      parameters:
      - name: runId
        in: query
        schema:
          type: string
        required: true
        deprecated: false
        allowEmptyValue: false
        allowReserved: false
      - name: depth
        in: query
        schema:
          type: integer
          maximum: 2147483647.0
          minimum: 0.0
          default: 20
        required: false
        deprecated: false
        allowEmptyValue: false
        allowReserved: false
      responses:
        '200':
          description: Request fulfilled, document follows
          headers: {}
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Upstream'
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '503':
          $ref: '#/components/responses/Unavailable'
      deprecated: false
      security:
      - token:
        - read
  /api/v1/sources:
    get:
      tags:
      - Sources
      summary: ListSources
      description: Sources by name.
      operationId: ApiV1SourcesListSources
      parameters:
      - name: limit
        in: query
        schema:
          type: integer
          maximum: 2147483647.0
          minimum: 0.0
          default: 100
        required: false
        deprecated: false
        allowEmptyValue: false
        allowReserved: false
      - name: offset
        in: query
        schema:
          type: integer
          maximum: 2147483647.0
          minimum: 0.0
          default: 0
        required: false
        deprecated: false
        allowEmptyValue: false
        allowReserved: false
      responses:
        '200':
          description: Request fulfilled, document follows
          headers: {}
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Sources'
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
  /api/v1/sources/{source}:
    get:
      tags:
      - Sources
      summary: GetSource
      description: One source.
      operationId: ApiV1SourcesGetSource
      parameters:
      - name: source
        in: path
        schema:
          type: string
        required: true
        deprecated: false
      responses:
        '200':
          description: Request fulfilled, document follows
          headers: {}
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Source'
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '503':
          $ref: '#/components/responses/Unavailable'
      deprecated: false
      security:
      - token:
        - read
  /api/v1/stats/datasets:
    get:
      tags:
      - Statistics
      summary: GetDatasetsStats
      description: How many there were by the end of each interval.
      operationId: ApiV1StatsDatasetsGetDatasetsStats
      parameters:
      - name: period
        in: query
        schema:
          type: string
          description: '`DAY` by hours, or `WEEK` by days'
        description: '`DAY` by hours, or `WEEK` by days'
        required: true
        deprecated: false
        allowEmptyValue: false
        allowReserved: false
      - name: timezone
        in: query
        schema:
          oneOf:
          - type: string
          - type: 'null'
          description: Where a week's days begin
        description: Where a week's days begin
        required: false
        deprecated: false
        allowEmptyValue: false
        allowReserved: false
      responses:
        '200':
          description: Request fulfilled, document follows
          headers: {}
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Total'
                type: array
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '503':
          $ref: '#/components/responses/Unavailable'
      deprecated: false
      security:
      - token:
        - read
  /api/v1/stats/jobs:
    get:
      tags:
      - Statistics
      summary: GetJobsStats
      description: How many there were by the end of each interval.
      operationId: ApiV1StatsJobsGetJobsStats
      parameters:
      - name: period
        in: query
        schema:
          type: string
          description: '`DAY` by hours, or `WEEK` by days'
        description: '`DAY` by hours, or `WEEK` by days'
        required: true
        deprecated: false
        allowEmptyValue: false
        allowReserved: false
      - name: timezone
        in: query
        schema:
          oneOf:
          - type: string
          - type: 'null'
          description: Where a week's days begin
        description: Where a week's days begin
        required: false
        deprecated: false
        allowEmptyValue: false
        allowReserved: false
      responses:
        '200':
          description: Request fulfilled, document follows
          headers: {}
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Total'
                type: array
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '503':
          $ref: '#/components/responses/Unavailable'
      deprecated: false
      security:
      - token:
        - read
  /api/v1/stats/lineage-events:
    get:
      tags:
      - Statistics
      summary: GetEventStats
      description: How many events of each type fall in each interval.
      operationId: ApiV1StatsLineageEventsGetEventStats
      parameters:
      - name: period
        in: query
        schema:
          type: string
          description: '`DAY` by hours, or `WEEK` by days'
        description: '`DAY` by hours, or `WEEK` by days'
        required: true
        deprecated: false
        allowEmptyValue: false
        allowReserved: false
      - name: timezone
        in: query
        schema:
          oneOf:
          - type: string
          - type: 'null'
          description: Where a week's days begin
        description: Where a week's days begin
        required: false
        deprecated: false
        allowEmptyValue: false
        allowReserved: false
      responses:
        '200':
          description: Request fulfilled, document follows
          headers: {}
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/EventCounts'
                type: array
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '503':
          $ref: '#/components/responses/Unavailable'
      deprecated: false
      security:
      - token:
        - read
  /api/v1/stats/sources:
    get:
      tags:
      - Statistics
      summary: GetSourcesStats
      description: How many there were by the end of each interval.
      operationId: ApiV1StatsSourcesGetSourcesStats
      parameters:
      - name: period
        in: query
        schema:
          type: string
          description: '`DAY` by hours, or `WEEK` by days'
        description: '`DAY` by hours, or `WEEK` by days'
        required: true
        deprecated: false
        allowEmptyValue: false
        allowReserved: false
      - name: timezone
        in: query
        schema:
          oneOf:
          - type: string
          - type: 'null'
          description: Where a week's days begin
        description: Where a week's days begin
        required: false
        deprecated: false
        allowEmptyValue: false
        allowReserved: false
      responses:
        '200':
          description: Request fulfilled, document follows
          headers: {}
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Total'
                type: array
        '400':
          $ref: '#/components/responses/Invalid'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '503':
          $ref: '#/components/responses/Unavailable'
      deprecated: false
      security:
      - token:
        - read
  /api/v1/tags:
    get:
      tags:
      - Tags
      summary: ListTags
      description: The tags that are defined or in use, by name.
      operationId: ApiV1TagsListTags
      parameters:
      - name: limit
        in: query
        schema:
          type: integer
          maximum: 2147483647.0
          minimum: 0.0
          default: 100
        required: false
        deprecated: false
        allowEmptyValue: false
        allowReserved: false
      - name: offset
        in: query
        schema:
          type: integer
          maximum: 2147483647.0
          minimum: 0.0
          default: 0
        required: false
        deprecated: false
        allowEmptyValue: false
        allowReserved: false
      responses:
        '200':
          description: Request fulfilled, document follows
          headers: {}
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Tags'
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
  /api/v2/doctor:
    get:
      tags:
      - Operations
      summary: GetDoctor
      description: Names that probably mean one table, with the rules to paste; and what was left undone.
      operationId: ApiV2DoctorGetDoctor
      parameters:
      - name: limit
        in: query
        schema:
          type: integer
          maximum: 1000.0
          minimum: 1.0
          description: The most problems of each kind.
          default: 50
        description: The most problems of each kind.
        required: false
        deprecated: false
        allowEmptyValue: false
        allowReserved: false
      responses:
        '200':
          description: Request fulfilled, document follows
          headers: {}
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DoctorReport'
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
  /api/v2/iceberg:
    get:
      tags:
      - Operations
      summary: GetIceberg
      description: Each Iceberg catalog's lag, its current error, and the tables that it would not give.
      operationId: ApiV2IcebergGetIceberg
      parameters:
      - name: limit
        in: query
        schema:
          type: integer
          maximum: 1000.0
          minimum: 0.0
          description: How many set-aside events to list for each.
          default: 20
        description: How many set-aside events to list for each.
        required: false
        deprecated: false
        allowEmptyValue: false
        allowReserved: false
      responses:
        '200':
          description: Request fulfilled, document follows
          headers: {}
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/IcebergStatus'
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
  /api/v2/relay:
    get:
      tags:
      - Operations
      summary: GetRelay
      description: Each relay target's lag, its current error, and the events that it refused.
      operationId: ApiV2RelayGetRelay
      parameters:
      - name: limit
        in: query
        schema:
          type: integer
          maximum: 1000.0
          minimum: 0.0
          description: How many set-aside events to list for each.
          default: 20
        description: How many set-aside events to list for each.
        required: false
        deprecated: false
        allowEmptyValue: false
        allowReserved: false
      responses:
        '200':
          description: Request fulfilled, document follows
          headers: {}
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RelayStatus'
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
    ColumnLineage:
      properties:
        name:
          type: string
        inputFields:
          items:
            $ref: '#/components/schemas/InputField'
          type: array
        transformationDescription:
          oneOf:
          - type: string
          - type: 'null'
        transformationType:
          oneOf:
          - type: string
          - type: 'null'
      type: object
      required:
      - inputFields
      - name
      - transformationDescription
      - transformationType
      title: ColumnLineage
    Dataset:
      properties:
        id:
          $ref: '#/components/schemas/Id'
        type:
          type: string
          enum:
          - DB_TABLE
          - STREAM
        name:
          type: string
        physicalName:
          type: string
        namespace:
          type: string
        sourceName:
          type: string
        tags:
          items:
            type: string
          type: array
        description:
          oneOf:
          - type: string
          - type: 'null'
        createdAt:
          type: string
        fields:
          items:
            $ref: '#/components/schemas/Field'
          type: array
        updatedAt:
          type: string
        lastModifiedAt:
          oneOf:
          - type: string
          - type: 'null'
        lastLifecycleState:
          oneOf:
          - type: string
          - type: 'null'
        otherNames:
          items:
            $ref: '#/components/schemas/Id'
          type: array
          default: []
        currentVersion:
          oneOf:
          - type: string
            format: uuid
          - type: 'null'
        columnLineage:
          oneOf:
          - items:
              $ref: '#/components/schemas/ColumnLineage'
            type: array
          - type: 'null'
        facets:
          additionalProperties: {}
          type: object
        deleted:
          type: boolean
      type: object
      required:
      - columnLineage
      - createdAt
      - currentVersion
      - deleted
      - description
      - facets
      - fields
      - id
      - lastLifecycleState
      - lastModifiedAt
      - name
      - namespace
      - physicalName
      - sourceName
      - tags
      - type
      - updatedAt
      title: Dataset
    DatasetData:
      properties:
        id:
          $ref: '#/components/schemas/Id'
        type:
          type: string
          enum:
          - DB_TABLE
          - STREAM
        name:
          type: string
        physicalName:
          type: string
        namespace:
          type: string
        sourceName:
          type: string
        tags:
          items:
            type: string
          type: array
        description:
          oneOf:
          - type: string
          - type: 'null'
        createdAt:
          type: string
        fields:
          items:
            $ref: '#/components/schemas/Field'
          type: array
        updatedAt:
          type: string
        lastModifiedAt:
          oneOf:
          - type: string
          - type: 'null'
        lastLifecycleState:
          oneOf:
          - type: string
          - type: 'null'
        otherNames:
          items:
            $ref: '#/components/schemas/Id'
          type: array
          default: []
      type: object
      required:
      - createdAt
      - description
      - fields
      - id
      - lastLifecycleState
      - lastModifiedAt
      - name
      - namespace
      - physicalName
      - sourceName
      - tags
      - type
      - updatedAt
      title: DatasetData
    DatasetVersion:
      properties:
        id:
          $ref: '#/components/schemas/Id'
        type:
          type: string
          enum:
          - DB_TABLE
          - STREAM
        name:
          type: string
        physicalName:
          type: string
        namespace:
          type: string
        sourceName:
          type: string
        tags:
          items:
            type: string
          type: array
        description:
          oneOf:
          - type: string
          - type: 'null'
        createdAt:
          type: string
        fields:
          items:
            $ref: '#/components/schemas/Field'
          type: array
        version:
          type: string
          format: uuid
        lifecycleState:
          type: string
        currentSchemaVersion:
          type: string
          format: uuid
        createdByRun:
          oneOf:
          - $ref: '#/components/schemas/Run'
          - type: 'null'
        facets:
          additionalProperties: {}
          type: object
      type: object
      required:
      - createdAt
      - createdByRun
      - currentSchemaVersion
      - description
      - facets
      - fields
      - id
      - lifecycleState
      - name
      - namespace
      - physicalName
      - sourceName
      - tags
      - type
      - version
      title: DatasetVersion
    DatasetVersions:
      properties:
        versions:
          items:
            $ref: '#/components/schemas/DatasetVersion'
          type: array
        totalCount:
          type: integer
      type: object
      required:
      - totalCount
      - versions
      title: DatasetVersions
    Datasets:
      properties:
        totalCount:
          type: integer
        datasets:
          items:
            $ref: '#/components/schemas/Dataset'
          type: array
      type: object
      required:
      - datasets
      - totalCount
      title: Datasets
    DoctorChange:
      properties:
        runId:
          type: string
          format: uuid
        at:
          type: string
          format: date-time
        action:
          type: string
        namespace:
          type: string
        name:
          type: string
        candidates:
          items:
            type: string
          type: array
      type: object
      required:
      - action
      - at
      - candidates
      - name
      - namespace
      - runId
      title: DoctorChange
    DoctorFailure:
      properties:
        seq:
          type: integer
        runId:
          oneOf:
          - type: string
            format: uuid
          - type: 'null'
        receivedAt:
          type: string
          format: date-time
        error:
          type: string
      type: object
      required:
      - error
      - receivedAt
      - runId
      - seq
      title: DoctorFailure
    DoctorName:
      properties:
        namespace:
          type: string
        name:
          type: string
      type: object
      required:
      - name
      - namespace
      title: DoctorName
    DoctorReport:
      properties:
        suggestions:
          items:
            $ref: '#/components/schemas/DoctorSuggestion'
          type: array
        rules:
          type: string
        ambiguousChanges:
          items:
            $ref: '#/components/schemas/DoctorChange'
          type: array
        sharedRunIds:
          items:
            $ref: '#/components/schemas/DoctorRun'
          type: array
        failedEvents:
          items:
            $ref: '#/components/schemas/DoctorFailure'
          type: array
      type: object
      required:
      - ambiguousChanges
      - failedEvents
      - rules
      - sharedRunIds
      - suggestions
      title: DoctorReport
    DoctorRun:
      properties:
        runId:
          type: string
          format: uuid
        jobs:
          items:
            $ref: '#/components/schemas/DoctorName'
          type: array
      type: object
      required:
      - jobs
      - runId
      title: DoctorRun
    DoctorSuggestion:
      properties:
        kind:
          type: string
        summary:
          type: string
        matching:
          type: integer
        differing:
          type: integer
        examples:
          items:
            items:
              $ref: '#/components/schemas/DoctorName'
            type: array
          type: array
        rule:
          type: string
      type: object
      required:
      - differing
      - examples
      - kind
      - matching
      - rule
      - summary
      title: DoctorSuggestion
    Edge:
      properties:
        origin:
          type: string
        destination:
          type: string
      type: object
      required:
      - destination
      - origin
      title: Edge
    EventCounts:
      properties:
        startInterval:
          type: string
        endInterval:
          type: string
        fail:
          type: integer
        start:
          type: integer
        complete:
          type: integer
        abort:
          type: integer
      type: object
      required:
      - abort
      - complete
      - endInterval
      - fail
      - start
      - startInterval
      title: EventCounts
    Events:
      properties:
        events:
          items: {}
          type: array
        totalCount:
          type: integer
      type: object
      required:
      - events
      - totalCount
      title: Events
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
    Field:
      properties:
        name:
          type: string
        type:
          oneOf:
          - type: string
          - type: 'null'
        tags:
          items:
            type: string
          type: array
        description:
          oneOf:
          - type: string
          - type: 'null'
      type: object
      required:
      - description
      - name
      - tags
      - type
      title: Field
    Graph:
      properties:
        graph:
          items:
            $ref: '#/components/schemas/Node'
          type: array
      type: object
      required:
      - graph
      title: Graph
    Health:
      properties:
        status:
          type: string
      type: object
      required:
      - status
      title: Health
    IcebergStatus:
      properties:
        catalogs:
          items:
            $ref: '#/components/schemas/PeerStatus'
          type: array
      type: object
      required:
      - catalogs
      title: IcebergStatus
    Id:
      properties:
        namespace:
          type: string
        name:
          type: string
      type: object
      required:
      - name
      - namespace
      title: Id
    InputField:
      properties:
        namespace:
          type: string
        dataset:
          type: string
        field:
          type: string
        transformationDescription:
          oneOf:
          - type: string
          - type: 'null'
        transformationType:
          oneOf:
          - type: string
          - type: 'null'
      type: object
      required:
      - dataset
      - field
      - namespace
      - transformationDescription
      - transformationType
      title: InputField
    Job:
      properties:
        id:
          $ref: '#/components/schemas/Id'
        type:
          type: string
          enum:
          - BATCH
          - STREAM
          - SERVICE
        name:
          type: string
        simpleName:
          type: string
        parentJobName:
          oneOf:
          - type: string
          - type: 'null'
        parentJobUuid:
          oneOf:
          - type: string
            format: uuid
          - type: 'null'
        createdAt:
          type: string
        updatedAt:
          type: string
        namespace:
          type: string
        location:
          oneOf:
          - type: string
          - type: 'null'
        description:
          oneOf:
          - type: string
          - type: 'null'
        inputs:
          items:
            $ref: '#/components/schemas/Id'
          type: array
        outputs:
          items:
            $ref: '#/components/schemas/Id'
          type: array
        latestRun:
          oneOf:
          - $ref: '#/components/schemas/Run'
          - type: 'null'
        latestRuns:
          oneOf:
          - items:
              $ref: '#/components/schemas/Run'
            type: array
          - type: 'null'
        facets:
          additionalProperties: {}
          type: object
        currentVersion:
          oneOf:
          - type: string
            format: uuid
          - type: 'null'
        labels:
          items:
            type: string
          type: array
        tags:
          items:
            type: string
          type: array
      type: object
      required:
      - createdAt
      - currentVersion
      - description
      - facets
      - id
      - inputs
      - labels
      - latestRun
      - latestRuns
      - location
      - name
      - namespace
      - outputs
      - parentJobName
      - parentJobUuid
      - simpleName
      - tags
      - type
      - updatedAt
      title: Job
    JobData:
      properties:
        id:
          $ref: '#/components/schemas/Id'
        type:
          type: string
          enum:
          - BATCH
          - STREAM
          - SERVICE
        name:
          type: string
        simpleName:
          type: string
        parentJobName:
          oneOf:
          - type: string
          - type: 'null'
        parentJobUuid:
          oneOf:
          - type: string
            format: uuid
          - type: 'null'
        createdAt:
          type: string
        updatedAt:
          type: string
        namespace:
          type: string
        location:
          oneOf:
          - type: string
          - type: 'null'
        description:
          oneOf:
          - type: string
          - type: 'null'
        inputs:
          items:
            $ref: '#/components/schemas/Id'
          type: array
        outputs:
          items:
            $ref: '#/components/schemas/Id'
          type: array
        latestRun:
          oneOf:
          - $ref: '#/components/schemas/Run'
          - type: 'null'
        currentRunUuid:
          oneOf:
          - type: string
            format: uuid
          - type: 'null'
      type: object
      required:
      - createdAt
      - currentRunUuid
      - description
      - id
      - inputs
      - latestRun
      - location
      - name
      - namespace
      - outputs
      - parentJobName
      - parentJobUuid
      - simpleName
      - type
      - updatedAt
      title: JobData
    JobVersion:
      properties:
        id:
          $ref: '#/components/schemas/VersionId'
        name:
          type: string
        createdAt:
          type: string
        version:
          type: string
          format: uuid
        namespace:
          type: string
        location:
          oneOf:
          - type: string
          - type: 'null'
        inputs:
          items:
            $ref: '#/components/schemas/Id'
          type: array
        outputs:
          items:
            $ref: '#/components/schemas/Id'
          type: array
        latestRun:
          oneOf:
          - $ref: '#/components/schemas/Run'
          - type: 'null'
      type: object
      required:
      - createdAt
      - id
      - inputs
      - latestRun
      - location
      - name
      - namespace
      - outputs
      - version
      title: JobVersion
    JobVersions:
      properties:
        versions:
          items:
            $ref: '#/components/schemas/JobVersion'
          type: array
      type: object
      required:
      - versions
      title: JobVersions
    Jobs:
      properties:
        totalCount:
          type: integer
        jobs:
          items:
            $ref: '#/components/schemas/Job'
          type: array
      type: object
      required:
      - jobs
      - totalCount
      title: Jobs
    Namespace:
      properties:
        name:
          type: string
        createdAt:
          type: string
        updatedAt:
          type: string
        ownerName:
          type: string
        description:
          oneOf:
          - type: string
          - type: 'null'
        isHidden:
          type: boolean
      type: object
      required:
      - createdAt
      - description
      - isHidden
      - name
      - ownerName
      - updatedAt
      title: Namespace
    Namespaces:
      properties:
        namespaces:
          items:
            $ref: '#/components/schemas/Namespace'
          type: array
      type: object
      required:
      - namespaces
      title: Namespaces
    Node:
      properties:
        id:
          type: string
        type:
          type: string
          enum:
          - DATASET
          - JOB
        data:
          oneOf:
          - $ref: '#/components/schemas/DatasetData'
          - $ref: '#/components/schemas/JobData'
        inEdges:
          items:
            $ref: '#/components/schemas/Edge'
          type: array
        outEdges:
          items:
            $ref: '#/components/schemas/Edge'
          type: array
      type: object
      required:
      - data
      - id
      - inEdges
      - outEdges
      - type
      title: Node
    PeerStatus:
      properties:
        name:
          type: string
        url:
          type: string
        running:
          type: boolean
        pending:
          type: integer
        lagSeconds:
          type: number
        done:
          type: integer
        setAside:
          type: integer
        failingSince:
          oneOf:
          - type: string
            format: date-time
          - type: 'null'
        error:
          oneOf:
          - type: string
          - type: 'null'
        latestSetAside:
          items:
            $ref: '#/components/schemas/SetAsideEvent'
          type: array
      type: object
      required:
      - done
      - error
      - failingSince
      - lagSeconds
      - latestSetAside
      - name
      - pending
      - running
      - setAside
      - url
      title: PeerStatus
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
    RelayStatus:
      properties:
        targets:
          items:
            $ref: '#/components/schemas/PeerStatus'
          type: array
      type: object
      required:
      - targets
      title: RelayStatus
    Run:
      properties:
        id:
          type: string
          format: uuid
        createdAt:
          type: string
        updatedAt:
          type: string
        nominalStartTime:
          oneOf:
          - type: string
          - type: 'null'
        nominalEndTime:
          oneOf:
          - type: string
          - type: 'null'
        state:
          $ref: '#/components/schemas/State'
        startedAt:
          oneOf:
          - type: string
          - type: 'null'
        endedAt:
          oneOf:
          - type: string
          - type: 'null'
        durationMs:
          oneOf:
          - type: integer
          - type: 'null'
        args:
          additionalProperties:
            type: string
          type: object
        jobVersion:
          oneOf:
          - $ref: '#/components/schemas/VersionId'
          - type: 'null'
        inputDatasetVersions:
          items:
            $ref: '#/components/schemas/RunDataset'
          type: array
        outputDatasetVersions:
          items:
            $ref: '#/components/schemas/RunDataset'
          type: array
        facets:
          additionalProperties: {}
          type: object
        otherJobs:
          items:
            $ref: '#/components/schemas/Id'
          type: array
          default: []
      type: object
      required:
      - args
      - createdAt
      - durationMs
      - endedAt
      - facets
      - id
      - inputDatasetVersions
      - jobVersion
      - nominalEndTime
      - nominalStartTime
      - outputDatasetVersions
      - startedAt
      - state
      - updatedAt
      title: Run
    RunDataset:
      properties:
        datasetVersionId:
          $ref: '#/components/schemas/VersionId'
        facets:
          additionalProperties: {}
          type: object
      type: object
      required:
      - datasetVersionId
      - facets
      title: RunDataset
    RunFacets:
      properties:
        runId:
          type: string
          format: uuid
        facets:
          additionalProperties: {}
          type: object
      type: object
      required:
      - facets
      - runId
      title: RunFacets
    RunSummary:
      properties:
        id:
          type: string
          format: uuid
        start:
          oneOf:
          - type: string
          - type: 'null'
        end:
          oneOf:
          - type: string
          - type: 'null'
        status:
          $ref: '#/components/schemas/State'
      type: object
      required:
      - end
      - id
      - start
      - status
      title: RunSummary
    Runs:
      properties:
        runs:
          items:
            $ref: '#/components/schemas/Run'
          type: array
        totalCount:
          type: integer
      type: object
      required:
      - runs
      - totalCount
      title: Runs
    SetAsideEvent:
      properties:
        seq:
          type: integer
        runId:
          oneOf:
          - type: string
            format: uuid
          - type: 'null'
        at:
          type: string
          format: date-time
        reason:
          type: string
      type: object
      required:
      - at
      - reason
      - runId
      - seq
      title: SetAsideEvent
    Source:
      properties:
        type:
          type: string
        name:
          type: string
        createdAt:
          type: string
        updatedAt:
          type: string
        connectionUrl:
          type: string
        description:
          oneOf:
          - type: string
          - type: 'null'
      type: object
      required:
      - connectionUrl
      - createdAt
      - description
      - name
      - type
      - updatedAt
      title: Source
    Sources:
      properties:
        sources:
          items:
            $ref: '#/components/schemas/Source'
          type: array
      type: object
      required:
      - sources
      title: Sources
    State:
      type: string
      enum:
      - NEW
      - RUNNING
      - COMPLETED
      - ABORTED
      - FAILED
      title: State
    Tag:
      properties:
        name:
          type: string
        description:
          oneOf:
          - type: string
          - type: 'null'
      type: object
      required:
      - description
      - name
      title: Tag
    Tags:
      properties:
        tags:
          items:
            $ref: '#/components/schemas/Tag'
          type: array
      type: object
      required:
      - tags
      title: Tags
    Total:
      properties:
        startInterval:
          type: string
        endInterval:
          type: string
        count:
          type: integer
      type: object
      required:
      - count
      - endInterval
      - startInterval
      title: Total
    Upstream:
      properties:
        runs:
          items:
            $ref: '#/components/schemas/UpstreamStep'
          type: array
      type: object
      required:
      - runs
      title: Upstream
    UpstreamInput:
      properties:
        namespace:
          type: string
        name:
          type: string
        version:
          type: string
          format: uuid
        producedByRunId:
          oneOf:
          - type: string
            format: uuid
          - type: 'null'
      type: object
      required:
      - name
      - namespace
      - producedByRunId
      - version
      title: UpstreamInput
    UpstreamJob:
      properties:
        namespace:
          type: string
        name:
          type: string
        version:
          oneOf:
          - type: string
            format: uuid
          - type: 'null'
      type: object
      required:
      - name
      - namespace
      - version
      title: UpstreamJob
    UpstreamStep:
      properties:
        job:
          $ref: '#/components/schemas/UpstreamJob'
        run:
          $ref: '#/components/schemas/RunSummary'
        inputs:
          items:
            $ref: '#/components/schemas/UpstreamInput'
          type: array
      type: object
      required:
      - inputs
      - job
      - run
      title: UpstreamStep
    VersionId:
      properties:
        namespace:
          type: string
        name:
          type: string
        version:
          type: string
          format: uuid
      type: object
      required:
      - name
      - namespace
      - version
      title: VersionId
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
