/** Calls that are typed by the server's OpenAPI description, so a changed route fails to compile. */

import { queryString } from "../text/queryString";
import { sendForJson } from "./http";
import type { paths } from "./schema";

/** The description calls a field with a default optional, but the server always sends it. */
type Sent<T> = unknown extends T
  ? T
  : T extends (infer Item)[]
    ? Sent<Item>[]
    : T extends object
      ? { [Key in keyof T]-?: Sent<T[Key]> }
      : T;

type Method = "get" | "post" | "put" | "patch" | "delete";
type Json<T> = { content: { "application/json": T } };

export type Route<M extends Method> = {
  [P in keyof paths]: paths[P][M] extends { responses: unknown } ? P : never;
}[keyof paths];

export type Answer<P extends keyof paths, M extends Method = "get"> = paths[P][M] extends {
  responses: { 200: Json<infer T> } | { 201: Json<infer T> };
}
  ? Sent<T>
  : null;

export type Input<P extends keyof paths, M extends Method = "get"> = (paths[P][M] extends {
  parameters: { query?: infer Query; path?: infer Path };
}
  ? { query?: Query; path?: Path }
  : never) & { body?: paths[P][M] extends { requestBody?: Json<infer Body> } ? Body : never };

export function address(route: string, input: { query?: unknown; path?: unknown } = {}): string {
  const parts = input.path as Record<string, string>;
  const path = route.replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(parts[name] ?? ""));
  return path + queryString(input.query ?? {});
}

export function call<M extends Method, P extends Route<M>>(
  method: M,
  route: P,
  input?: Input<P, M>,
) {
  return sendForJson(method.toUpperCase(), address(route, input), input?.body) as Promise<
    Answer<P, M>
  >;
}
