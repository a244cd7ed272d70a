import { useQuery } from "@tanstack/react-query";
import { SESSION } from "../api/client";
import { ApiError, setCsrfToken } from "../api/http";
import { call } from "../api/routes";
import type { Session } from "../api/shapes";

async function ask(): Promise<Session | null> {
  try {
    const session = await call("get", "/api/v2/session");
    setCsrfToken(session.csrfToken);
    return session;
  } catch (error) {
    if (error instanceof ApiError && error.status === 401) return null;
    throw error;
  }
}

/** Its data is null when nobody is signed in. */
export const useSession = () =>
  useQuery({ queryKey: SESSION, queryFn: ask, refetchOnMount: false });

/** Whether to offer edits. The server decides whether they are taken. */
export function useMayEdit(namespace?: string): boolean {
  const session = useSession().data;
  if (!session?.scopes.includes("admin")) return false;
  return !session.namespaces || (namespace !== undefined && session.namespaces.includes(namespace));
}
