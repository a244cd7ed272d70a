import type { Answer } from "./routes";

export type Graph = Answer<"/api/v2/graph">;
export type ColumnGraph = Answer<"/api/v2/graph/columns">;
export type Node = Graph["nodes"][number];
export type NodeColumn = NonNullable<Node["columns"]>[number];
export type Impact = Answer<"/api/v2/impact">;
export type Affected = Impact["datasets"][number];
export type Overview = Answer<"/api/v2/overview">;
export type Hit = Answer<"/api/v2/search">["results"][number];
export type Session = Answer<"/api/v2/session">;
export type Alert = Answer<"/api/v2/alerts">["alerts"][number];
export type Dataset = Answer<"/api/v2/dataset">;
export type Job = Answer<"/api/v2/job">;
export type JobRow = Answer<"/api/v2/jobs">["jobs"][number];
export type RunRow = Answer<"/api/v2/runs">["runs"][number];
export type Run = Answer<"/api/v2/run">;
export type TagPlaces = Answer<"/api/v2/tags/places">;
export type Analysis = Answer<"/api/v2/analyses/{analysis}">;
