import { keepPreviousData, skipToken, useQuery } from "@tanstack/react-query";
import { sendForJson } from "./http";
import { type Answer, address, type Input, type Route } from "./routes";

type Query<P extends Route<"get">> = Input<P>["query"];

export function question<P extends Route<"get">>(
  route: P,
  query?: Query<P>,
  path?: Input<P>["path"],
) {
  const url = address(route, { query, path });
  return { queryKey: [url], queryFn: () => sendForJson("GET", url) as Promise<Answer<P>> };
}

interface Options<P extends Route<"get">> {
  path?: Input<P>["path"];
  skip?: boolean;
  /** Show the last answer while the next loads, as when a list is paged. */
  keep?: boolean;
  /** Ask again now and then, while the page is in view. */
  live?: boolean;
}

export function useAnswer<P extends Route<"get">>(
  route: P,
  query?: Query<P>,
  options: Options<P> = {},
) {
  const { queryKey, queryFn } = question(route, query, options.path);
  return useQuery<Answer<P>>({
    queryKey,
    queryFn: options.skip ? skipToken : queryFn,
    placeholderData: options.keep && !options.skip ? keepPreviousData : undefined,
    refetchInterval: options.live ? 15_000 : false,
  });
}
