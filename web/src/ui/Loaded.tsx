import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Failure } from "./Failure";
import { Loading } from "./Loading";

/** An answer's three states. */
export function Loaded<T>({
  answer,
  children,
}: {
  answer: UseQueryResult<T>;
  children: (data: T) => ReactNode;
}) {
  if (answer.error) return <Failure error={answer.error} retry={answer.refetch} />;
  return answer.data === undefined ? <Loading /> : children(answer.data);
}
