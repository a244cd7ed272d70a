import { useMutation, useQueryClient } from "@tanstack/react-query";

/** A write. Tags spread and owners show everywhere, so afterwards every answer is asked again. */
export function useChange<Value = void, Result = unknown>(
  write: (value: Value) => Promise<Result>,
) {
  const client = useQueryClient();
  return useMutation({ mutationFn: write, onSuccess: () => client.invalidateQueries() });
}
